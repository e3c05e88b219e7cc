// Undo and redo. The hub keeps the steps.

import { byId } from "../dom.js";
import { toast } from "../notices.js";
import { act } from "../state.js";

/** @import { Step } from "../state.js" */

/** The toast about the last step. @type {HTMLElement | undefined} */
let said;

/** @param {"undo" | "redo"} way @param {number} [number] */
export async function take(way, number) {
  const { label } = await act(way, { number });
  said?.remove();
  said = toast(`${way === "undo" ? "Undone" : "Redone"}: ${label}`, { seconds: 3 });
}

/** @param {{history: {undo: Step | null, redo: Step | null}, offersUndo?: boolean}} news */
export function showHistory({ history, offersUndo }) {
  for (const [way, step] of Object.entries(history)) {
    const button = byId(way);
    Object.assign(button, { disabled: !step, title: step ? `${button.ariaLabel}: ${step.label}` : button.ariaLabel });
  }
  if (said?.querySelector("button") || offersUndo) said?.remove();
  const { undo } = history;
  if (offersUndo && undo) {
    said = toast(`${undo.label}.`, { label: "Undo", does: () => take("undo", undo.number), seconds: 12 });
  }
}
