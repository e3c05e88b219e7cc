// The category editor. A field is saved when it is left, and then shows what is stored.

import { byId, h, icon } from "./hub.js";
import { act, state, toast, watch } from "./state.js";

/** @import { Category } from "./state.js" */

/** Reused, so that saving a field does not take the focus from the next. @type {Map<string, HTMLFormElement>} */
const rows = new Map();

/** @param {HTMLFormElement} form */
const valuesOf = (form) => Object.fromEntries(new FormData(form));

/** @param {string} id */
function rowOf(id) {
  const onchange = async (/** @type {{target: HTMLInputElement}} */ { target: field }) => {
    const [typed, { name, description, pinned }] = [field.value, valuesOf(row)];
    if (field.checkValidity()) await act("save-category", { id, name, description, pinned: Number(pinned) || null });
    else toast(`${field.ariaLabel} was not changed. ${field.validationMessage}`);
    const stored = state.categories.find((category) => category.id === id);
    if (stored && field.value === typed) field.value = String(Reflect.get(stored, field.name) ?? "");
  };
  const onclick = async () => {
    if (!(await act("remove-category", { id }))) return;
    const { name } = row.dataset;
    toast(`Removed “${name}”. Add it again, and all that it had comes back.`, () => act("restore-category", { id }));
  };
  const fields = [
    h("input", { name: "name", maxlength: 60, required: true }),
    h("input", { name: "description", maxlength: 200 }),
    h("input", { name: "pinned", type: "number", min: 1, max: 10 }),
    h("button.quiet", { onclick, "data-once": true }, icon("trash")),
  ];
  const row = /** @type {HTMLFormElement} */ (h("form.category", { onchange }, fields));
  return row;
}

/** @param {HTMLFormElement} row @param {Category} category */
function fill(row, { name, description, pinned, derived }) {
  const values = [name, description, pinned ?? ""];
  const labels = [`Name of ${name}`, `Meaning of ${name}`, `Bar of ${name}`, `Remove ${name}`];
  for (const [at, field] of [.../** @type {Iterable<HTMLInputElement>} */ (row.elements)].entries()) {
    field.ariaLabel = labels[at];
    if (at < values.length && field !== document.activeElement) field.value = String(values[at]);
  }
  row.dataset.name = name;
  row.pinned.placeholder = `${derived}, auto`;
}

function draw() {
  for (const [id, row] of rows)
    if (!state.categories.some((category) => category.id === id) && rows.delete(id)) row.remove();
  for (const [at, category] of state.categories.entries()) {
    const row = rows.get(category.id) ?? rowOf(category.id);
    if (!row.isConnected) byId("editor").insertBefore(row, byId("editor").children[at] ?? null);
    rows.set(category.id, row);
    fill(row, category);
  }
}

export function startCategories() {
  const form = /** @type {HTMLFormElement} */ (byId("add"));
  watch(["categories"], draw);
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (await act("save-category", valuesOf(form))) form.reset();
  };
}
