"""`trueup implement` and `trueup undo`."""

from argparse import ArgumentParser, Namespace
from typing import Any

from trueup import Call, TrueupError
from trueup.internal import Exit, Style, command, print_error, print_json, say, switch, use
from trueup_implement._diff import lines_of
from trueup_reports.internal import as_typed, sentence


def _add_implement(sub: ArgumentParser) -> None:
    sub.add_argument("--design", action="append", metavar="FILE", help="for targets with no design_ref; repeatable")
    sub.add_argument("--route", action="append", help="work on this route only")
    sub.add_argument("--task", default="Match the design.", help="what to achieve, for workers that read")
    sub.add_argument(
        "--worker", help="who edits, or a chain such as builtin,claude (default: TRUEUP_WORKER, or builtin)"
    )
    sub.add_argument("--max-iters", type=int, default=4, metavar="N", help="the most rounds for each worker")
    sub.add_argument("--threshold", type=float, default=90, metavar="SCORE", help="exit 1 below this (default: 90)")
    sub.add_argument("--no-apply", action="store_true", help="show the diff and change nothing")


def _add_undo(sub: ArgumentParser) -> None:
    sub.add_argument("--run", metavar="ID", help="default: the last run that was applied and not undone")


async def _implement(call: Call, options: Namespace) -> int:
    """make the app match its design"""
    if len(options.route or ()) > 1:
        raise TrueupError("implement takes one --route. Leave it out to work on all the config's targets.")
    arguments = {
        "project_dir": options.project,
        "task": options.task,
        "design_refs": [await as_typed(path) for path in options.design or []],
        "target_route": options.route and options.route[0],
        "max_iters": options.max_iters,
        "apply": not options.no_apply,
        "match_threshold": options.threshold,
        "worker": options.worker,
    }
    result = await use(call, "ui_implement", arguments)
    if result["status"] == "blocked":
        print_json(result) if options.json else print_error(result["blocked_reason"])
        return Exit.FAILED
    (print_json if options.json else _show_run)(result)
    score = result["match_score"]
    reached = bool(result["diff"]) if score is None else score >= options.threshold
    return (
        Exit.OK
        if switch("DRY_RUN") or (reached and result["status"] == "ok" and not result["failed"])
        else Exit.FELL_SHORT
    )


async def _undo(call: Call, options: Namespace) -> int:
    """take an applied run back"""
    result = await use(call, "ui_undo", {"project_dir": options.project, "run_id": options.run})
    (print_json if options.json else _show_undo)(result)
    return Exit.OK if result["files_changed"] else Exit.FELL_SHORT


def _show_run(result: dict[str, Any]) -> None:
    say()
    for line in lines_of(result["diff"]):
        say(
            line.text,
            {"file": Style.BOLD, "added": Style.GREEN, "removed": Style.RED, "place": Style.CYAN}.get(line.kind, 0),
        )
    if result["diff"]:
        say()
    if result["match_gaps"]:
        say("Still different:", Style.BOLD)
        say("".join(f"  {line}\n" for line in result["match_gaps"].splitlines()))
    if result["for_person"]:
        say("For you to settle:", Style.BOLD)
        theirs = (
            sentence(*(entry[key] for key in ("element", "property", "is", "want"))) for entry in result["for_person"]
        )
        say("".join(f"  {words}\n" for words in theirs))
    if result["text_changes"]:
        say("Text that changed:", Style.BOLD)
        say(
            "".join(
                f'  {change["source"]}: "{change["was"]}" to "{change["now"]}"\n' for change in result["text_changes"]
            )
        )
    for warning in result["warnings"]:
        say(f"Warning: {warning}", Style.YELLOW)
    before, after = result["score_before"], result["match_score"]
    score = f"{before} before, {after} after" if result["diff"] else after
    say(f"Score    {'not measured' if after is None else score}", Style.BOLD)
    if result["compared"] is not None:
        say(f"Compared {result['compared']:.0%} of the design")
    if result["nothing_left"]:
        say("Left     nothing for a worker to do")
    if result["applied_files"]:
        say(f"Changed  {', '.join(result['applied_files'])}")
    else:
        say(f"Patch    {result['patch']} (not applied)" if result["patch"] else "Changed  nothing")
    if result["escalations"]:
        say(f"Reverted, for you to decide: {', '.join(escalation['source'] for escalation in result['escalated'])}")
    if result["report"]:
        say(f"Report   {result['report']}")


def _show_undo(result: dict[str, Any]) -> None:
    for warning in result["warnings"]:
        say(f"Warning: {warning}", Style.YELLOW)
    if result["files_changed"]:
        say(f"Undid    {result['run_id']}", Style.BOLD)
    say(f"Changed  {', '.join(result['files_changed']) or 'nothing'}")
    if result["undo_id"]:
        say(f"Reverse  trueup undo --run {result['undo_id']}")


COMMANDS = [
    command("implement", _implement, _add_implement, json=True, project=True),
    command("undo", _undo, _add_undo, json=True, project=True),
]
