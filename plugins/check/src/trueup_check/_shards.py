"""A check in parts: what one machine saves, and the parts put together."""

import shutil
from pathlib import Path

from attrs import evolve, frozen
from cattrs.preconf.json import make_converter

from trueup import TrueupError
from trueup_check._results import Result
from trueup_reports.internal import Shard, read_shard, require_shards

_VERSION = 1
_INDEX = "check.json"


@frozen(kw_only=True)
class _Part:
    version: int = _VERSION
    number: int
    total: int
    result: Result


def save_shard(result: Result, shard: Shard, folder: Path) -> None:
    (own := folder / f"check-{shard.number}-of-{shard.total}").mkdir(parents=True, exist_ok=True)
    converter = make_converter()
    converter.register_unstructure_hook(Path, lambda file: Path(shutil.copy(file, own)).name)
    (own / _INDEX).write_text(converter.dumps(_Part(number=shard.number, total=shard.total, result=result)))


def merge_shards(folder: Path) -> Result:
    """Merges the shards' results. All must be there, or a missing one would pass for a clean one."""
    found = (read_shard(file, _Part, _VERSION) for file in folder.rglob(_INDEX))
    if not (parts := sorted(found, key=lambda part: part.number)):
        raise TrueupError(f"There is no shard in {folder}. `trueup check --shard` writes them.")
    first, numbers = parts[0], [part.number for part in parts]
    is_one = len({(part.total, part.result.base, part.result.files) for part in parts}) == 1
    if not is_one or len(set(numbers)) < len(parts):
        raise TrueupError("These shards are not of one check. Give a folder with each of its shards once.")
    require_shards(numbers, first.total)
    results = [part.result for part in parts]
    pages = {page.page: page for result in results for page in result.pages}
    return evolve(
        first.result,
        pages=tuple(sorted(pages.values(), key=lambda page: (page.page.count("/"), page.page))),
        not_checked=tuple(dict.fromkeys(note for result in results for note in result.not_checked)),
        warnings=tuple(dict.fromkeys(warning for result in results for warning in result.warnings)),
    )
