"""Which two revisions a report shows. Git's history decides, and the time of recording only where git cannot."""

from pathlib import Path

from trueup import TrueupError
from trueup.internal import ask_git
from trueup_journeys._checkout import checkout_of, commit_named
from trueup_journeys._store.index import Index


class Revisions:
    """The revisions at which a flow has evidence."""

    def __init__(self, index: Index, flow: str, folder: Path) -> None:
        self._index, self._flow, self._folder = index, flow, folder
        query = "SELECT revision, max(time) FROM records WHERE flow = ? GROUP BY 1 ORDER BY 2 DESC"
        self._times = dict(index.rows(query, flow))
        self.checkout = checkout_of(folder, index.store.folder.parent)
        self.is_by_time = False
        """Whether a choice was made without git."""

    def named(self, name: str) -> str:
        """The revision with these first digits, or with this name in git."""
        start = commit_named(self._folder, name) or name.lower()
        if len(fits := [key for key in self._times if key.startswith(start)]) != 1:
            some = ", ".join(fit[:12] for fit in (fits or list(self._times))[:10])
            raise TrueupError(f"'{name}' names {len(fits)} of the revisions that have evidence. Use one of: {some}.")
        return str(fits[0])

    def latest(self) -> str:
        """The revision that is checked out, or else its nearest ancestor with evidence."""
        if self.checkout and self.checkout.revision in self._times:
            return self.checkout.revision
        if self.checkout and (nearest := self._nearest(self._ancestry(self.checkout.head))):
            return nearest
        if len(self._times) > 1 and None in self._times.values():
            raise TrueupError("Not every revision has a time, so none is the latest. Pass --after, and --before.")
        self.is_by_time = len(self._times) > 1
        return str(next(iter(self._times)))

    def before(self, revision: str) -> str | None:
        """A revision's nearest ancestor with evidence. Uncommitted changes are no commit's ancestor."""
        ancestors = self._ancestry(self._base(revision))
        if nearest := next(
            (ancestor for ancestor in ancestors if ancestor in self._times and ancestor != revision), None
        ):
            return nearest
        for other, time in self._times.items():
            is_earlier = time and self._times[revision] and time < self._times[revision]
            if is_earlier and not (ancestors and self._descends(other, ancestors[0], revision)):
                self.is_by_time = True
                return str(other)
        return None

    def _nearest(self, commits: list[str]) -> str | None:
        if own := next((commit for commit in commits if commit in self._times), None):
            return own
        bases = {self._base(key): key for key in reversed(self._times)}
        return next((bases[commit] for commit in commits if commit in bases), None)

    def _descends(self, other: str, commit: str, revision: str) -> bool:
        """Whether `other` descends from the commit. Two sets of changes over one commit are ordered by time alone."""
        if (base := self._base(other)) == commit:
            return commit == revision
        return ask_git(self._folder, "merge-base", "--is-ancestor", commit, base) is not None

    def _ancestry(self, commit: str) -> list[str]:
        """A commit and its ancestors, newest first. Empty if git does not know it."""
        return (ask_git(self._folder, "rev-list", "--topo-order", commit, "--") or "").split()

    def _base(self, revision: str) -> str:
        """The revision's commit, or the commit that its uncommitted changes lie over."""
        name = self._index.value("SELECT id FROM records WHERE flow = ? AND revision = ? LIMIT 1", self._flow, revision)
        return str(self._index.store.record(name)["source"].get("uncommittedOver", revision))
