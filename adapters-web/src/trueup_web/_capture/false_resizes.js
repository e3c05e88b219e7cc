// For a picture of the whole page, Chromium shrinks the window to 1 px for a moment, and then says that it was resized.
// A script that heard of it would close its sidebar, or draw its charts again, while the picture is taken.

const SHRUNK_PX = 4; // a phone zooms out to show four times its window
const isShrunk = () => innerWidth <= SHRUNK_PX;

/** A listener that stops the browser's events, unless they tell of a new value. @param {() => unknown} read */
function onlyNews(read) {
  let known = read();
  return (/** @type {Event} */ event) => {
    if (!event.isTrusted) return;
    if (isShrunk() || read() === known) event.stopImmediatePropagation();
    else known = read();
  };
}

export function hideFalseResizes() {
  const size = () => `${innerWidth} ${innerHeight}`;
  addEventListener("resize", onlyNews(size), true);
  window.matchMedia = new Proxy(matchMedia, {
    apply(match, _, [query]) {
      // To read a list's `matches` can keep its own event from firing.
      const [list, twin] = [match(query), match(query)];
      const matches = () => twin.matches;
      list.addEventListener("change", onlyNews(matches), true);
      return list;
    },
  });
  window.ResizeObserver = new Proxy(ResizeObserver, {
    construct(Observer, [notify], kind) {
      let wasShrunk = false;
      /** @type {ResizeObserverCallback} */
      const filtered = (entries, observer) => {
        const isFalse = wasShrunk || isShrunk();
        wasShrunk = isShrunk();
        if (!isFalse) notify.call(observer, entries, observer);
      };
      return Reflect.construct(Observer, [filtered], kind);
    },
  });
}
