"""One evaluation, from the agent's scores to the cards on the canvas."""

from collections.abc import Mapping

from trueup import Call, TrueupError
from trueup.internal import leaves
from trueup_gauge._data import evaluations, pictures
from trueup_gauge._data.store import Json, stored
from trueup_gauge._data.validation import clean, folder_of
from trueup_gauge._on_canvas import show_cards


async def score(
    call: Call,
    project_dir: str,
    target: str,
    scores: Mapping[str, float],
    notes: str | Mapping[str, str] | None,
    address: str | None,
) -> Json:
    """Record an agent's scores. `address` is a route or URL to capture; if that fails, the scores are still kept."""
    project = folder_of(project_dir)
    subject = {"project": str(project).encode(errors="replace").decode()}
    subject["target"] = clean(target, "target", 300, required=True)
    notes = await stored(evaluations.checked_notes, scores, notes)
    evidence, warnings = Json(), list[str]()
    if address is not None:
        if not address.startswith(("/", "http://", "https://")):
            raise TrueupError(f"'{address[:100]}' does not say what to capture. Give 'route', such as /cart or a URL.")
        from trueup_gauge._measure.evidence import gather

        try:
            evidence, warnings = await gather(call, project, address)
        except* TrueupError as errors:
            warnings = [f"The scores are kept, but nothing was captured or measured. {next(leaves(errors))}"]
    try:
        result = await stored(evaluations.record, subject, scores, notes, evidence)
    except TrueupError:
        pictures.discard(evidence.get("picture"))
        raise
    picture = str(pictures.path_of(evidence["picture"])) if evidence else None
    return result | {"picture": picture, "warnings": [*warnings, *await show_cards(call)]}
