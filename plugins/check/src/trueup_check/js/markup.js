// The edits of markup between two versions of a page. Those of attributes can be taken back.

import { ownText } from "./pairing.js";
import { setting } from "./states.js";

/**
 * @import { PageEdit } from "./edits.js"
 * @import { Side } from "./side.js"
 */

/** Bundlers name classes after their content. Giving the earlier version the later names leaves only the true edits. @param {Side} before @param {Map<Element, Element>} twins @param {Set<string>} authored The words of the diff. */
export function adoptGeneratedNames(before, twins, authored) {
  const names = new Map();
  for (const element of before.elements) {
    const [own, theirs] = [element, twins.get(element) ?? element].map(({ classList }) => [...classList]);
    const [gone, come] = [own.filter((name) => !theirs.includes(name)), theirs.filter((name) => !own.includes(name))];
    if (gone.length === come.length) for (const [n, name] of gone.entries()) names.set(name, come[n]);
  }
  const inUse = new Set(
    [...twins.keys()]
      .filter((element) => element.ownerDocument !== before.window.document)
      .flatMap(({ classList }) => [...classList]),
  );
  for (const [was, now] of names)
    if (authored.has(now) || inUse.has(was) || !/^[\w-]+$/.test(was + now)) names.delete(was);
  if (!names.size) return;
  for (const { classList } of before.elements)
    for (const name of [...classList]) classList.replace(name, names.get(name) ?? name);
  for (const { node } of before.rules) {
    const rule = /** @type {CSSStyleRule} */ (node);
    const renamed = rule.selectorText?.replace(/(?<=\.)[\w-]+/g, (name) => names.get(name) ?? name);
    if (renamed !== rule.selectorText) rule.selectorText = renamed;
  }
  before.rules = before.allRules().slice(1); // without the focus ring's rule
}

/** @param {Element} element */
const contextOf = (element) =>
  [element.localName, element.id, element.getAttribute("class"), element.textContent?.trim().slice(0, 80)].join(" ");

/** @typedef {[name: string, was: string | null, now: string | null]} AttributeChange */

/** One change for each family of classes, such as `hover:bg-*`, as they may come from several lines. @param {Element} was @param {Element} now @returns {AttributeChange[]} */
function classChanges(was, now) {
  const only = (/** @type {Element} */ one, /** @type {Element} */ other) =>
    [...one.classList].filter((name) => !other.classList.contains(name));
  const [gone, come] = [only(was, now), only(now, was)];
  const familyOf = (/** @type {string} */ name) => name.match(/^(.*:)?-?[^-_[]*/)?.[0];
  const isSwap = gone.length === 1 && come.length === 1;
  return [...Map.groupBy([...gone, ...come], (name) => isSwap || familyOf(name)).values()].map((names) => {
    const [old, later] = [gone, come].map((own) => own.filter((name) => names.includes(name)).join(" ") || null);
    return ["class", old, later];
  });
}

/** @param {Element} element @param {AttributeChange} change */
function takenBack(element, [name, was, now]) {
  if (name !== "class") return setting(element, name, was);
  const others = [...element.classList].filter((own) => !now?.split(" ").includes(own));
  return setting(element, name, [...others, was ?? ""].join(" "));
}

/** @param {Element} was @param {Element} now @returns {Generator<AttributeChange>} */
function* attributeChanges(was, now) {
  for (const name of new Set([...now.getAttributeNames(), ...was.getAttributeNames()])) {
    const [old, later] = [was, now].map((element) => element.getAttribute(name));
    if (old === later || (name === "srcset" && old?.split(" ")[0] === later?.split(" ")[0])) continue;
    if (name === "class") yield* classChanges(was, now);
    else yield [name, old, later];
  }
}

/** Elements with the same change of an attribute share one edit. @param {Side} after @param {Map<Element, Element>} twins @returns {PageEdit[]} */
export function attributeEdits(after, twins) {
  const changes = after.elements.flatMap((element) => {
    const twin = twins.get(element);
    return twin ? [...attributeChanges(twin, element)].map((change) => ({ element, twin, change })) : [];
  });
  const alike = Map.groupBy(changes, ({ element, change }) =>
    [element.localName, element.getAttribute("class"), ...change].join("\n"),
  );
  return [...alike.values()].map((group) => {
    const [{ element, change }] = group;
    const [property, was, now] = change;
    const reach = group.flatMap((own) => [own.element, own.twin]);
    const takeBack = () => {
      const steps = group.map((own) => takenBack(own.element, change));
      return () => steps.map((step) => step());
    };
    const [subject, context] = [after.labelOf(element), contextOf(element)];
    return { kind: "attribute", subject, context, property, was, now, reach, subjects: () => reach, takeBack };
  });
}

/** Elements that came or went, and words that changed. @param {Side[]} sides @param {Map<Element, Element>} twins @returns {PageEdit[]} */
export function contentEdits(sides, twins) {
  /** @type {(side: Side, reach: Element[], property: string, was: string | null, now: string | null) => PageEdit} */
  const edit = (side, reach, property, was, now) => {
    const [subject, context] = [side.labelOf(reach[0]), contextOf(reach[0])];
    return { kind: "content", subject, context, property, was, now, reach, subjects: () => reach, takeBack: null };
  };
  return sides.flatMap((side, isLater) =>
    side.elements.flatMap((element) => {
      const [twin, parent] = [twins.get(element), side.parentOf(element)];
      if (!twin) {
        const [was, now] = isLater ? [null, contextOf(element)] : [contextOf(element), null];
        return parent && twins.has(parent) ? edit(side, [element], "element", was, now) : [];
      }
      if (!isLater) return [];
      if (twin.localName !== element.localName)
        return edit(side, [element, twin], "tag", twin.localName, element.localName);
      return ownText(twin) === ownText(element)
        ? []
        : edit(side, [element, twin], "text", ownText(twin), ownText(element));
    }),
  );
}
