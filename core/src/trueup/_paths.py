"""The path gate: deny, then ambiguous, then allow, and otherwise deny."""

from trueup import _config_file, _globs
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
    if _globs.matches(config.deny, path):
        return Verdict("deny", "it matches 'deny'")
    if _globs.matches(config.ambiguous, path):
        return Verdict("escalate", "it matches 'ambiguous'")
    # `**/*.css` means the project's own. Only a glob that itself climbs out can allow a file outside.
    allow = config.allow
    if path.startswith("../"):
        allow = tuple(glob for glob in allow if _globs.climbs(glob) or glob.startswith("!"))
    if _globs.matches(allow, path):
        return Verdict("allow")
    return Verdict("deny", "it matches nothing in 'allow'")
