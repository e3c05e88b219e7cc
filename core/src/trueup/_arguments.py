"""What several tools take."""

from typing import Annotated

from trueup._errors import TrueupError
from trueup._jobs import Jobs
from trueup._tools import Call

ProjectDir = Annotated[str, "The app's folder, where its trueup.yaml or .agy-ui-scope is."]
DesignRefs = Annotated[list[str] | None, "Design files, for the targets that have no design_ref."]
TargetRoute = Annotated[str | None, "Work on this route only."]
Apply = Annotated[bool, "Write the edits to the project. If false, only return the diff."]
RunId = Annotated[str, "As an earlier call returned it."]


def jobs_of(call: Call, tool: str) -> Jobs:
    if call._jobs is None:
        raise TrueupError(f"{tool} needs a server that stays up between calls. Call it through `trueup mcp`.")
    return call._jobs
