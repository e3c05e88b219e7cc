"""`trueup review`, `trueup merge` and `trueup approve`."""

import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path

from trueup import Call, TrueupError
from trueup.internal import Exit, Style, command, folder_of, print_json, say, switch
from trueup_reports.internal import ACCEPTED_FILE, Case, Shard, as_typed, junit, sarif, sarif_places, write_reports
from trueup_review._accepted import without_accepted
from trueup_review._approve import approve
from trueup_review._ci import Thresholds, alerts_of, cases_of, headline_of, markdown
from trueup_review._reply import record_of
from trueup_review._run import Request, record, review
from trueup_review._shards import merge_shards, save_shard
from trueup_review._summary import IMPACTS, Review
from trueup_runs.internal import new_run_id, reviews_folder

_ADDRESS = re.compile(r"https?://|(localhost|[\w.-]+:\d+|\[::1\](:\d+)?|[\w-]+(\.[\w-]+)+)(/|$)", re.IGNORECASE)
_MAX_LINES = 12
_PARTS = Path("trueup-parts")


def _add_review(sub: ArgumentParser) -> None:
    sub.add_argument("project", nargs="?", help="the app's folder (default: this one), or the URL of a running app")
    _add_choices(sub)
    sub.add_argument("--design", action="append", metavar="FILE", help="for targets with no design_ref; repeatable")
    sub.add_argument("--no-a11y", action="store_true", help="do not check accessibility")
    sub.add_argument("--worker", help="a coding agent to add a written critique, or none (default: TRUEUP_WORKER)")
    sub.add_argument("--browser", type=str.lower, choices=("chromium", "firefox", "webkit"))
    sub.add_argument("--accept", metavar="REASON", help=f"add all that is found to {ACCEPTED_FILE}, as known")
    sub.add_argument("--shard", metavar="N/M", help="review only the Nth of M shares of the targets")
    sub.add_argument("--parts", type=Path, default=_PARTS, metavar="FOLDER", help=f"for a shard (default: {_PARTS})")
    _add_outcome(sub)


def _add_merge(sub: ArgumentParser) -> None:
    sub.add_argument("parts", nargs="*", type=Path, default=[_PARTS], help=f"the shards' folders (default: {_PARTS})")
    sub.add_argument("--project", default=".", help="the app's folder (default: this one)")
    sub.add_argument("--no-a11y", action="store_true", help="the shards did not check accessibility")
    _add_outcome(sub)


def _add_outcome(sub: ArgumentParser) -> None:
    sub.add_argument("--fail-under", type=_score, metavar="SCORE", help="exit 1 if a target scores less")
    sub.add_argument(
        "--fail-on", type=str.lower, choices=IMPACTS, help="exit 1 on a problem of this impact, or a higher one"
    )
    for kind in ("html", "junit", "sarif", "markdown"):
        sub.add_argument(f"--{kind}", type=Path, metavar="FILE", help=f"write the {kind} report here")


def _add_choices(parser: ArgumentParser) -> None:
    parser.add_argument("--url", help="use the app that is already running here, with the folder's config")
    parser.add_argument("--route", action="append", help="this route only; repeatable")


def _score(text: str) -> float:
    if not re.fullmatch(r"100|\d\d?(\.\d+)?", text.strip()):
        raise ArgumentTypeError(f"give a score from 0 to 100, not '{text}'")
    return float(text)


async def _review(call: Call, options: Namespace) -> int:
    """show what is wrong with the app, and change nothing"""
    is_address = options.project and _ADDRESS.match(options.project) and not Path(options.project).exists()
    request = Request(
        project_dir=None if is_address else options.project or ".",
        url=options.project if is_address else options.url,
        route=options.route,
        designs=tuple([await as_typed(path) for path in options.design or []]),
        a11y=not options.no_a11y,
        worker=options.worker,
        browser=options.browser,
        shard=Shard.parse(options.shard) if options.shard else None,
        accept=options.accept and options.accept.strip(),
    )
    if options.accept is not None and (is_address or not request.accept):
        raise TrueupError('--accept needs a reason, and the app\'s folder: trueup review . --url URL --accept "why"')
    with redirect_stdout(sys.stderr):
        done = await review(call, request, new_run_id())
    if request.shard and done.folder:
        save_shard(done, request.shard, options.parts)
    return _conclude(done, options, request.project_dir)


async def _merge(call: Call, options: Namespace) -> int:
    """put the shards of a review together, into one report and one verdict"""
    evidence = reviews_folder() / (run_id := new_run_id())
    done = without_accepted(merge_shards(options.parts, run_id, evidence), folder_of(options.project))
    evidence.mkdir()
    record(done)
    return _conclude(done, options, options.project)


def _conclude(done: Review, options: Namespace, project_dir: str | None) -> int:
    cases = cases_of(done, Thresholds(score=options.fail_under, impact=options.fail_on, a11y=not options.no_a11y))
    if options.json:
        print_json(record_of(done))
        with redirect_stdout(sys.stderr):
            _show_failures([f"{case.target}: {case.failure}" for case in cases if case.failure])
    else:
        _show(done, cases, options.html)
    if done.report:
        _write_files(done, done.report, cases, options, project_dir)
    return Exit.FELL_SHORT if any(case.failure for case in cases) else Exit.OK


def _write_files(done: Review, report: Path, cases: list[Case], options: Namespace, project_dir: str | None) -> None:
    write_reports(
        options,
        html=report,
        junit=lambda: junit(f"trueup review of {done.subject}", cases),
        sarif=lambda: sarif(alerts_of(done, cases), *sarif_places(project_dir)),
        markdown=lambda: markdown(done, cases),
    )


def _show(done: Review, cases: list[Case], copy: Path | None) -> None:
    sections = done.sections | ({f"The critique of {done.opinion[0]}": [done.opinion[1]]} if done.opinion else {})
    for title, lines in sections.items():
        rest = [f"... and {len(lines) - _MAX_LINES} more."] * (len(lines) > _MAX_LINES)
        _show_section(title, [*lines[:_MAX_LINES], *rest])
    reasons = done.measurement.reasons
    _show_end(
        warnings=[warning for warning in done.warnings if warning not in reasons],
        facts={
            "Result": done.report and headline_of(done, cases),
            "Score": done.measurement.score,
            "Report": copy or done.report,
        },
        failures=[f"{case.target}: {case.failure}" for case in cases if case.failure and case.name != "capture"],
    )


async def _approve(call: Call, options: Namespace) -> int:
    """keep today's captures as the design"""
    if switch("DRY_RUN"):
        raise TrueupError("TRUEUP_DRY_RUN or AGY_UI_DRY_RUN is set, so nothing is approved. Unset it.")
    with redirect_stdout(sys.stderr):
        result = await approve(call, folder_of(options.project), options.route, options.url)
    if options.json:
        print_json(result)
    else:
        if result["approved"]:
            _show_section("Approved", list(result["approved"].values()))
        next_step = "Commit these. `trueup review --fail-under 100` then catches drift." if result["approved"] else None
        _show_end(result["warnings"], {"Next": next_step}, [failure["reason"] for failure in result["failed"]])
    return Exit.FELL_SHORT if result["failed"] else Exit.OK


def _show_section(title: str, lines: Sequence[str]) -> None:
    say(f"\n{title}:", Style.BOLD)
    for line in lines:
        say("  " + line.replace("\n", "\n  "))


def _show_end(warnings: Sequence[str], facts: dict[str, object], failures: Sequence[str]) -> None:
    say()
    for warning in warnings:
        say(f"Warning: {warning}", Style.YELLOW)
    for name, value in facts.items():
        if value is not None:
            say(f"{name:8} {value}", Style.BOLD if name == "Result" else 0)
    _show_failures(failures)


def _show_failures(failures: Sequence[str]) -> None:
    for failure in failures:
        say(f"Failed   {failure}", Style.RED)


COMMANDS = [
    command("review", _review, _add_review, json=True, is_warm=lambda options: True),
    command("merge", _merge, _add_merge, json=True),
    command("approve", _approve, _add_choices, json=True, project=True),
]
