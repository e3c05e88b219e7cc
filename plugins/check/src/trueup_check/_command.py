"""`trueup check`."""

import sys
from argparse import Namespace
from contextlib import redirect_stdout
from pathlib import Path

from trueup import Call, TrueupError
from trueup.internal import Exit, Style, folder_of, print_json, say
from trueup_check._accepted import accept, with_accepted
from trueup_check._ci import Demands, alerts_of, cases_of, markdown
from trueup_check._record import coverage, headline, record_of
from trueup_check._report import sections_of, write_report
from trueup_check._results import Result
from trueup_check._run import check
from trueup_check._shards import merge_shards, save_shard
from trueup_check._stop_hook import answer_hook
from trueup_reports.internal import Case, Shard, junit, read_accepted, sarif, sarif_places, write_reports
from trueup_runs.internal import new_run_id

_MAX_ITEMS = 20


async def run(call: Call, options: Namespace) -> int:
    project, run_id = folder_of(options.project), new_run_id()
    if options.hook:
        return await answer_hook(call, project, options.base)
    shard = Shard.parse(options.shard) if options.shard else None
    if options.accept is not None and not options.accept.strip():
        raise TrueupError('--accept needs a reason: trueup check --accept "why"')
    read_accepted(project)  # fail early if that file is invalid
    with redirect_stdout(sys.stderr):
        result = (
            merge_shards(options.parts) if options.merge else await check(call, project, options.base, run_id, shard)
        )
    if shard:
        save_shard(result, shard, options.parts)
    if options.accept:
        accept(result, project, options.accept.strip())
    result = with_accepted(result, project)
    report = write_report(result, run_id)
    demands = Demands(no_change=options.fail_on_change, styles_only=options.styles_only)
    cases = cases_of(result, demands)
    if options.json:
        print_json(record_of(result, report))
    else:
        _show(result, cases, options.html or report)
    _write_files(result, report, demands, options)
    return Exit.FELL_SHORT if any(case.failure for case in cases) else Exit.OK


def _write_files(result: Result, report: Path, demands: Demands, options: Namespace) -> None:
    write_reports(
        options,
        html=report,
        junit=lambda: junit(f"trueup check of {result.subject}", cases_of(result, demands)),
        sarif=lambda: sarif(alerts_of(result, demands), *sarif_places(options.project)),
        markdown=lambda: markdown(result),
    )


def _show(result: Result, cases: list[Case], report: Path) -> None:
    for title, items in sections_of(result).items():
        say(f"\n{title}:", Style.BOLD)
        for first, *rest in items[:_MAX_ITEMS]:
            say(f"  {first}", Style.RED if title == "Regressions" else 0)
            for line in rest:
                say(f"    {line}")
        if len(items) > _MAX_ITEMS:
            say(f"  ... and {len(items) - _MAX_ITEMS} more.")
    say()
    for warning in result.warnings:
        say(f"Warning: {warning}", Style.YELLOW)
    say(f"Result   {headline(result)}", Style.BOLD)
    if result.files:
        say(f"Seen     {coverage(result)}\nReport   {report}")
    for case in cases:
        if case.failure and case.name != "regressions":
            say(f"Failed   {case.target}: {case.failure}", Style.RED)
