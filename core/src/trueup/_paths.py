"""The path gate: deny, then ambiguous, then allow, and otherwise deny."""

from functools import lru_cache

from pathspec import GitIgnoreSpec

from trueup import _config_file
from trueup._config import Config
from trueup._hookspecs import hookimpl
from trueup._values import Change, Verdict


@hookimpl
def trueup_gate(change: Change, config: Config) -> Verdict:
    return judge(change.path, config)


def judge(path: str, config: Config) -> Verdict:
    *folders, name = path.split("/")
    if name in _config_file.NAMES or "node_modules" in folders:
        return Verdict("deny", "the config and dependencies are never edited")
    if _spec(config.deny).match_file(path):
        return Verdict("deny", "it matches 'deny'")
    if _spec(config.ambiguous).match_file(path):
        return Verdict("escalate", "it matches 'ambiguous'")
    # `**/*.css` means the project's own. Only a glob that itself climbs out can allow a file outside.
    allow = config.allow
    if path.startswith("../"):
        allow = tuple(glob for glob in allow if glob.lstrip("!").startswith("../"))
    if _spec(allow).match_file(path):
        return Verdict("allow")
    return Verdict("deny", "it matches nothing in 'allow'")


@lru_cache(maxsize=32)
def _spec(globs: tuple[str, ...]) -> GitIgnoreSpec:
    # People write ./src/**, which git would match with nothing.
    return GitIgnoreSpec.from_lines(glob[1:] if glob.startswith("./") else glob for glob in globs)
