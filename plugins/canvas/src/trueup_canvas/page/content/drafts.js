// What the person has made and not sent, and how they left each card. It stays in this browser, and the agent cannot read it.

const PREFIX = "draft ";
/** How long a draft is kept. An agent may ask again the next day. */
const KEPT_MS = 7 * 24 * 3600 * 1000;

/** @param {string} name @returns {any} */
export function draftOf(name) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + name) ?? "null")?.value;
  } catch {
    return undefined;
  }
}

/** Saves a draft, or with no value drops it. @param {string} name @param {unknown} [value] */
export function keepDraft(name, value) {
  if (value) localStorage.setItem(PREFIX + name, JSON.stringify({ at: Date.now(), value }));
  else localStorage.removeItem(PREFIX + name);
}

for (const key of Object.keys(localStorage).filter((key) => key.startsWith(PREFIX))) {
  const at = Number(/^\{"at":(\d+)/.exec(localStorage.getItem(key) ?? "")?.[1] ?? 0);
  if (at < Date.now() - KEPT_MS) localStorage.removeItem(key);
}
