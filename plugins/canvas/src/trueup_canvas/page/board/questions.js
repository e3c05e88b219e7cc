// Brings open questions to the person's notice, on whichever canvas they are, until they are seen.

import { byId, some } from "../dom.js";
import { notify } from "../notices.js";
import { boxOf, state } from "../state.js";
import { isClear, watchers } from "./camera.js";

/** @import { Question } from "../state.js" */

/** Each question that the person has been told of, with the way to take that back. @type {Map<string, () => void>} */
const told = new Map();
const button = byId("questions");

/** @param {Question} question */
function isSeen({ canvas, id }) {
  const widget = canvas === state.canvas && document.body.dataset.view === "canvas" && state.widget.get(id);
  return !!widget && !document.hidden && isClear(boxOf(widget));
}

/** @param {(canvas: string, id: string) => void} visit */
export function watchQuestions(visit) {
  let turn = 0;
  button.onclick = () => {
    const { canvas, id } = state.questions[turn++ % state.questions.length];
    visit(canvas, id);
  };
  const update = () => {
    const { questions } = state;
    if (!questions.length && !told.size) return;
    for (const [id, withdraw] of told)
      if (!questions.some((question) => question.id === id) && told.delete(id)) withdraw();
    for (const question of questions) {
      const { canvas, id, title } = question;
      const show = () => visit(canvas, id);
      if (isSeen(question)) {
        told.get(id)?.();
        told.set(id, () => {});
      } else if (!told.has(id)) told.set(id, notify(canvas, `An agent asks: ${title}`, show, { seconds: 0 }));
    }
    const words = `${some(questions.length, "question")} for you`;
    if (button.textContent !== words) Object.assign(button, { hidden: !questions.length, textContent: words });
  };
  watchers.push(update);
  addEventListener("visibilitychange", update);
  return update;
}
