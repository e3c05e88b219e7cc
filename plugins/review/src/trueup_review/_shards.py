"""A review in parts: one machine's share of the targets, what it saves, and the parts put together."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from attrs import evolve, frozen
from cattrs.preconf.json import make_converter

from trueup import Capture, Critique, Target, TrueupError
from trueup.internal import first_few
from trueup_reports.internal import Shard, read_shard, require_shards
from trueup_review._summary import Review
from trueup_runs.internal import Failure, Measurement, Observation

_VERSION = 1
_INDEX = "part.json"


def share_of(shard: Shard, targets: Sequence[Target]) -> tuple[Target, ...]:
    """A shard's targets. They are dealt in turn, so that no machine gets all of one slow route."""
    if shard.total > len(targets):
        raise TrueupError(f"There are {len(targets)} targets for {shard.total} shards. Use fewer shards.")
    return tuple(targets[shard.number - 1 :: shard.total])


@frozen(kw_only=True)
class _Seen:
    target: Target
    shot: Path | None
    scale: float = 1
    window_width: int | None = None
    critiques: tuple[Critique, ...] | None = None
    failure: str | None = None


@frozen(kw_only=True)
class _Part:
    version: int = _VERSION
    number: int
    total: int
    subject: str
    names: tuple[str, ...]
    """The names of all the shards' targets, in order."""
    seen: tuple[_Seen, ...]
    warnings: tuple[str, ...]


def save_shard(review: Review, shard: Shard, folder: Path) -> None:
    """Save a shard in a folder of its own, with its pictures, so that it can be carried to another machine."""
    own = folder / f"shard-{shard.number}-of-{shard.total}"
    own.mkdir(parents=True, exist_ok=True)

    def carried(file: Path) -> str:
        assert review.folder
        shutil.copyfile(file, own / (name := "-".join(file.relative_to(review.folder).parts)))
        return name

    seen = [_of_observation(observation) for observation in (review.whole or review.measurement).observations]
    for failure in review.measurement.failures:
        partial = (
            _of_observation(failure.observation)
            if failure.observation
            else _Seen(target=failure.target, shot=failure.shot)
        )
        seen.append(evolve(partial, failure=failure.reason))
    part = _Part(
        number=shard.number, total=shard.total, subject=review.subject, names=review.all_targets, seen=tuple(seen),
        warnings=review.warnings,
    )  # fmt: skip
    converter = make_converter()
    converter.register_unstructure_hook(Path, carried)
    (own / _INDEX).write_text(converter.dumps(part))


def _of_observation(observation: Observation) -> _Seen:
    capture = observation.capture
    return _Seen(
        target=capture.target, shot=capture.shot, scale=capture.scale, window_width=capture.window_width,
        critiques=observation.critiques,
    )  # fmt: skip


def merge_shards(folders: Sequence[Path], run_id: str, evidence: Path) -> Review:
    """Merge the shards into one review. All must be there, as a missing one would pass for a clean one."""
    files = sorted({file.resolve() for folder in folders for file in folder.rglob(_INDEX)})
    if not (parts := [read_shard(file, _Part, _VERSION) for file in files]):
        raise TrueupError(
            f"There is no shard in {first_few(list(map(str, folders)))}. `trueup review --shard` writes them."
        )
    first, numbers = parts[0], [part.number for part in parts]
    if any((part.total, part.names) != (first.total, first.names) for part in parts) or len(set(numbers)) < len(parts):
        raise TrueupError("These shards are not of one review. Give a folder with each of its shards once.")
    require_shards(numbers, first.total)
    order = {name: number for number, name in enumerate(first.names)}
    seen = sorted((seen for part in parts for seen in part.seen), key=lambda seen: order.get(seen.target.name, 0))
    observations = tuple(
        observation for other in seen if other.failure is None and (observation := _observation(other))
    )
    failures = tuple(
        Failure(other.target, other.failure, other.shot, _observation(other)) for other in seen if other.failure
    )
    warnings = tuple(dict.fromkeys(warning for part in parts for warning in part.warnings))
    return Review(
        run_id=run_id,
        subject=first.subject,
        measurement=Measurement(observations, failures),
        folder=evidence,
        warnings=warnings,
    )


def _observation(seen: _Seen) -> Observation | None:
    if seen.critiques is None or seen.shot is None:
        return None
    capture = Capture(target=seen.target, shot=seen.shot, scale=seen.scale, window_width=seen.window_width)
    return Observation(capture, seen.critiques)
