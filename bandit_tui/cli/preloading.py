"""Importing this does the part of a browser session's start that is the same for every visitor."""

import gc
import os
from importlib import import_module
from pkgutil import walk_packages

from bandit_tui.tui.launch import prepare_environment

_PACKAGES = ("algorithms", "plugins", "study", "tui.tabs")
_MODULES = (
    "bandit_tui.cli.placing",
    "bandit_tui.tui.app",
    "bandit_tui.tui.terminal",
    "numpy.ma",
    "psutil",
    "textual.drivers.web_driver",
)


def _preload() -> None:
    # Textual reads these as it is imported. textual-serve gives a session the same.
    os.environ["TEXTUAL_DRIVER"] = "textual.drivers.web_driver:WebDriver"
    os.environ["TEXTUAL_COLOR_SYSTEM"] = "truecolor"
    prepare_environment()
    for package in (import_module(f"bandit_tui.{name}") for name in _PACKAGES):
        for module in walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)
    for name in _MODULES:
        import_module(name)
    import_module("bandit_tui.core.compiler.cache").source_digest()
    gc.freeze()  # A collection would write to every page, and so copy it.


_preload()
