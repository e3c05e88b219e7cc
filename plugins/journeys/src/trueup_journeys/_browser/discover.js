// The functions that flow discovery runs in a page.

/** Stop every form from being sent, whether by a button, a key or a script. */
export function forbidSubmitting() {
  const note = () => document.documentElement.setAttribute("data-trueup-submitted", "");
  const stop = (/** @type {Event} */ event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
    note();
  };
  addEventListener("submit", stop, true);
  HTMLFormElement.prototype.submit = note;
}

/** Whether a click is meant to send a form, to empty one or to open a file. @param {Element} element */
export function submits(element) {
  const control = element.closest("button, input");
  const isControl = control instanceof HTMLButtonElement || control instanceof HTMLInputElement;
  return isControl && (control.type === "file" || (control.form !== null && control.type !== "button"));
}

/** @returns {[string, string][]} The address and the words of each link to a page of this app. */
export const links = () =>
  [...document.querySelectorAll("a")]
    .filter(
      (link) => link.origin === location.origin && !link.matches("[download], [data-method], [data-turbo-method]"),
    )
    .map((link) => [link.pathname + (link.hash.startsWith("#/") ? link.hash : ""), link.innerText]);

/** The text of each visible `<summary>`. It can be clicked, but has no role to be found by. */
export const summaries = () =>
  [...document.querySelectorAll("summary")]
    .filter((element) => element.checkVisibility())
    .map((element) => element.innerText);
