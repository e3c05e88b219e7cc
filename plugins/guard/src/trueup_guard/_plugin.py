"""The hooks. Pictures, fonts and stylesheets are settled here, so that they load no parser."""

from attrs import frozen

from trueup import Change, Config, Run, Verdict, hookimpl
from trueup.internal import ChangeInRun, Hunks
from trueup_guard._allowlists.web import ASSET, STYLESHEET


@frozen
class Settings:
    allow_text_changes: bool = False


@hookimpl
def trueup_config() -> dict[str, type]:
    return {"guard": Settings}


@hookimpl
def trueup_gate(change: Change, config: Config) -> Verdict | None:
    if change.before == change.after or config.is_unguarded(change.path) or _is_binary(change):
        return None
    from trueup_guard._project import Project

    project = Project(change.path, change.run if isinstance(change, ChangeInRun) else None)
    if STYLESHEET.search(change.path.lower()):
        from trueup_guard._stylesheets import judge_stylesheet

        return judge_stylesheet(change, project.usage)
    from trueup_guard._judge import judge

    return judge(change, project, guards_text=not config.section(Settings).allow_text_changes)


@hookimpl
def trueup_internal_guards_logic() -> bool:
    return True


@hookimpl
def trueup_internal_text_changes(change: Change, run: Run) -> list[tuple[int, str, str]] | None:
    if _is_binary(change) or STYLESHEET.search(change.path.lower()):
        return None
    from trueup_guard._judge import reworded
    from trueup_guard._project import Project

    return [
        (text_change.line, text_change.was, text_change.now)
        for text_change in reworded(change, Project(change.path, run))
    ]


@hookimpl
def trueup_internal_hunks(path: str, before: str, after: str) -> Hunks | None:
    if STYLESHEET.search(path.lower()):
        from trueup_guard._splitting.stylesheet_hunks import stylesheet_hunks

        return None if path.lower().endswith((".sass", ".styl")) else stylesheet_hunks(before, after)
    from trueup_guard._splitting.markup_hunks import markup_hunks

    return markup_hunks(before, after)


@hookimpl
def trueup_internal_rules(config: Config) -> list[str]:
    numbers = "" if config.section(Settings).allow_text_changes else " Keep the app's numbers, such as prices."
    return [
        "You may change styles, classes, plain wrappers, the order of elements, words, the project's own pictures, "
        "inline SVG, and links to stylesheets and fonts.",
        "Keep every link, button, field, form and script, also those that the design lacks, and add none. Keep their "
        "href, type and name, all ids and data-* attributes, handlers, conditions, and the classes that scripts use."
        + numbers,
        "Keep roles, labels, the tags in <head>, legal notices, translated texts, and whatever a condition hides.",
    ]


def _is_binary(change: Change) -> bool:
    return bool(ASSET.search(change.path)) and not change.path.lower().endswith(".svg")
