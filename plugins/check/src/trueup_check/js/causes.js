// Finds which edits make two looks differ, by taking each back for a moment.

import { aspectsOf } from "./differences.js";

/**
 * @import { Looks } from "./differences.js"
 * @import { PageEdit } from "./edits.js"
 * @import { Side } from "./side.js"
 */

/** The most elements that are looked at again for each edit. Each one stands for those that changed alike. */
const MAX_WITNESSES = 40;

export class Causes {
  /** @param {Side[]} sides @param {Map<Element, Element>} twins @param {Looks[]} looks @param {Element[][]} differing */
  constructor(sides, twins, looks, differing) {
    this.after = sides[1];
    this.twins = twins;
    this.looks = looks;
    /** The elements that changed, taken from the later version where it has them. */
    this.changed = [...new Set([...differing[1], ...differing[0].map((element) => this.later(element))])];
    /** @type {Map<Element, string>} */
    this.ways = new Map();
  }

  /** @param {Element} element */
  later(element) {
    return element.ownerDocument === this.after.window.document ? element : (this.twins.get(element) ?? element);
  }

  /** An element's look before and after. @param {Element} element */
  both(element) {
    return [this.looks[0].get(this.twins.get(element) ?? element), this.looks[1].get(element)];
  }

  /** A key that is equal for elements that changed alike. @param {Element} element */
  wayOf(element) {
    if (!this.ways.has(element)) {
      const [was, now] = this.both(element);
      const [old, later] = [was, now].map((look) => aspectsOf(look)[0]);
      const shift = was && now ? now.rect.map((length, n) => length - was.rect[n]) : "";
      this.ways.set(element, old === later ? `${shift}` : old + later);
    }
    return this.ways.get(element);
  }

  /** @param {Element[]} elements */
  witnesses(elements) {
    const ways = [...Map.groupBy(elements, (element) => this.wayOf(element)).values()];
    return ways.slice(0, MAX_WITNESSES).map(([first]) => first);
  }

  /** The rendered elements that an edit applies to. @param {PageEdit} edit */
  subjectsOf(edit) {
    const subjects = edit.subjects().map((element) => this.later(element));
    return new Set(subjects.filter((element) => this.both(element).some(Boolean)));
  }

  /** An element on which the edit shows, if it does. @param {PageEdit} edit @param {boolean} isKnown Whether it showed in a like view. */
  witnessOf(edit, isKnown) {
    const subjects = this.subjectsOf(edit);
    const [first] = subjects;
    if (!first || edit.property === "@keyframes") return first;
    const ownerOf = (/** @type {Element} */ element) =>
      [...this.after.lineage(element), ...this.after.lineage(this.twins.get(element) ?? element)]
        .map((at) => this.later(at))
        .find((at) => subjects.has(at));
    const inside = this.witnesses(this.changed.filter(ownerOf));
    if (!edit.takeBack || isKnown) return inside[0] && ownerOf(inside[0]);
    const all = [...inside, ...this.witnesses(this.changed)].filter((element) => this.looks[1].has(element));
    const redo = edit.takeBack();
    const without = this.after.looks(all);
    redo();
    const found = all.find((element) => {
      const [was, now, back] = [...this.both(element), without.get(element)].map(aspectsOf);
      return now.some((aspect, n) => aspect !== was[n] && aspect !== back[n]);
    });
    return found && (ownerOf(found) ?? first);
  }
}
