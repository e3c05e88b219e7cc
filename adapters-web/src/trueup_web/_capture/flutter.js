// Flutter draws on a canvas, so the DOM tells neither when its app has come up nor when it rests.

import { everywhere } from "../_util/dom.js";

const RESTING_MS = 600;
const WARMING_MS = 20_000; // with no GPU, the first frames can take seconds each
const PAINT_ORDERS = new Set(["transferCanvas", "resizeSurface", "renderPicture", "renderPictures"]);
const now = performance.now.bind(performance); // taken before the page's clock is put in its place

/** @type {number | null} */
let firstFrame = null;
let lastFrame = 0;
let frames = 0;
let isPainting = false;

export function followFlutter() {
  addEventListener("flutter-first-frame", followFrames, { once: true });
  // A WebAssembly build paints in a worker, long after it has called the frame done.
  Worker.prototype.postMessage = new Proxy(Worker.prototype.postMessage, {
    apply(post, worker, given) {
      if (given[0]?.constructor === Object && Object.values(given[0]).some((value) => PAINT_ORDERS.has(value))) {
        isPainting = true;
        worker.addEventListener("message", notePaint, { once: true, capture: true });
      }
      return Reflect.apply(post, worker, given);
    },
  });
}

function notePaint() {
  [isPainting, lastFrame] = [false, now()];
}

function followFrames() {
  firstFrame = lastFrame = now();
  const request = window.requestAnimationFrame;
  window.requestAnimationFrame = (work) => {
    [lastFrame, frames] = [now(), frames + 1];
    return request(work);
  };
}

export const hasFlutterDrawn = () => firstFrame !== null;

/** Flutter's state, or `null` once it rests and on any other page. @returns {"loading" | "busy" | null} */
export function flutterState() {
  if (firstFrame === null) {
    const starter = 'script[src*="flutter_bootstrap.js"], script[src*="main.dart.js"], flutter-view';
    return document.querySelector(starter) ? "loading" : null;
  }
  // Until this is pressed, Flutter tells nothing of its texts and controls, to a screen reader or to us.
  for (const button of everywhere("flt-semantics-placeholder:not([data-trueup-pressed])")) {
    button.setAttribute("data-trueup-pressed", "");
    pressCentre(button);
    lastFrame = now(); // on a phone it answers only after 300 ms, which RESTING_MS covers
  }
  if (!isPainting && now() - lastFrame >= RESTING_MS) return null;
  return now() - firstFrame < WARMING_MS && (isPainting || !isEndless()) ? "loading" : "busy";
}

/** On a phone, Flutter takes only a click within a pixel of the centre for a screen reader's. @param {Element} button */
function pressCentre(button) {
  const { left, top, width, height } = button.getBoundingClientRect();
  button.dispatchEvent(
    new MouseEvent("click", { bubbles: true, clientX: left + width / 2, clientY: top + height / 2 }),
  );
}

/** Whether it is still asking for frames long after a page's entrance would have ended. */
const isEndless = () => frames > 90;
