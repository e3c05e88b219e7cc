// This tab's key, and its requests. The key is kept for this origin alone: a cookie would go to every port.

/** A request this short is sent even if the tab closes. Browsers allow 64 KiB of them at a time. */
const MAX_KEPT_ALIVE = 8000;

/** Stores the key in the link. One may also arrive in a tab that is already open. */
function takeKey() {
  const [role, key] = location.hash.slice(1).split("=");
  if (!key || !["owner", "viewer"].includes(role)) return false;
  localStorage.setItem(role, key);
  history.replaceState(null, "", location.pathname + location.search);
  return true;
}
takeKey();
addEventListener("hashchange", () => takeKey() && location.reload());

/** A `fetch` with the key. It throws the hub's own words at a refusal. @param {string} path @param {RequestInit} [init] @returns {Promise<Response>} */
export async function request(path, init = {}) {
  const role = localStorage.getItem("owner") ? "owner" : "viewer";
  const headers = { ...init.headers, authorization: `Bearer ${localStorage.getItem(role)}` };
  const answer = await fetch(path, { ...init, headers });
  if (answer.status === 401 && role === "owner") {
    localStorage.removeItem(role); // that of an earlier hub
    return request(path, init);
  }
  if (answer.ok) return answer;
  const { error } = await answer.json().catch(() => ({ error: answer.statusText }));
  throw new Error(error, { cause: answer.status });
}

/** @param {string} path @param {object} body @returns {Promise<any>} */
export async function post(path, body) {
  const text = JSON.stringify(body);
  return (await request(path, { method: "POST", body: text, keepalive: text.length < MAX_KEPT_ALIVE })).json();
}

/** Each line of JSON, until the stream ends. @param {string} path @param {AbortSignal} signal @returns {AsyncGenerator<any>} */
export async function* lines(path, signal) {
  const { body } = await request(path, { signal });
  const reader = /** @type {ReadableStream} */ (body).pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const whole = (rest + read.value).split("\n");
    rest = whole.pop() ?? "";
    for (const line of whole) yield JSON.parse(line);
  }
}
