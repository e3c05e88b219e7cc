"""`trueup gauge`. Every command loads this module, so the rest is imported on use."""

import json
import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from anyio.to_thread import run_sync

from trueup import Call, Command, TrueupError


def _arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--no-open", action="store_true", help="print the page's link, and open no browser")
    parser.set_defaults(act=_open)
    actions = parser.add_subparsers(metavar="ACTION")
    cards = actions.add_parser("cards", help="print a project's open cards as Markdown")
    cards.add_argument("--all", action="store_true", help="include those that are closed")
    cards.add_argument("--json", action="store_true", help="print them as JSON")
    cards.set_defaults(act=_print_cards)
    generate = actions.add_parser("generate", help="make one baseline, to rank on the page")
    generate.add_argument("--worker", default="builtin", help="a coding agent (default: builtin, which needs none)")
    generate.add_argument("--model", default="", help="for the agent")
    generate.set_defaults(act=_generate)
    for argument_parser in (cards, generate):
        argument_parser.add_argument("project", nargs="?", default=".", help="its folder (default: this one)")
    actions.add_parser("prompt", help="print the learned prompt").set_defaults(act=_print_prompt)
    actions.add_parser("tokens", help="print what the liked baselines share, as tokens").set_defaults(act=_print_tokens)


async def _open(call: Call, options: Namespace) -> int:
    from trueup_gauge._data.preferences import remember
    from trueup_gauge._data.store import stored

    try:
        from trueup_canvas.internal import show
    except ImportError:
        raise TrueupError("The gauge's page is served by the canvas. Install trueup-canvas.") from None
    if Path.cwd() != Path.home():
        await stored(remember, "choices", folder=str(Path.cwd()))
    print(await run_sync(partial(show, "gauge", opens=not options.no_open), abandon_on_cancel=True))
    return 0


async def _print_cards(call: Call, options: Namespace) -> int:
    from trueup_gauge._data.cards import listed, markdown
    from trueup_gauge._data.store import stored
    from trueup_gauge._data.validation import folder_of

    cards = await stored(listed, folder_of(options.project), open_only=not options.all)
    print(json.dumps({"cards": cards}, indent=2) if options.json else markdown(cards).rstrip())
    return 0


async def _generate(call: Call, options: Namespace) -> int:
    from trueup_gauge._data.validation import folder_of
    from trueup_gauge._generate.generation import Generation

    generation = await Generation.begin(call, str(folder_of(options.project)), options.worker, options.model)
    ended = await generation.run()
    if ended["state"] != "done":
        raise TrueupError(ended["message"])
    print(ended["baseline"])
    print(f"{ended['message']} Run `trueup gauge` to rank it.", file=sys.stderr)
    return 0


async def _print_prompt(call: Call, options: Namespace) -> int:
    if prompt := (await call.use("ui_gauge_rubric", {}))["baseline_prompt"]:
        print(prompt)
    else:
        print("Nothing is learned yet. Run `trueup gauge`, and rank some baselines.", file=sys.stderr)
    return 0


async def _print_tokens(call: Call, options: Namespace) -> int:
    from trueup_gauge._measure.tokens import document

    print(json.dumps(await document(call), indent=2))
    return 0


async def _run(call: Call, options: Namespace) -> int:
    code: int = await options.act(call, options)
    return code


COMMAND = Command(name="gauge", help="rank baselines, and see what was learned", run=_run, arguments=_arguments)
