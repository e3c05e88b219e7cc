"""The arguments that several of these tools share."""

from typing import Annotated

SOLVER = "builtin"
"""The default worker."""

ProjectDir = Annotated[str, "The app's folder, where its trueup.yaml or .agy-ui-scope is."]
Apply = Annotated[bool, "Write the edits to the project. If false, only return the diff."]
RunId = Annotated[str, "As an earlier call returned it."]
