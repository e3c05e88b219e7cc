"""The file of findings that a team knows of and has accepted. It is kept in the repository."""

import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import yaml

from trueup import TextFile, TrueupError
from trueup.internal import LineError, parse_yaml, write_atomically

ACCEPTED_FILE = "trueup-accepted.yaml"
_VERSION = 1
_HEAD = f"""# Known findings. Only others fail a review or a check. Delete an entry to have it count again.
version: {_VERSION}
accepted:
"""
_UNSTABLE = re.compile(r""" ".*?"(?= |,|$)|(?<=\w):\d+\b""")
"""What a key leaves out: an element's words change with the data, and its line with every edit above it."""
_HASHES = (
    r"(\._[\w-]+?)_[a-z\d]{5}_\d+(?![\w-])",  # Vite
    r"([.-]module)__[\w-]{6}(?=__)",  # Turbopack
    r"(\.[^\W_][\w-]*?_[\w-]+?)__(?![a-z]{5})[\w-]{5}(?![\w-])",  # webpack. A word in that place is BEM's.
    r"(\.(?:svelte|astro|css|jsx))-(?=[a-z]*\d)[a-z\d]{5,16}(?!\w)",
)
"""Class names that a build generates. Each pattern captures the part that stays when the file is edited."""


class AcceptedKey(NamedTuple):
    target: str
    rule: str
    element: str
    values: str


class AcceptedEntry(NamedTuple):
    key: AcceptedKey
    many: int
    reason: str
    fingerprints: list[str]
    """One for each finding that the entry was made for, to tell those from later ones with the same key."""


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split())


def accepted_key(target: str, rule: str, element: str, values: str) -> AcceptedKey:
    """A normalised key. A typed or pasted entry may differ in spaces, or in its rule's capital or full stop."""
    for pattern in _HASHES:
        element = re.sub(pattern, r"\1", element)
    key = AcceptedKey(*map(_plain, (target, rule, element, values)))
    return key if key.rule.startswith("--") else key._replace(rule=key.rule.lower().removesuffix("."))


def stable(text: str) -> str:
    return _UNSTABLE.sub("", text)


def read_accepted(project: Path) -> list[tuple[AcceptedKey, int, str]]:
    """Each entry, with how many it stands for, and its reason."""
    return [(entry.key, entry.many, entry.reason) for entry in accepted_entries(project)]


def accepted_entries(project: Path) -> list[AcceptedEntry]:
    if not (file := project / ACCEPTED_FILE).is_file():
        return []
    try:
        content = parse_yaml(TextFile.read(file).text)
        if int(content.get("version", _VERSION)) > _VERSION:
            raise TrueupError(f"{file} was written by a later trueup. Upgrade, and try again.")
        entries = content.get("accepted") or []
        if lacking := [entry["rule"] for entry in entries if not str(entry.get("reason") or "").strip()]:
            raise TrueupError(f"In {file}, the entry for '{lacking[0]}' has no reason. Give it one, or delete it.")
        return [
            AcceptedEntry(
                accepted_key(
                    str(entry["target"]),
                    str(entry["rule"]),
                    *(str(entry.get(name) or "") for name in AcceptedKey._fields[2:]),
                ),
                int(entry.get("count", 1)),
                str(entry["reason"]),
                str(entry.get("fingerprints") or "").split(),
            )
            for entry in entries
        ]
    except LineError as error:
        raise TrueupError(f"{file} is not valid YAML. Fix line {error.line}: {error}") from None
    except (AttributeError, KeyError, TypeError, ValueError):
        raise TrueupError(
            f"{file} needs a list under 'accepted', with a target, a rule and a reason in each entry."
        ) from None


def add_accepted(
    project: Path,
    counts: Mapping[AcceptedKey, int],
    reason: str,
    fingerprints: Mapping[AcceptedKey, list[str]] | None = None,
) -> None:
    """Append entries to the file. What it already has stays as it was typed."""
    entries = [
        {name: value for name, value in key._asdict().items() if value}
        | ({"count": count} if count > 1 else {})
        | {"reason": reason}
        | ({"fingerprints": " ".join(fingerprints[key])} if fingerprints else {})
        for key, count in counts.items()
    ]
    if not entries:
        return
    file = project / ACCEPTED_FILE
    old = TextFile.read(file) if file.is_file() else TextFile("")
    text = re.sub(r"(?m)^accepted:\s*\[\]\s*\Z", "accepted:", old.text if old.text.strip() else _HEAD).rstrip()
    indent = found[1] if (found := re.search(r"(?m)^( *)- ", text)) else "  "
    lines = yaml.safe_dump(entries, sort_keys=False, allow_unicode=True, width=1000).splitlines()
    text = ("\r\n" if "\r\n" in text else "\n").join([text, *(indent + line for line in lines), ""])
    try:
        is_appended = parse_yaml(text)["accepted"][-len(entries) :] == parse_yaml("\n".join(lines))
    except (LineError, KeyError, TypeError):
        is_appended = False
    if not is_appended:
        raise TrueupError(f"Nothing was accepted: {file} has to end with its 'accepted' list, one entry under another.")
    write_atomically(file, old.encode(text))
