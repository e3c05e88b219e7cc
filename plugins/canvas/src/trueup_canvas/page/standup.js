// The standup board: each worktree's reports, by agent.

import { byId, h, some } from "./dom.js";
import { state } from "./state.js";

/** @type {Record<string, string>} */
const TONES = { pass: "good", fail: "bad", unknown: "soft" };

/** @param {{status: string, passed?: number, failed?: number, command?: string}} tests */
function testsOf({ status, passed, failed, command }) {
  const counts = [passed !== undefined && `${passed} passed`, failed && `${failed} failed`].filter(Boolean).join(", ");
  return h(
    "p",
    {},
    h(`span.pill.${TONES[status]}`, {}, counts || `Tests: ${status}`),
    " ",
    h("code.soft", {}, command),
  );
}

/** @param {{path: string, added?: number, removed?: number}} file */
const fileOf = ({ path, added, removed }) =>
  h(
    "li",
    {},
    h("span", {}, path),
    !!added && h("span.good", {}, `+${added}`),
    !!removed && h("span.bad", {}, `−${removed}`),
  );

/** @param {any} report */
function cardOf({ agent, branch, at, summary, tests, filesChanged: files, risks }) {
  const when = new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const listed = h("ul.files", {}, files.map(fileOf));
  return h(
    "article.report",
    {},
    h("header", {}, h("h3", {}, agent), h("code.soft", {}, branch), h("time", { datetime: at }, h("small", {}, when))),
    h("p", {}, summary),
    tests && testsOf(tests),
    files.length > 0 &&
      h("details", { open: files.length < 6 }, h("summary", {}, `${some(files.length, "file")} changed`), listed),
    risks.length > 0 &&
      h(
        "ul.risks",
        { "aria-label": "Risks" },
        risks.map((/** @type {string} */ risk) => h("li", {}, risk)),
      ),
  );
}

export function drawStandup() {
  const worktrees = Map.groupBy([...state.report.values()].reverse(), ({ worktree }) => worktree);
  const groups = [...worktrees].flatMap(([name, reports]) => {
    const byAgent = [...Map.groupBy(reports, ({ agent }) => agent).values()].flat();
    return [h("h2", {}, name), h("div.reports", {}, byAgent.map(cardOf))];
  });
  const how = h(
    "p",
    {},
    "Run ",
    h("code", {}, "trueup install-hooks --write"),
    ", and each turn of Claude Code becomes a card. Other agents call post_report.",
  );
  byId("standup").replaceChildren(
    ...(groups.length ? groups : [h("div.notice", {}, h("h2", {}, "No reports yet"), how)]),
  );
  byId("reports-count").textContent = String(state.report.size || "");
}
