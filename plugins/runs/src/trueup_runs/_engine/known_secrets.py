"""The secrets that are known before anything starts, and which a dev server, a build or a check may print."""

import base64
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import attrs

from trueup import Config
from trueup.internal import Secrets, repository_of

_SECRET_NAME = re.compile(r"token|secret|passw|(^|_)pass$|credential|(api|private|access|[_-]).?key$", re.IGNORECASE)
_ASSIGNMENT = re.compile(r"""([\w-]+)[ \t]*=[ \t]*(?:"([^"]*)"|'([^']*)'|([^\s;]*))""")
_URL_PASSWORD = re.compile(r"://[^\s/:@]*:([^\s/@]+)@")


def known_secrets(project: Path, config: Config) -> Secrets:
    secrets = Secrets()
    for step in (*config.login.steps, *(step for target in config.targets for step in target.pre_steps)):
        secrets.add_variables(step.value)
    for step in config.login.steps:
        if step.action == "fill" and "${" not in step.value:
            secrets.add_printable(step.value)
    for name, value in (pair for target in config.targets for pair in target.local_storage.items()):
        secrets.add_variables(value)
        secrets.add_stored(name, value)
    if (address := urlsplit(config.serve.url)).password:
        secrets.add_printable(base64.b64encode(unquote(f"{address.username}:{address.password}").encode()).decode())
    for name, value in _settings(project, config):
        if _SECRET_NAME.search(name) and not value.startswith(("$", "/")):
            secrets.add_printable(value)
        for password in _URL_PASSWORD.findall(value):
            secrets.add_printable(password)
            secrets.add_printable(unquote(password))
    return secrets


def _settings(project: Path, config: Config) -> Iterator[tuple[str, str]]:
    """Name-value pairs from the environment, the config's commands and plugin keys, and the `.env` files."""
    texts = [config.serve.cmd, config.serve.reload_cmd or "", *_texts_in([*getattr(config, "sections", {}).values()])]
    for file in {file for folder in (project, repository_of(project)) for file in folder.glob(".env*")}:
        with suppress(OSError):
            texts += [file.read_text(errors="replace")] if file.is_file() else []
    yield from (*os.environ.items(), ("url", config.serve.url))
    yield from ((name, "".join(value)) for text in texts for name, *value in _ASSIGNMENT.findall(text))


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | tuple):
        for inner in value:
            yield from _texts_in(inner)
    elif attrs.has(type(value)):
        yield from _texts_in(attrs.astuple(value))
