"""Runs apps on devices. These names are for a plugin that drives a device, or starts an app on one."""

from trueup_devices._protocols import Connect, Launch, Phone

__all__ = ["Connect", "Launch", "Phone"]
