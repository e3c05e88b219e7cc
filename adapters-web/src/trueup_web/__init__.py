"""Serves and captures web apps. These names are the whole of what another plugin may import."""

from trueup_web._app import WebApp
from trueup_web._scripts import load_script

__all__ = ["WebApp", "load_script"]
