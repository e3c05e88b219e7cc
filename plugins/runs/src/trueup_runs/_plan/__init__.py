"""Which folder, config, targets and designs a call is about."""
