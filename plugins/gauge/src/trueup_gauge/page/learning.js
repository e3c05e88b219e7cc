// Generating a baseline, and what has been learned.

import { byId, h } from "./hub.js";
import { meter } from "./parts.js";
import { act, complain, save, state, toast, watch } from "./state.js";

const form = /** @type {HTMLFormElement} */ (byId("generate"));

function fillForm() {
  const names = state.workers.map((name) => h("option", { value: name }, name === "builtin" ? "Built-in" : name));
  form.worker.replaceChildren(...names);
  for (const [name, value] of Object.entries(state.choices)) form[name].value = value;
  form.worker.value ||= "builtin";
  fitModel();
}

function fitModel() {
  form.model.disabled = form.worker.value === "builtin";
  form.model.placeholder = form.model.disabled ? "None needed" : "Its default";
}

function drawOutcome() {
  const { state: stage, worker, message } = state.generation;
  const isRunning = stage === "running";
  byId("go").hidden = isRunning;
  byId("stop").hidden = !isRunning;
  byId("outcome").className = isRunning ? "is-busy" : stage === "failed" ? "bad" : "soft";
  byId("outcome").textContent = isRunning ? `${worker} is designing a page. That can take minutes.` : (message ?? "");
}

function drawPrompt() {
  /** @param {string} title @param {string} tone @param {string[]} lines */
  const list = (title, tone, lines) =>
    lines.length
      ? [
          h(`h3.${tone}`, {}, title),
          h(
            `ul.directives.${title.toLowerCase()}`,
            {},
            lines.map((line) => h("li", {}, line)),
          ),
        ]
      : [];
  const lead = state.baseline_prompt
    ? "Agents are told this whenever they build UI with trueup."
    : "Nothing yet. Rank a baseline 7 or more, and agents follow its directive. Rank it 4 or less, and they avoid it.";
  byId("prompt").replaceChildren(
    h("p.soft", {}, lead),
    ...list("Follow", "good", state.follow),
    ...list("Avoid", "bad", state.avoid),
  );
  byId("copy").hidden = !state.baseline_prompt;
  byId("tokens").hidden = !state.baselines.some((baseline) => baseline.standing === "liked");
}

export function startLearning() {
  watch(["workers", "choices"], fillForm);
  watch(["generation"], drawOutcome);
  watch(["baseline_prompt", "baselines"], drawPrompt);
  watch(["categories"], () =>
    byId("bars").replaceChildren(...state.categories.map((category) => meter(category.name, category.bar))),
  );
  form.worker.onchange = fitModel;
  form.onsubmit = (event) => {
    event.preventDefault();
    act("generate", { folder: form.folder.value, worker: form.worker.value, model: form.model.value });
  };
  byId("stop").onclick = () => act("stop", {});
  byId("copy").onclick = () =>
    navigator.clipboard.writeText(state.baseline_prompt).then(() => toast("Copied."), complain);
  byId("tokens").onclick = async () => {
    byId("tokens").toggleAttribute("disabled", true);
    byId("tokens").textContent = "Measuring…";
    await save("tokens.json");
    byId("tokens").toggleAttribute("disabled", false);
    byId("tokens").textContent = "Export tokens";
  };
}
