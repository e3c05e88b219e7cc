"""What trueup's own plugins share with the core. Not promised: it may change in any release."""

from trueup._environment import setting, switch
from trueup._npm import npm_files

__all__ = ["npm_files", "setting", "switch"]
