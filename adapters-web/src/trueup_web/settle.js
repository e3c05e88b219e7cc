// Runs before the page's own scripts, to tell when the page has stopped changing and then to hold it still.

const QUIET_MS = 40;
const SHORT_TIMER_MS = 1000; // a longer one turns a carousel or hides a toast
const MOST_SCREENS = 60;

// Taken now, because a page may replace them.
const later = window.setTimeout.bind(window);
const nextFrame = window.requestAnimationFrame.bind(window);

/** @type {Set<number | undefined>} */
const timers = new Set();
let changes = 0;
let watchesScrolling = false;

/** @param {[string, string][]} stored What localStorage starts with. */
export function install(stored) {
  if (window !== window.top) return;
  Object.defineProperty(window, Symbol.for("trueup"), { value: { state, mark, scrollThrough, freeze } });
  if (location.protocol.startsWith("http")) {
    for (const [key, value] of stored) if (localStorage.getItem(key) === null) localStorage.setItem(key, value);
  }
  const everything = { subtree: true, childList: true, attributes: true, characterData: true };
  new MutationObserver(() => changes++).observe(document, everything);
  followTimers();
  followScrollWatchers();
}

/** A short timer often ends a spinner. One that sets itself again is a clock, and is not followed. */
function followTimers() {
  let depth = 0;
  window.setTimeout = new Proxy(window.setTimeout, {
    apply(set, _, [work, delay, ...rest]) {
      if (typeof work !== "function") return set(work, delay, ...rest);
      const level = depth + 1;
      const id = set(() => {
        timers.delete(id);
        depth = level;
        try {
          work.apply(window, rest);
        } finally {
          depth = 0;
        }
      }, delay);
      if (level <= 2 && !(delay > SHORT_TIMER_MS)) timers.add(id);
      return id;
    },
  });
  for (const name of /** @type {const} */ (["clearTimeout", "clearInterval"])) {
    window[name] = spied(window[name], (id) => timers.delete(id));
  }
}

function followScrollWatchers() {
  IntersectionObserver.prototype.observe = spied(IntersectionObserver.prototype.observe, () => {
    watchesScrolling = true;
  });
  EventTarget.prototype.addEventListener = spied(EventTarget.prototype.addEventListener, (type) => {
    watchesScrolling ||= type === "scroll";
  });
}

/**
 * @template {Function} F
 * @param {F} original
 * @param {(first: any) => unknown} notice Is given the first argument of each call.
 * @returns {F}
 */
function spied(original, notice) {
  return new Proxy(original, {
    apply(target, self, given) {
      notice(given[0]);
      return Reflect.apply(target, self, given);
    },
  });
}

/** Watch for a moment. @returns {Promise<"loading" | "blank" | "busy" | "still">} */
async function state() {
  for (const image of document.images) if (image.loading === "lazy") image.loading = "eager";
  const before = changes;
  finishAnimations();
  await Promise.all([frame(), new Promise((done) => later(done, QUIET_MS))]);
  if (document.readyState === "loading") return "loading";
  if (isBlank()) return "blank";
  return changes !== before || timers.size || document.fonts.status === "loading" ? "busy" : "still";
}

/** Resolves once a frame has been drawn, and its observers have run. */
function frame() {
  return new Promise((done) => nextFrame(() => later(done)));
}

function isBlank() {
  if (!document.body) return false;
  if (document.body.innerText.trim()) return false;
  return ![...document.body.querySelectorAll("*")].some((element) => {
    const box = element.getBoundingClientRect();
    if (!box.width || !box.height) return false;
    if (element.shadowRoot || element.matches("img, svg, canvas, video, iframe, input, button, select, textarea")) {
      return true;
    }
    const style = getComputedStyle(element);
    return (
      style.backgroundColor !== "rgba(0, 0, 0, 0)" || style.backgroundImage !== "none" || style.borderStyle !== "none"
    );
  });
}

/**
 * Set an attribute on all that match. A class joins those that are there.
 * @param {string} selector
 * @param {string} name
 * @param {string} value
 * @returns {boolean} Whether anything matched.
 */
function mark(selector, name, value) {
  const elements = document.querySelectorAll(selector);
  for (const element of elements) {
    if (name === "class") element.classList.add(...value.split(/\s+/).filter(Boolean));
    else element.setAttribute(name, value);
  }
  return elements.length > 0;
}

/** Show every screenful once, for what appears only when it is scrolled to. @returns {Promise<boolean>} */
async function scrollThrough() {
  const height = () => document.documentElement.scrollHeight;
  if (!watchesScrolling || height() <= innerHeight) return false;
  const start = scrollY;
  for (let screen = 1; screen <= MOST_SCREENS && screen * innerHeight < height(); screen++) {
    scrollTo({ top: screen * innerHeight, behavior: "instant" });
    await frame();
  }
  scrollTo({ top: start, behavior: "instant" });
  await frame();
  return true;
}

/** @param {Document | ShadowRoot} root @returns {(Document | ShadowRoot)[]} */
function roots(root = document) {
  return [root, ...[...root.querySelectorAll("*")].flatMap((each) => (each.shadowRoot ? roots(each.shadowRoot) : []))];
}

/** An endless animation has no last frame, so it is dropped. One that scrolling drives is already still. */
function finishAnimations() {
  for (const animation of roots().flatMap((root) => root.getAnimations())) {
    if (!(animation.timeline instanceof DocumentTimeline) || !animation.playbackRate) continue;
    if (animation.effect?.getComputedTiming().endTime === Infinity) animation.cancel();
    else animation.finish();
  }
}

function freeze() {
  finishAnimations();
  for (const root of roots()) {
    for (const svg of root.querySelectorAll("svg")) {
      svg.pauseAnimations();
      svg.setCurrentTime(3600); // past the end of any that ends, and always the same frame of any other
    }
    for (const video of root.querySelectorAll("video")) {
      if (video.paused) continue;
      video.pause();
      video.currentTime = 0;
    }
  }
}
