import { draftOf, keepDraft } from "../../content/drafts.js";
import { moreOf, standing } from "../../content/statuses.js";
import { h } from "../../dom.js";
import { state } from "../../state.js";

/** @import { Card } from "../../board/card.js" */

/**
 * @typedef {object} Field
 * @property {string} id
 * @property {string} label
 * @property {string} type
 * @property {{value: string, label: string}[]} options
 * @property {string} [help]
 * @property {string} [placeholder]
 * @property {boolean} [required]
 * @property {number} [min]
 * @property {number} [max]
 * @property {number} [step]
 * @property {any} [default]
 */

const SLIDER_STEPS = [1, 0.5, 0.1, 0.05, 0.01, 0.001, 0.0001];

/** A slider's step. A browser moves it to the nearest, so the default must lie on one. @param {Field} field */
function stepOf({ type, min, max, step, default: usual }) {
  const span = (max ?? 1) - (min ?? 0);
  const fine =
    type === "slider" ? SLIDER_STEPS.filter((step) => step <= (span > 5 ? 1 : Math.min(span / 10, 0.01))) : [];
  const fits = (/** @type {number} */ value) => {
    const steps = (Number(usual ?? min ?? 0) - (min ?? 0)) / value;
    return Math.abs(steps - Math.round(steps)) < 1e-9;
  };
  return step ?? fine.find(fits) ?? "any";
}

/** @param {Field} field @param {any} value */
function controlOf(field, value) {
  const { type, options, placeholder, required, min, max } = field;
  if (type === "textarea") return h("textarea", { placeholder, required, rows: 2 }, value);
  if (type === "select") {
    const listed = options.map((option) =>
      h("option", { value: option.value, selected: option.value === value }, option.label),
    );
    return h("select", { required }, h("option", { value: "" }, placeholder ?? "Choose"), listed);
  }
  if (type === "checkbox") return h("input", { type, required, checked: value === true });
  return h("input", {
    type: type === "slider" ? "range" : type,
    placeholder,
    required,
    min,
    max,
    step: type !== "text" && stepOf(field),
    value,
  });
}

/** @param {Field} field @param {HTMLInputElement} control */
function entered({ type }, control) {
  if (type === "checkbox") return control.checked;
  return type === "number" || type === "slider" ? (control.value === "" ? null : control.valueAsNumber) : control.value;
}

/** @param {{prompt: string, detail: string, state: string, expiresAt: string, submitLabel: string, fields: Field[]}} data @param {Card} card */
export function draw(data, card) {
  // By what it asks, and not by its id: an agent whose time ran out asks again.
  const name = JSON.stringify([state.canvas, data.prompt, data.detail, data.fields]);
  const sent = card.widget.selection?.values ?? draftOf(name);
  const controls = data.fields.map(
    (field) => /** @type {HTMLInputElement} */ (controlOf(field, sent ? sent[field.id] : field.default)),
  );
  const rows = data.fields.map(({ label, type, help }, n) => {
    const output = type === "slider" && h("output", {}, controls[n].value);
    if (output) controls[n].addEventListener("input", () => output.replaceChildren(controls[n].value));
    controls[n].ariaLabel = label;
    return h(
      type === "checkbox" ? "label.field.checkbox" : "label.field",
      {},
      h("span", {}, label, output),
      controls[n],
      help && h("small", {}, help),
    );
  });
  const fault = h("p.bad", { role: "alert", hidden: true });
  const values = () => Object.fromEntries(data.fields.map((field, n) => [field.id, entered(field, controls[n])]));
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    card
      .act("answer", { answer: values() })
      .then(() => keepDraft(name))
      .catch(({ message }) => Object.assign(fault, { hidden: false, textContent: message }));
  };
  const isOpen = data.state === "open";
  const asking = h(
    "div.asking",
    { "data-scroll": true },
    data.prompt.length > 36 * card.widget.w && h("b", {}, data.prompt),
    data.detail && h("p.soft", {}, data.detail),
    h("fieldset", { disabled: !isOpen }, rows),
  );
  const submit = isOpen && h("button.primary", { type: "submit", "data-once": true }, data.submitLabel);
  const footer = h("footer", {}, standing(data), moreOf(asking), submit);
  return h("form.stack", { onsubmit, oninput: () => keepDraft(name, values()) }, asking, fault, footer);
}
