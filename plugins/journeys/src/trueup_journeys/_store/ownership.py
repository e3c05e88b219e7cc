"""Which project of the store a folder's evidence goes to, if nobody names one."""

from contextlib import suppress
from pathlib import Path

from trueup import TrueupError
from trueup.internal import ask_git
from trueup_journeys._formats.records import slug
from trueup_journeys._store.store import Store
from trueup_runs.internal import claimed_name


def store_of(root: Path, folder: Path) -> Store:
    usual = Store(root, slug(folder.name, "app"))
    return Store(root, claimed_name("journeys", usual.project, folder, lambda: _is_foreign(usual, folder)))


def _is_foreign(store: Store, folder: Path) -> bool:
    """Whether the store has records, but none of a commit that this repository has had. A shallow clone cannot tell."""
    if not store.records.is_dir() or ask_git(folder, "rev-parse", "--is-shallow-repository") != "false":
        return False
    history = {commit[:40] for commit in (ask_git(folder, "rev-list", "--all", "--reflog") or "").split()}
    has_records = False
    for name in store.record_ids():
        with suppress(TrueupError):
            record, has_records = store.record(name), True
            if record["source"].get("uncommittedOver", record["revision"]) in history:
                return False
    return has_records
