"""The config's key `agent`."""

from attrs import field, frozen, validators


@frozen(kw_only=True)
class Agent:
    """How a coding agent is run as a worker."""

    cmd: str = ""
    acp_cmd: str = ""
    timeout: float = field(default=900, validator=validators.gt(0), metadata={"bounds": {"exclusiveMinimum": 0}})
