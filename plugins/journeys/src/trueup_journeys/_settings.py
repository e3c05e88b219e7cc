"""The config's key `flows`."""


class FlowFiles(tuple[str, ...]):
    """Files of flows, or globs of them."""
