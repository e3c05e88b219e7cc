// Two frozen versions of a page, each in a frame, shown alike and compared. _stage.py drives it.

import { Causes } from "./causes.js";
import { differing, firstDifference } from "./differences.js";
import { styleEdits } from "./edits.js";
import { lostState, lostThings, mergedVariants, unmarkedControls } from "./faults.js";
import { adoptGeneratedNames, attributeEdits, contentEdits } from "./markup.js";
import { pairedElements } from "./pairing.js";
import { arrange } from "./picture.js";
import { entered, probesOf, revealed, scopesOf, undoing } from "./probes.js";
import { breakpointsIn } from "./rules.js";

/**
 * @import { Looks } from "./differences.js"
 * @import { PageEdit, ServedEdit } from "./edits.js"
 * @import { Fault } from "./faults.js"
 * @import { Probe } from "./probes.js"
 * @import { Side } from "./side.js"
 * @import { Toggles } from "./states.js"
 *
 * @typedef {{number: number, label: string}} Named An element, by its place among those of both versions.
 */

const PAINT =
  /^(color|background|(border|outline|text-decoration)[\w-]*-(color|radius)|outline|fill|stroke|(box|text)-shadow|opacity|cursor|transition)/;
const A_COLOUR = /^(#|(rgb|hsl|(ok)?l(ab|ch)|color)\w*[-(]|[\d.]+ [\d.]+% [\d.]+%)/;
/** Matches a declaration or class that affects stacking, and so may cover a menu that opens anywhere. */
const STACKING = /^(z-index|position|isolation)|\b(z-|relative|absolute|fixed|sticky)/;
/** With more edits than this, one that has shown is not tried again at each width. */
const FEW_EDITS = 20;
/** A disabled control need not be easy to read, but it may not vanish. */
const LEAST_DISABLED_CONTRAST = 1.5;

const isOfWidth = (/** @type {string} */ head) => /@media.*width/.test(head);
const frames = () => [...document.querySelectorAll("iframe")];

/** @param {HTMLIFrameElement} frame @param {string} url @param {string} script @param {Toggles} toggles @returns {Promise<Side>} */
async function sideIn(frame, url, script, toggles) {
  await new Promise((onload) => Object.assign(frame, { onload, src: url }));
  const window = /** @type {Window & typeof globalThis} */ (frame.contentWindow);
  // A font that only another width or state uses would otherwise arrive in the midst of a comparison.
  await Promise.allSettled([...window.document.fonts].map((font) => font.load()));
  return new window.Function(`return (${script})()`)().sideOf(toggles);
}

/** @param {{urls: string[], script: string, toggles: Toggles, authored: string[] | null}} given */
export async function load({ urls, script, toggles, authored }) {
  const sides = await Promise.all(frames().map((frame, n) => sideIn(frame, urls[n], script, toggles)));
  return new Stage(sides, authored && new Set(authored));
}

/** Whether any of those selectors matches in a page that is not loaded. @param {string} html @param {string[]} selectors */
export function reaches(html, selectors) {
  const page = new DOMParser().parseFromString(html, "text/html");
  return !!page.querySelector(`template, :is(${selectors.join()})`);
}

class Stage {
  /** @param {Side[]} sides @param {Set<string> | null} authored */
  constructor(sides, authored) {
    const [before, after] = sides;
    this.sides = sides;
    this.twins = pairedElements(before.elements, after.elements);
    if (authored) adoptGeneratedNames(before, this.twins, authored);
    const { edits, isReordered } = styleEdits(sides);
    const isPlain = !isReordered && edits.every(({ takeBack }) => takeBack);
    /** Where the edits of styles could apply, on any page with these stylesheets. Null for anywhere. */
    this.selectors = isPlain ? [...new Set(edits.map(({ subject }) => after.relaxed(subject)))] : null;
    const all = [...edits, ...attributeEdits(after, this.twins), ...contentEdits(sides, this.twins)];
    this.edits = all.filter(({ reach }) => reach.length);
    this.isReached = isReordered || this.edits.length > 0;
    this.mayMove =
      isReordered ||
      this.edits.some(({ property, was, now }) => !PAINT.test(property) && !A_COLOUR.test(now ?? was ?? ""));
    const mayCover = this.edits.some(({ property, was, now }) => STACKING.test(`${property} ${was} ${now}`));
    const reach = isReordered || mayCover ? null : new Set(this.edits.flatMap((edit) => edit.reach));
    this.probes = this.isReached ? probesOf(sides, this.twins, reach) : [];
    const dark = before.darkSwitch() ?? after.darkSwitch();
    /** Whether the dark theme is on from the start. Such a page may have no light theme at all. */
    this.isDarkAtRest = !!dark && before.selected(`:is(html, body)${dark.state}`).length > 0;
    this.dark = this.isDarkAtRest ? null : dark;
    this.unreached = [
      ...new Set(
        edits.filter(({ reach, property }) => !reach.length && !/^(--|@)/.test(property)).map(({ subject }) => subject),
      ),
    ];
    this.elements = [...after.elements, ...before.elements];
    /** @type {Set<string>} */
    this.known = new Set();
    /** @type {Set<PageEdit>} */
    this.shownInView = new Set();
    this.isDark = false;
    this.undoTheme = this.redoEdits = this.leave = () => {};
  }

  summary() {
    const [before, after] = this.sides;
    const rules = this.sides.flatMap((side) => side.rules);
    const queries = this.sides.flatMap((side) =>
      side.rules
        .filter(({ around, selector, style }) => style && around.some(isOfWidth) && side.reach(selector).length)
        .flatMap(({ around }) => around),
    );
    const hasDarkStyles = rules.some(({ around, text }) =>
      /prefers-color-scheme|light-dark\(|light dark/.test(around + text),
    );
    return {
      edits: this.edits.map(({ kind, subject, context, property, was, now, takeBack }) => ({
        ...{ kind, subject, context, property, was, now },
        can_take_back: !!takeBack,
      })),
      selectors: this.selectors,
      unreached: this.unreached,
      is_dark: this.isDarkAtRest,
      is_reached: this.isReached,
      may_move: this.mayMove,
      breakpoints: breakpointsIn(queries.filter(isOfWidth)),
      edited_breakpoints: breakpointsIn(this.edits.map(({ context }) => context).filter(isOfWidth)),
      has_schemes: hasDarkStyles || !!this.dark || before.selected("meta[name=color-scheme][content*=dark]").length > 0,
      probes: this.probes.map(({ state, isOn, bearers }) => ({
        name: state,
        is_on: isOn,
        element: after.labelOf(bearers[1]),
      })),
    };
  }

  /** Sets size and theme. The caller sets the media query. @param {number} width @param {number} height @param {boolean} isDark */
  show(width, height, isDark) {
    for (const frame of frames()) Object.assign(frame, { width, height }).getBoundingClientRect();
    this.undoTheme();
    const { state = "", isOnBody = false } = this.dark ?? {};
    const steps = this.sides.flatMap(({ window: { document }, entering }) => {
      const element = isOnBody ? document.body : document.documentElement;
      return state && isDark ? entering({ state, element }, true) : [];
    });
    [this.undoTheme, this.isDark] = [undoing(steps), isDark];
  }

  /** Undoes just these edits in the later version. @param {number[]} numbers */
  without(numbers) {
    this.redoEdits();
    this.redoEdits = undoing(numbers.flatMap((n) => this.edits[n].takeBack?.() ?? []));
  }

  /** @param {Element} element @returns {Named} */
  named(element) {
    const side = this.sides[Number(element.ownerDocument === this.sides[1].window.document)];
    return { number: this.elements.indexOf(element), label: side.labelOf(element) };
  }

  /** @param {Fault[]} faults */
  worded(faults) {
    return faults.map(({ kind, element, other }) => ({
      kind,
      element: this.named(element),
      other: other ? this.named(other).label : "",
    }));
  }

  /** The edits that show, or else a difference that none of them explains. @param {Looks[]} looks @param {Element[][]} differences @param {PageEdit[]} edits @param {string} state */
  changes(looks, differences, edits, state) {
    const causes = new Causes(this.sides, this.twins, looks, differences);
    const shown = edits.flatMap((edit) => {
      const [number, mayShow] = [this.edits.indexOf(edit), causes.changed.length || edit.property === "@keyframes"];
      const key = [number, this.isDark, state].join();
      const element = mayShow && causes.witnessOf(edit, this.edits.length > FEW_EDITS && this.known.has(key));
      if (element) this.known.add(key);
      if (!element) return [];
      const is_on_new = ![...causes.subjectsOf(edit)].some((subject) => this.twins.has(subject));
      return [{ edit: number, element: this.named(element), is_on_new }];
    });
    const [odd] = shown.length ? [] : causes.changed;
    const [was, now] = odd ? causes.both(odd) : [];
    return { shown, untraced: odd ? { element: this.named(odd), ...firstDifference(was, now) } : null };
  }

  /** @param {boolean} withChanges */
  atRest(withChanges) {
    const looks = this.sides.map((side) => side.looks(side.elements));
    const differences = differing(looks[0], looks[1]);
    const changes = withChanges ? this.changes(looks, differences, this.edits, "") : { shown: [], untraced: null };
    if (withChanges) this.shownInView = new Set(changes.shown.map(({ edit }) => this.edits[edit]));
    const lost = this.mayMove ? [...lostThings(this.sides, looks, this.twins)] : [];
    const healths = differences.flat().length ? this.sides.map((side) => side.survey().health) : [];
    return {
      probe: null,
      ...changes,
      healths,
      faults: this.worded([...lost, ...mergedVariants(looks, this.twins), ...unmarkedControls(looks, this.twins)]),
    };
  }

  /** Null if the state adds nothing to what differs at rest. @param {number} number @param {boolean} withChanges */
  inState(number, withChanges) {
    const [probe, { sides, twins }] = [this.probes[number], this];
    const scopes = scopesOf(probe, twins);
    const look = () =>
      sides.map((side, n) =>
        side.looks([...new Set([...[...side.lineage(probe.bearers[n])].reverse(), ...scopes[n]])]),
      );
    const hide = revealed(sides, probe);
    const mayShow = /^[.[o]|checked/.test(probe.state) || sides[0].isRendered(probe.bearers[0]);
    const rest = mayShow ? look() : [];
    const leave = entered(sides, probe);
    try {
      const looks = mayShow ? look() : [];
      if (!looks.some((own, n) => differing(rest[n], own).flat().length)) return null;
      const differences = differing(looks[0], looks[1]);
      const faults = lostState(probe, rest, looks);
      const hasOpened = [...looks[0]].some(([element, now]) => now && !rest[0].get(element));
      if (hasOpened && this.mayMove) faults.push(...lostThings(sides, this.newlyShown(looks, rest), twins));
      if (!differences.flat().length && !faults.length && !(hasOpened && this.mayMove)) return null;
      const edits = withChanges ? this.edits.filter((edit) => !this.shownInView.has(edit)) : [];
      const { shown, untraced } = this.changes(looks, differences, edits, probe.state);
      const isExplained = !withChanges || this.shownInView.size > 0 || differing(rest[0], rest[1]).flat().length > 0;
      // What is inside the thing that opened is tried next, and would show these again.
      if (probe.state === "open") for (const { edit } of shown) this.shownInView.add(this.edits[edit]);
      const healths = sides.map((side, n) => side.survey(scopes[n], hasOpened).health);
      return { probe: number, shown, untraced: isExplained ? null : untraced, healths, faults: this.worded(faults) };
    } finally {
      leave();
      hide();
    }
  }

  /** @param {Looks[]} looks @param {Looks[]} rest */
  newlyShown(looks, rest) {
    return looks.map((own, n) => new Map([...own].filter(([element]) => !rest[n].get(element))));
  }

  /** @param {number | null} number Of a probe. @param {boolean} withStates @param {boolean} withChanges */
  sights(number, withStates, withChanges) {
    if (number !== null) return [this.inState(number, withChanges)].filter(Boolean);
    const rest = this.atRest(withChanges);
    const states = withStates ? this.probes.map((_, n) => this.inState(n, withChanges)) : [];
    return [rest, ...states.filter(Boolean)];
  }

  /** Enters a probe's state, and stays in it until the next call. @param {number | null} number */
  enter(number) {
    this.leave();
    const probe = number === null ? null : this.probes[number];
    this.leave = undoing(probe ? [revealed(this.sides, probe), entered(this.sides, probe)] : []);
    for (const side of this.sides) side.settle();
  }

  /** Whether a visitor can still bring it up, as by opening a menu. @param {Element} element */
  showsInSomeState(element) {
    const after = this.sides[1];
    return this.probes.some((probe) => {
      if (!probe.isOn || !scopesOf(probe, this.twins)[1].includes(element)) return false;
      const leave = entered(this.sides, probe);
      after.settle();
      const isShown = after.isRendered(element) && after.isReachable(element);
      leave();
      return isShown;
    });
  }

  /**
   * For each harm that two reports suggest, its element. Null where a closer look clears it.
   * @param {number | null} number The probe's index.
   * @param {[kind: string, key: string, amount: number][]} harms
   */
  confirmed(number, harms) {
    const [before, after] = this.sides;
    const atRest = new Set(number === null ? [] : before.elements.filter(before.isRendered));
    this.enter(number);
    const { elementOf } = after.survey(number === null ? null : scopesOf(this.probes[number], this.twins)[1], false);
    const found = harms.map(([kind, key, amount]) => {
      const element = elementOf(kind, key);
      if (!element) return after.window.document.body;
      const wasThere = atRest.has(this.twins.get(element) ?? element);
      if (kind.endsWith("contrast")) {
        const isExempt = element.closest(":disabled, [aria-disabled=true]") && amount >= LEAST_DISABLED_CONTRAST;
        return isExempt || after.hasDoubtfulGround(element) ? null : element;
      }
      if (kind !== "hidden") return wasThere ? null : element;
      const isExcused = after.isUnreadButShown(element) || (number === null && this.showsInSomeState(element));
      return isExcused || (wasThere && after.isRendered(element)) ? null : element;
    });
    this.enter(null);
    return found.map((element) => element && this.named(element));
  }

  /** Lays the two side by side, around an element, and gives the part of the window that shows them. @param {number | null} probe @param {number} number */
  pose(probe, number) {
    this.enter(probe);
    const element = this.elements[number];
    const both = [this.twins.get(element), element];
    const { clip, steps } = arrange(
      frames(),
      this.sides,
      element.ownerDocument === this.sides[1].window.document ? both : both.reverse(),
    );
    this.leave = undoing([this.leave, ...steps]);
    return clip;
  }
}
