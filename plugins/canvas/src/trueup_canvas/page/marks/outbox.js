// Marks that the hub does not have yet. They wait in this browser while it is down.

import { draftOf, keepDraft } from "../content/drafts.js";
import { act, state } from "../state.js";

/**
 * @import { Mark } from "../state.js"
 * @typedef {{mark: Mark, points: number[][]}} Unsent The points are on the canvas, in case its widget goes meanwhile.
 */

/** @param {string} canvas @returns {Unsent[]} */
export const unsent = (canvas = state.canvas) => draftOf(`marks ${canvas}`) ?? [];

/** Sends a mark. It stays in the outbox only if the hub does not answer. @param {Unsent} entry */
export async function deliver({ mark, points }) {
  const { canvas } = state;
  const others = () => unsent(canvas).filter((entry) => entry.mark.id !== mark.id);
  const isLoose = mark.target && !state.widget.has(mark.target.widgetId);
  keepDraft(`marks ${canvas}`, [...others(), { mark, points }]);
  try {
    await act("draw", { mark: isLoose ? { ...mark, points, target: null, anchor: null } : mark });
  } catch (error) {
    if (!(/** @type {Error} */ (error).cause)) return;
    keepDraft(`marks ${canvas}`, others());
    throw error;
  }
  keepDraft(`marks ${canvas}`, others());
}
