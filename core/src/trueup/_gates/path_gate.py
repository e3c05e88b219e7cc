"""The path gate: deny, then ambiguous, then allow, and otherwise deny."""

from trueup._config.globs import climbs, matches_any
from trueup._config.model import Config
from trueup._config.reader import ConfigFile
from trueup._plugins.hookspecs import hookimpl
from trueup._plugins.values import Change, Verdict


@hookimpl
def trueup_gate(change: Change, config: Config) -> Verdict:
    return judge_path(change.path, config)


def judge_path(path: str, config: Config) -> Verdict:
    *folders, name = path.split("/")
    if name in ConfigFile.NAMES or "node_modules" in folders:
        return Verdict("deny", "the config and dependencies are never edited")
    if matches_any(config.deny, path):
        return Verdict("deny", "it matches 'deny'")
    if matches_any(config.ambiguous, path):
        return Verdict("escalate", "it matches 'ambiguous'")
    # `**/*.css` means the project's own. Only a glob that itself climbs out can allow a file outside.
    allow = config.allow
    if path.startswith("../"):
        allow = tuple(glob for glob in allow if climbs(glob) or glob.startswith("!"))
    if matches_any(allow, path):
        return Verdict("allow")
    return Verdict("deny", "it matches nothing in 'allow'")
