"""The formats that CI reads: JUnit, SARIF and Markdown."""

import hashlib
import json
import re
import shutil
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from importlib.metadata import version
from pathlib import Path
from posixpath import normpath
from typing import Any
from urllib.parse import quote
from xml.etree import ElementTree

from attrs import frozen

from trueup.internal import ConfigFile, folder_of, repository_of

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_WORST_FIRST = ("error", "warning", "note")
_SOURCE = re.compile(r"(?P<file>.+?)(:(?P<line>\d+)(:\d+)?)?")
_MAX_RESULTS = 5000  # GitHub keeps no more
_MAX_DESCRIPTION = 1024  # GitHub's limit
_MAX_MESSAGE = 600  # so that all results stay under GitHub's 10 MB, once compressed


@frozen
class Case:
    target: str
    name: str
    failure: str | None
    lines: tuple[str, ...] = ()
    is_uncompared: bool = False
    """Whether it fails for want of a score."""


def junit(title: str, cases: Sequence[Case]) -> str:
    def clean(text: str) -> str:
        return _NOT_IN_XML.sub("\ufffd", text)

    counts = {"tests": str(len(cases)), "failures": str(sum(bool(case.failure) for case in cases)), "errors": "0"}
    top = ElementTree.Element("testsuites", counts)
    suite = ElementTree.SubElement(top, "testsuite", {"name": clean(title), **counts})
    for case in cases:
        node = ElementTree.SubElement(suite, "testcase", classname=clean(case.target), name=case.name, time="0")
        if case.failure:
            ElementTree.SubElement(node, "failure", message=clean(case.failure)).text = clean("\n".join(case.lines))
        elif case.lines:
            ElementTree.SubElement(node, "system-out").text = clean("\n".join(case.lines))
    ElementTree.indent(top)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(top, encoding="unicode")}\n'


@frozen(kw_only=True)
class Alert:
    rule: str
    asks: str
    url: str | None = None
    level: str
    text: str
    source: str | None = None
    subject: tuple[str, ...]
    """What it is about, in terms that outlast a change of its line or of its value."""


def sarif(alerts: Iterable[Alert], inside: Path, anchor: str) -> str:
    """The alerts as SARIF. `inside` is the app's folder in its repository. A result with no line is put at `anchor`.

    GitHub rejects the whole file if one result has no location.
    """
    rules: dict[str, dict[str, Any]] = {}
    results = []
    seen: Counter[str] = Counter()
    fallback = _place(anchor, inside)
    assert fallback, anchor
    for alert in sorted(alerts, key=lambda alert: _WORST_FIRST.index(alert.level))[:_MAX_RESULTS]:
        asks = {"text": alert.asks[:_MAX_DESCRIPTION].strip() or alert.rule}
        texts = dict.fromkeys(("shortDescription", "fullDescription", "help"), asks)
        rules.setdefault(alert.rule, {"id": alert.rule, **texts} | ({"helpUri": alert.url} if alert.url else {}))
        uri, line = _place(alert.source, inside) or fallback
        region = {"startLine": line, "startColumn": 1, "endLine": line, "endColumn": 2}
        # Left to GitHub, it is a hash of the line, which all results of one rule at one place would share.
        seen[digest := hashlib.sha256(json.dumps([alert.rule, uri, *alert.subject]).encode()).hexdigest()[:16]] += 1
        results.append(
            {
                "ruleId": alert.rule,
                "level": alert.level,
                "message": {"text": _sarif_literal(alert.text[:_MAX_MESSAGE]) or alert.rule},
                "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
                "partialFingerprints": {"primaryLocationLineHash": f"{digest}:{seen[digest]}"},
            }
        )
    driver = {"name": "trueup", "version": version("trueup"), "rules": list(rules.values())}
    run = {"tool": {"driver": driver}, "results": results}
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def sarif_places(project_dir: str | None) -> tuple[Path, str]:
    """The app's folder in its repository, and a line for results with none. A URL's review uses the current folder."""
    project = folder_of(project_dir or ".")
    names = [*ConfigFile.NAMES, "package.json", "index.html", "README.md"]
    anchor = next((name for name in names if (project / name).is_file()), ConfigFile.NAMES[0])
    return project.relative_to(repository_of(project)), f"{anchor}:1"


def _place(source: str | None, inside: Path) -> tuple[str, int] | None:
    """A URI from the root of the repository, and a line. `None` for a source outside it."""
    if not source or "://" in source or not (found := _SOURCE.fullmatch(source)):
        return None
    path = normpath(inside / found["file"])
    return None if path.startswith(("/", "../")) else (quote(path, errors="replace"), int(found["line"] or 0) or 1)


def _sarif_literal(text: str) -> str:
    """Escape text for SARIF, where braces mark placeholders and brackets mark links."""
    return re.sub(r"([\[\]\\])", r"\\\1", text).replace("{", "{{").replace("}", "}}")


def markdown_literal(text: str) -> str:
    """Escape text so that it makes no markup, no link and no mention."""
    text = re.sub(r"([\\`*_\[\]<>|~&$!#])", r"\\\1", " ".join(text.split()))
    return re.sub(r"(@|://|\bwww\.|#(?=\d+\b))", lambda sign: f"{sign[0]}<!-- -->", text)


def write_reports(
    options: Namespace, *, html: Path, junit: Callable[[], str], sarif: Callable[[], str], markdown: Callable[[], str]
) -> None:
    """Write the reports that the command line asks for."""
    for file in filter(None, (options.html, options.junit, options.sarif, options.markdown)):
        file.parent.mkdir(parents=True, exist_ok=True)
    if options.html:
        shutil.copyfile(html, options.html)
    for file, text in {options.junit: junit, options.sarif: sarif, options.markdown: markdown}.items():
        if file:
            file.write_text(text(), "utf-8", errors="replace")
