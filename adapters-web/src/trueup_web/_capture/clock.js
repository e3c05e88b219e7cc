// Gives the page a clock and timers that act alike on every load.
//
// A clock that stands still would hang debouncing and scripted animation. So time passes for timers alone: a callback
// sees the time at which it was set, plus its delay, however long the machine took.

const SHORT_MS = 1000; // such a timer often ends a spinner, and is waited for
const SOON_MS = 3000; // such a one is fired early. A longer one turns a carousel or hides a toast, and is held.
const FRAME_MS = 50;
const STEP_MS = 5000;
const PATIENT_READS = 20_000; // more, in one run of a script, is a loop that waits for the clock

// Taken now, because they are replaced.
export const later = window.setTimeout.bind(window);
export const nextFrame = window.requestAnimationFrame.bind(window);
const cancel = window.clearTimeout.bind(window);
const RealDate = Date;

/**
 * @typedef {object} Timer
 * @property {Function} work
 * @property {unknown[]} given
 * @property {number} time When it last ran or was set, on the page's clock.
 * @property {number} delay
 * @property {number} depth How many timers in a row led to it.
 * @property {boolean} repeats
 * @property {boolean} isOurs Whether it was set after the page was stopped, by a critic.
 * @property {boolean} [isDue]
 */

/** @type {Map<number, Timer>} */
const timers = new Map();
/** @type {Timer | null} The timer that is running, or whose promises are. */
let cause = null;
let [isRunning, isHolding, isStopped] = [false, true, false];
let [base, reads, framesWanted] = [0, 0, 0];
/** @type {number | null} */
let start = null;

function elapsed() {
  if (!reads++) queueMicrotask(() => (reads = 0));
  const time = isStopped ? base : Math.max(base, cause?.time ?? 0);
  return time + Math.floor(Math.max(0, reads - PATIENT_READS) / 20);
}

/** @param {Function} work @param {number} delay @param {unknown[]} given @returns {Timer} */
function timerOf(work, delay, given, repeats = false) {
  const around = isRunning ? cause : null;
  const depth = around?.work === work ? Number.POSITIVE_INFINITY : (around?.depth ?? 0) + 1;
  return { work, given, delay, depth, repeats, time: elapsed(), isOurs: cause?.isOurs ?? isStopped };
}

/** @param {Timer} timer @param {() => unknown[]} [given] */
function run(timer, given = () => timer.given) {
  timer.time = Math.max(timer.time, base) + timer.delay;
  timer.isDue = false;
  [cause, isRunning] = [timer, true];
  try {
    timer.work.apply(window, given());
  } catch (error) {
    reportError(error);
  }
  isRunning = false;
  // Code that awaits a timer goes on a few microtasks later, and must see the same time.
  let turns = 20;
  const linger = () => {
    if (turns--) queueMicrotask(linger);
    else if (cause === timer) cause = null;
  };
  linger();
}

/** @param {number} id @param {Timer} timer */
function fire(id, timer) {
  if (!timers.has(id)) return; // another that was fired with it has cleared it
  if (!timer.repeats) {
    timers.delete(id);
    cancel(id);
  }
  run(timer);
}

/** @param {"setTimeout" | "setInterval"} name */
function followTimers(name) {
  window[name] = new Proxy(window[name], {
    apply(set, _, [work, delay, ...given]) {
      if (typeof work !== "function") return set(work, delay, ...given);
      const timer = timerOf(work, Math.max(Number(delay) || 0, 0), given, name === "setInterval");
      const isLong = timer.repeats ? timer.delay >= SHORT_MS : timer.delay > SOON_MS;
      const id = set(() => {
        if (timer.isOurs || !(isStopped || (isLong && isHolding))) fire(id, timer);
        else timer.isDue = true;
      }, delay);
      timers.set(id, timer);
      return id;
    },
  });
}

function followFrames() {
  window.requestAnimationFrame = (work) => {
    const timer = timerOf(work, FRAME_MS, []);
    const isLast = !isStopped;
    if (timer.depth > 2) framesWanted = RealDate.now();
    return nextFrame((time) => {
      if (isLast || timer.isOurs) run(timer, () => [start === null ? time : elapsed()]);
    });
  };
}

function fixTime() {
  const now = () => (start ?? 0) + elapsed();
  RealDate.prototype.constructor = window.Date = new Proxy(RealDate, {
    apply: () => new RealDate(now()).toString(),
    construct: (_, given, kind) => Reflect.construct(RealDate, given.length ? given : [now()], kind),
    get: (_, name) => (name === "now" ? now : Reflect.get(RealDate, name)),
  });
  performance.now = elapsed;

  // The browser judges a cookie's age by the real clock.
  const cookie = Object.getOwnPropertyDescriptor(Document.prototype, "cookie");
  const real = (/** @type {string} */ date) => new RealDate(RealDate.parse(date) + RealDate.now() - now());
  Object.defineProperty(Document.prototype, "cookie", {
    ...cookie,
    set(text) {
      cookie?.set?.call(
        this,
        String(text).replace(/(?<=;\s*expires=)[^;]+/i, (date) => real(date).toUTCString()),
      );
    },
  });
}

/** @param {number | null} startsAt Milliseconds since 1970, or null for the real clock. */
export function installClock(startsAt) {
  start = startsAt;
  followTimers("setTimeout");
  followTimers("setInterval");
  followFrames();
  for (const name of /** @type {const} */ (["clearTimeout", "clearInterval"])) {
    window[name] = (id) => {
      timers.delete(Number(id));
      cancel(id);
    };
  }
  if (start !== null) fixTime();
}

/** Fires timers now, in the order in which they would. @param {(timer: Timer) => unknown} fits */
function fireAll(fits) {
  const chosen = [...timers].filter(([, timer]) => !timer.isOurs && fits(timer));
  chosen.sort(([, a], [, b]) => a.time + a.delay - b.time - b.delay);
  for (const [id, timer] of chosen) fire(id, timer);
  return chosen.length > 0;
}

/** Whether a short timer is pending. One that sets itself again is a clock, and is not waited for. */
export const awaitsTimer = () =>
  !isStopped && [...timers.values()].some(({ repeats, depth, delay }) => !repeats && depth <= 2 && delay <= SHORT_MS);

/** Show what a visitor would see a moment later. @returns {boolean} Whether any timer fired. */
export const hurry = () =>
  fireAll(({ repeats, depth, delay }) => !repeats && depth <= 2 && delay > SHORT_MS && delay <= SOON_MS);

/** Let long timers fire: something is being waited for. */
export function release() {
  isHolding = false;
  fireAll(({ isDue }) => isDue);
}

/** Moves the clock on before each step, as Vue drops an event that is no newer than its handler. */
export function advance() {
  base += STEP_MS;
}

/**
 * Stops the clock at a known time. Repeating timers get one last turn, to show that time.
 * @returns {boolean} Whether anything ticked.
 */
export function stop() {
  base += 2 * STEP_MS;
  isStopped = true;
  const ticked = fireAll(({ repeats, depth, delay }) => (repeats || depth > 2) && delay <= SHORT_MS);
  return ticked || isAnimating();
}

/** Whether a script has been drawing frame after frame. */
export const isAnimating = () => RealDate.now() - framesWanted < 500;
