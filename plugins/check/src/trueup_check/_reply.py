"""The check as an agent gets it: within what hosts accept, with the first pictures."""

from pathlib import Path
from typing import Any

from anyio.to_thread import run_sync

from trueup import Call
from trueup.internal import IMAGES
from trueup_check._accepted import with_accepted
from trueup_check._record import record_of
from trueup_check._report import write_report
from trueup_check._run import check
from trueup_reports.internal import MAX_TOKENS, first_lines, fitting
from trueup_runs.internal import new_run_id

_MAX_PAGES = 5
"""The most pages that are listed for each change or regression."""


async def checked(call: Call, project: Path, base: str | None, crops: int) -> dict[str, Any]:
    result = with_accepted(await check(call, project, base, run_id := new_run_id()), project)
    report = await run_sync(write_report, result, run_id)
    reply = record_of(result, report)
    pictures = [entry["picture"] for entry in (*reply["regressions"], *reply["changes"]) if entry["picture"]]
    for key in ("regressions", "changes"):
        brief = [entry | {"where": entry["where"][:_MAX_PAGES], "pages": len(entry["where"])} for entry in reply[key]]
        reply[key] = fitting(brief, MAX_TOKENS / 3)
        reply |= {f"more_{key}": len(brief) - len(reply[key])} if len(brief) > len(reply[key]) else {}
    for key in ("files", "not_checked", "warnings"):
        reply[key] = first_lines(reply[key], MAX_TOKENS / 20)
    reply |= {"logic": fitting(reply["logic"], MAX_TOKENS / 10), "accepted": len(reply["accepted"])}
    del reply["looked_at"]
    reply["details"] = str(report.with_name("result.json"))
    return reply | ({IMAGES: pictures[:crops]} if pictures and crops else {})
