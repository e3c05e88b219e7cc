// Runs before the page's own scripts, to tell when the page has stopped changing and then to hold it still.

import { everywhere, isVisible, roots, textNodes } from "../_util/dom.js";
import { finishAnimationsIn } from "./animations.js";
import { advance, awaitsTimer, hurry, installClock, isAnimating, later, nextFrame, release, stop } from "./clock.js";
import { hideFalseResizes } from "./false_resizes.js";
import { flutterState, followFlutter } from "./flutter.js";
import { guardExit, leave, restore } from "./leave.js";
import { seedRandom } from "./random.js";
import { beginReach, endReach, scrollBack } from "./scrolling.js";
import { awaitsServiceWorker, followServiceWorkers } from "./service_workers.js";
import { isBlank, signals } from "./wrong_page.js";

const QUIET_MS = 40;
const FONT_MS = 5000;
const MAX_SCREENS = 60;
// What dev servers lay over the app. No visitor sees it.
const DEV_TOOLS =
  "nextjs-portal, astro-dev-toolbar, #__vue-devtools-container__, #nuxt-devtools-container, devframes-onboard";
const LAZY = "[loading=lazy i]";

/** @type {WeakMap<Element, string | null>} What each lazy picture or frame was made to load. */
const woken = new WeakMap();
let changes = 0;
let watchesScrolling = false;

/**
 * @param {object} given
 * @param {number | null} given.clock When the page's clock starts, or null to leave time and chance alone.
 * @param {string} given.origin The app's origin.
 * @param {[string, string][]} given.local What localStorage starts with there.
 * @param {[string, string][]} given.session
 */
export function install({ clock, origin, local, session }) {
  const actions = {
    state,
    mark,
    scrollThrough,
    panelOverflow,
    freeze,
    conceal,
    signals,
    hurry,
    release,
    advance,
    stop,
    beginReach,
    endReach,
    scrollBack,
  };
  Object.defineProperty(window, Symbol.for("trueup"), { value: { ...actions, leave, restore, view, isHovered } });
  installClock(clock);
  if (clock !== null) seedRandom();
  if (window !== window.top) return;
  if (location.origin === origin) {
    for (const [key, value] of local) if (localStorage.getItem(key) === null) localStorage.setItem(key, value);
    for (const [key, value] of session) if (sessionStorage.getItem(key) === null) sessionStorage.setItem(key, value);
  }
  const everything = { subtree: true, childList: true, attributes: true, characterData: true };
  new MutationObserver(() => changes++).observe(document, everything);
  addEventListener("scroll", () => changes++, true);
  keepAstroSources();
  guardExit();
  hideFalseResizes();
  followScrollWatchers();
  followFlutter();
  followServiceWorkers();
}

/** Astro's toolbar takes away the attributes that say where an element is written. locate.js reads them from here. */
function keepAstroSources() {
  const attributeFilter = ["data-astro-source-file", "data-astro-source-loc"];
  new MutationObserver((records) => {
    for (const { target, attributeName, oldValue } of records)
      Reflect.set(target, Symbol.for(String(attributeName)), oldValue);
  }).observe(document, { subtree: true, attributeFilter, attributeOldValue: true });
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

/**
 * Watches the page for a moment.
 * @param {number} mostElements @returns {Promise<"huge" | "loading" | "blank" | "busy" | "still">}
 */
async function state(mostElements) {
  if (document.getElementsByTagName("*").length > mostElements) return "huge";
  wakeLazy();
  const [before, wasWaiting] = [changes, awaitsServiceWorker()];
  finishAnimations();
  await Promise.all([frame(), new Promise((done) => later(done, QUIET_MS))]);
  if (document.readyState === "loading" || wasWaiting || awaitsServiceWorker()) return "loading";
  const ofFlutter = flutterState();
  if (ofFlutter) return ofFlutter;
  if (document.scripts.length && isBlank()) return "blank";
  return changes !== before || awaitsTimer() || document.fonts.status === "loading" ? "busy" : "still";
}

/** Loads lazy images. The attribute is put back, or React would report the change when it hydrates. */
function wakeLazy() {
  for (const lazy of everywhere(LAZY)) {
    if (woken.get(lazy) === lazy.getAttribute("src")) continue;
    woken.set(lazy, lazy.getAttribute("src"));
    for (const value of ["eager", "lazy"]) lazy.setAttribute("loading", value);
  }
}

/** Resolves once a frame has been drawn, and its observers have run. */
function frame() {
  return new Promise((done) => nextFrame(() => later(done)));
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
  // Off the screen, the browser would neither lay these out nor paint them.
  const skipped = everywhere("*").filter((element) => getComputedStyle(element).contentVisibility === "auto");
  for (const element of skipped) {
    if (element instanceof HTMLElement)
      Object.assign(element.style, { contentVisibility: "visible", contain: "content" });
  }
  const height = () => document.documentElement.scrollHeight;
  if (!watchesScrolling || height() <= innerHeight) return skipped.length > 0;
  const start = scrollY;
  for (let screen = 1; screen <= MAX_SCREENS && screen * innerHeight < height(); screen++) {
    scrollTo({ top: screen * innerHeight, behavior: "instant" });
    await frame();
  }
  scrollTo({ top: start, behavior: "instant" });
  await frame();
  return true;
}

/** How many pixels are hidden in a large panel that scrolls in place of the page. */
function panelOverflow() {
  if (document.documentElement.scrollHeight > innerHeight * 1.1) return 0;
  const panels = everywhere("*").filter(
    (element) =>
      element !== document.documentElement &&
      element.scrollHeight > element.clientHeight + 1 &&
      element.clientWidth * element.clientHeight > 0.35 * innerWidth * innerHeight &&
      /auto|scroll/.test(getComputedStyle(element).overflowY) &&
      isVisible(element),
  );
  return Math.max(0, ...panels.map((panel) => panel.scrollHeight - panel.clientHeight));
}

function finishAnimations() {
  finishAnimationsIn(roots());
}

/** @returns {boolean} Whether a script was still drawing on a canvas. */
function freeze() {
  finishAnimations();
  for (const lazy of everywhere(LAZY)) lazy.setAttribute("loading", "eager"); // also in a saved copy
  // For a picture of the whole page Chromium resizes the window, and a media query may then start a transition.
  addEventListener("transitionrun", finishAnimations, true);
  for (const element of everywhere(`svg, video, marquee, ${DEV_TOOLS}`)) {
    if (element instanceof SVGSVGElement) {
      element.pauseAnimations();
      element.setCurrentTime(3600); // past the end of any that ends, and always the same frame of any other
    } else if (element instanceof HTMLVideoElement) {
      if (element.paused) continue;
      element.pause();
      element.currentTime = 0;
    } else if (element instanceof HTMLMarqueeElement) {
      element.replaceWith(Object.assign(element.cloneNode(true), { scrollAmount: 0 }));
    } else if (element instanceof HTMLElement) {
      element.style.setProperty("display", "none", "important");
    }
  }
  return isAnimating() && everywhere("canvas").some(isVisible);
}

const isHovered = () => document.documentElement.matches(":hover");

/** The sizes and scroll position that a screenshot needs, once the fonts have loaded. */
async function view() {
  await Promise.race([document.fonts.ready, new Promise((done) => later(done, FONT_MS))]);
  finishAnimations();
  const whole = [document.documentElement, document.body].flatMap((element) => element ?? []);
  const width = Math.max(
    ...whole.flatMap((element) => [element.scrollWidth, element.offsetWidth ?? 0, element.clientWidth]),
  );
  const height = Math.max(
    ...whole.flatMap((element) => [element.scrollHeight, element.offsetHeight ?? 0, element.clientHeight]),
  );
  const { scale = 1, pageLeft = scrollX, pageTop = scrollY } = visualViewport ?? {};
  const hasCaret = roots().some(({ activeElement }) => activeElement?.matches("input, iframe, :read-write"));
  return [devicePixelRatio, scale, width, height, pageLeft, pageTop, hasCaret];
}

/** Redact secrets from the page, so that no picture, finding or saved copy has them. @param {string[]} secrets */
function conceal(secrets) {
  const redacted = (/** @type {string} */ text) =>
    secrets.reduce((rest, secret) => rest.replaceAll(secret, "•".repeat(secret.length)), text);
  for (const node of textNodes()) if (redacted(node.data) !== node.data) node.data = redacted(node.data);
  for (const element of everywhere("*")) {
    for (const { name, value } of element.attributes) {
      const isFetched = /^(src|srcset|style|poster)$/.test(name) || element.matches("link, use");
      if (!isFetched && redacted(value) !== value) element.setAttribute(name, redacted(value));
    }
    const isField = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
    if (isField && redacted(element.value) !== element.value) element.value = redacted(element.value);
  }
}
