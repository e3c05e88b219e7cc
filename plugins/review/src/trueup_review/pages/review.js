// The report works without this, but for the two sliders and the link between a finding and its pin.

for (const slider of document.querySelectorAll("input[type=range]")) {
  slider.addEventListener("input", () => {
    const view = slider.closest(".view");
    if (slider instanceof HTMLInputElement && view instanceof HTMLElement) {
      view.style.setProperty(`--${slider.name}`, `${slider.value}%`);
    }
  });
}

/** Highlight a finding and its pin. @param {Element} chosen The finding or the pin. */
function light(chosen) {
  const view = chosen.closest(".view");
  const number = chosen.getAttribute("data-n");
  const isOn = chosen.matches(".pin") || chosen.getAttribute("aria-pressed") !== "true";
  for (const element of view?.querySelectorAll("[data-n]") ?? []) {
    const isLit = isOn && element.getAttribute("data-n") === number;
    element.classList.toggle("lit", isLit);
    if (element.matches("button")) element.setAttribute("aria-pressed", String(isLit));
  }
  view?.querySelector(chosen.matches(".pin") ? "button.lit" : ".pin.lit")?.scrollIntoView({ block: "center" });
}

addEventListener("click", ({ target }) => {
  const chosen = target instanceof Element && target.closest("[data-n]");
  if (chosen) light(chosen);
});

// A finding in a collapsible list has its pin on the picture only while the list is open.
for (const list of document.querySelectorAll(".notes details")) {
  list.addEventListener("toggle", () => {
    for (const button of list.querySelectorAll("[data-n]")) {
      const pin = list.closest(".view")?.querySelector(`.pin[data-n="${button.getAttribute("data-n")}"]`);
      pin?.classList.toggle("folded", !!button.closest("details:not([open])"));
    }
  });
}

addEventListener("keydown", ({ key, target, altKey, ctrlKey, metaKey }) => {
  const relation = { ArrowLeft: "prev", ArrowRight: "next", Escape: "up" }[key];
  const isSliding = target instanceof HTMLInputElement && key !== "Escape";
  const link = document.querySelector(`.view:target a[data-leads="${relation}"]`);
  if (link instanceof HTMLElement && !(isSliding || altKey || ctrlKey || metaKey)) link.click();
});
