"""Finds the source files that a sheet of the page was made from."""

import base64
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path
from urllib.parse import unquote, urlsplit

from attrs import frozen

from trueup import Run, TextFile
from trueup.internal import source_files
from trueup_styles._css.model import Stretch
from trueup_styles._css.parsing import parse
from trueup_styles._markup.index import page_files
from trueup_styles._records import Origin

_LARGEST_SHEET = 8 << 20
_MAX_FILES, _MAX_GUESSES = 20_000, 4
_OUTPUT = {"dist", "build", "out"}
_NOT_STYLES = re.compile(
    r".*\.(a?png|jpe?g|gif|webp|avif|ico|svg|woff2?|[ot]tf|eot|mp[34]|webm|pdf|zip|map|json)", re.I
)
_MAP = re.compile(r"/\*# sourceMappingURL=(\S+?)\s*\*/\s*$")
_HEADER = re.compile(r"^/\* \[project\]/(.+?) \[|^\s*!\*\*\* css .*!([^!\n]+?) \*\*\*!", re.MULTILINE)
"""How Turbopack and webpack name each module of a chunk."""
_FINGERPRINT = re.compile(r"(\.(self|debug))?[.-]([\da-f]{7,}|[\w-]{8})(?=\.css$)")
"""What Rails, Django, Laravel and bundlers add to the name of an asset."""
_PREPROCESSED = (".scss", ".sass", ".less", ".styl")


@frozen
class Choice:
    """The sources of one sheet, in its order."""

    own: list[Stretch]
    imported: list[Stretch]
    """A bundler puts the rules of imported files in the importer's sheet, ahead of its own."""
    is_sure: bool


class Origins:
    def __init__(self, run: Run, page_url: str) -> None:
        self._run = run
        self._url = page_url
        self._root, self._folder = run.root.resolve(), run.folder.resolve()

    def choices(self, origin: Origin) -> list[Choice]:
        """The possible sources of a sheet, likeliest first."""
        if origin["path"]:
            return [self._choice([Path(origin["path"].partition("?")[0])])]
        if named := [file for name in self._names(origin) if (file := self._located(name, self._folder))]:
            return [self._choice(named)]
        if not origin["url"]:
            return [self._choice([file], is_sure=False) for file in self._holding(origin["text"])]
        address = urlsplit(origin["url"])
        if address.netloc != urlsplit(self._url).netloc:
            return []
        parts = Path(unquote(address.path)).parts[1:]
        if (plain := self._folder.joinpath(*parts)).is_file():
            return [self._choice([plain])]
        return [self._choice([file], is_sure=False) for file in self._same_named(parts)]

    def stretches(self, file: Path) -> list[Stretch]:
        """The parts of a file that hold styles. Empty if it is not one of the project's source files."""
        file = file.resolve()
        if not self._is_source(file) or not file.is_file():
            return []
        if file.stat().st_size > _LARGEST_SHEET:
            if file.suffix in (".css", *_PREPROCESSED):
                self._run.warn(
                    f"{file.name} is over {_LARGEST_SHEET >> 20} MiB, so its rules are not traced. Split it."
                )
            return []
        source = TextFile.read(file)
        return [Stretch(file, source, writer) for writer in self._run.writers(file, source.text) or ()]

    def _is_source(self, file: Path) -> bool:
        if not file.is_relative_to(self._root):
            return False
        return not any(self._is_output(folder) for folder in file.parents if self._root in folder.parents)

    def _is_output(self, folder: Path) -> bool:
        if folder == self._folder or folder in self._folder.parents:
            return False
        is_hidden = folder.name.startswith(".") and folder.name not in {".vitepress", ".vuepress", ".storybook"}
        is_built = folder.name in _OUTPUT and any(folder.with_name(name).is_dir() for name in ("src", "app"))
        is_built |= folder.as_posix().endswith(("/public/build", "/assets/builds", "/staticfiles"))
        return is_hidden or is_built or folder.name == "node_modules"

    def _choice(self, files: list[Path], *, is_sure: bool = True) -> Choice:
        sources = dict.fromkeys(source.resolve() for file in files for source in self._made_from(file))
        own = [stretch for file in sources for stretch in self.stretches(file)]
        seen = set(sources)
        return Choice(own, [other for stretch in own for other in self._imported(stretch, seen)], is_sure)

    def _imported(self, stretch: Stretch, seen: set[Path]) -> Iterator[Stretch]:
        may_import = stretch.writer.syntax == "css" and "@import" in stretch.writer.styles.lower()
        for address in parse(stretch).imports if may_import else ():
            path = re.sub(r"^[@~]/", "/src/", unquote(address.partition("?")[0]))
            file = (self._folder / path[1:] if path.startswith("/") else stretch.file.parent / path).resolve()
            if file not in seen:
                seen.add(file)
                for source in self._choice([file]).own:
                    yield from self._imported(source, seen)
                    yield source

    def _made_from(self, file: Path) -> list[Path]:
        """The sources that a file was compiled from, or else the file itself."""
        if file.suffix != ".css" or not file.is_file() or file.stat().st_size > _LARGEST_SHEET:
            return [file]
        text = TextFile.read(file).text
        if "/*! tailwindcss v" in text[:200] or "\n! tailwindcss v" in text[:4000]:
            return self._holding("@tailwind tailwindcss", other_than=file)[:1]
        stem = file.name.partition(".")[0]
        mapped = [found for name in _mapped(text, file.parent) if (found := self._located(name, file.parent))]
        beside = [found for suffix in _PREPROCESSED if (found := file.with_suffix(suffix)).is_file()]
        # A map lists the files that gave rules. The one that was compiled may only import them.
        mapped = [path for path in mapped if self._is_source(path)]
        entries = [
            found for path in mapped for suffix in _PREPROCESSED if (found := path.with_name(stem + suffix)).is_file()
        ]
        return beside[:1] or entries[:1] or mapped or [file]

    def _names(self, origin: Origin) -> list[str]:
        headers = [turbopack or webpack for turbopack, webpack in _HEADER.findall(origin["text"])]
        return headers or _mapped(origin["text"], None)

    def _located(self, name: str, beside: Path) -> Path | None:
        name = re.sub(r"^(webpack://[^/]*/|file://)", "", unquote(name))
        # A loader's output is named after its input, with more suffixes.
        for spelling in dict.fromkeys([name, re.sub(r"(\.(css|s[ac]ss|less))(\.module|\.css)+$", r"\1", name)]):
            for top in (beside, *(top for top in self._folder.parents if top.is_relative_to(self._root))):
                if (top / spelling).is_file():
                    return (top / spelling).resolve()
        # Turbopack's root may be above the project.
        tail = name.partition(f"{self._root.name}/")[2]
        return self._located(tail, self._root) if tail else None

    @cached_property
    def _files(self) -> list[Path]:
        designs = {file.resolve() for files in self._run.designs.values() for file in files}
        files = source_files(self._folder, self._is_output)
        found = islice((file for file in files if not _NOT_STYLES.fullmatch(file.name)), _MAX_FILES)
        return [file for file in found if self._run.project.resolve() / file.relative_to(self._folder) not in designs]

    def _same_named(self, parts: tuple[str, ...]) -> list[Path]:
        """The files named like a URL's path, for a server that has another root or adds a prefix."""

        def shared_tail(file: Path) -> int:
            return max(n for n in range(1, len(parts) + 1) if file.parts[-n:] == parts[-n:] or n == 1)

        stems = {
            spelling.removesuffix(".css") for name in parts[-1:] for spelling in (name, _FINGERPRINT.sub("", name, 1))
        }
        names = {*parts[-1:], *(stem + suffix for stem in stems for suffix in (".css", ".css.scss", *_PREPROCESSED))}
        found = [file for file in self._files if file.name in names]
        return sorted(found, key=lambda file: (-shared_tail(file), len(file.parts), file))[:_MAX_GUESSES]

    def _holding(self, text: str, other_than: Path | None = None) -> list[Path]:
        """The files whose styles have most of the words of that text, the page's own first."""
        words, own = _words(text), page_files(self._url)
        ranked = [
            (
                -len(words & vocabulary) / len(words),
                file.relative_to(self._folder).as_posix() not in own,
                len(vocabulary),
                file,
            )
            for file, vocabulary in (self._vocabularies if words else ())
            if file != other_than and 2 * len(words & vocabulary) >= len(words)
        ]
        return [entry[-1] for entry in sorted(ranked)[:_MAX_GUESSES]]

    @cached_property
    def _vocabularies(self) -> list[tuple[Path, set[str]]]:
        small = (file for file in self._files if file.is_file() and file.stat().st_size < _LARGEST_SHEET / 16)
        styled = ((file, self.stretches(file)) for file in small)
        return [(file, _words(" ".join(stretch.writer.styles for stretch in found))) for file, found in styled if found]


def _words(text: str) -> set[str]:
    return set(re.findall(r"[.#@]?[a-zA-Z][\w-]+", text))


def _mapped(text: str, folder: Path | None) -> list[str]:
    """The files that a source map names: one inside the text, or one in that folder."""
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        if link := _MAP.match(text, max(text.rfind("/*#"), 0)):
            is_inline = link[1].startswith("data:")
            if is_inline or folder:
                data = (
                    base64.b64decode(link[1].partition(",")[2])
                    if is_inline
                    else Path(folder or "", link[1]).read_bytes()
                )
                names = json.loads(data)["sources"]
                return [name for name in names if isinstance(name, str)]
    return []
