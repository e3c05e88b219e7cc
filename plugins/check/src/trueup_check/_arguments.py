"""The arguments of `trueup check`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from trueup import Call
from trueup.internal import command

_PARTS = Path("trueup-parts")


def _add(sub: ArgumentParser) -> None:
    add = sub.add_argument
    add("--base", metavar="REF", help="compare with the merge base of this branch or commit (default: HEAD)")
    add("--fail-on-change", action="store_true", help="also exit 1 if anything looks different")
    add("--styles-only", action="store_true", help="also exit 1 on a change of logic")
    add("--accept", metavar="REASON", help="add the regressions that are found to trueup-accepted.yaml, as known")
    for kind in ("html", "junit", "sarif", "markdown"):
        add(f"--{kind}", type=Path, metavar="FILE", help=f"write the {kind} report here")
    add("--shard", metavar="N/M", help="compare only the Nth of M shares of the pages")
    add("--merge", action="store_true", help="put the shards together, and compare nothing")
    add("--parts", type=Path, default=_PARTS, metavar="FOLDER", help=f"for the shards (default: {_PARTS})")
    add(
        "--hook", action="store_true", help="answer the Stop hook of a coding agent, as `install-hooks --check` sets up"
    )


async def _check(call: Call, options: Namespace) -> int:
    """show what your edits did, on every page, at every width and in every state"""
    from trueup_check._command import run

    return await run(call, options)


COMMAND = command("check", _check, _add, json=True, project=True, is_warm=lambda options: not options.hook)
