"""What trueup's own plugins take from this one. Not promised: it may change in any release."""

from trueup_canvas._client import is_running, show, withdraw
from trueup_canvas._home import canvas_of
