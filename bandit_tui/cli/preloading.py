"""Importing this does the part of a browser session's start that is the same for every visitor."""

import gc
import importlib
import os

from bandit_tui.tui.launch import prepare_environment

_MODULES = (
    "cli.placing",
    "core.compiler.supply",
    "experiments.compare.plots",
    "experiments.lab.reports",
    "plugins.loading.own",
    "runs.worlds",
    "sharing.visitors",
    "study.lessons.quotes",
    "tui.app",
    "tui.terminal",
)

# Textual reads these as it is imported. textual-serve gives a session the same.
os.environ.update(TEXTUAL_DRIVER="textual.drivers.web_driver:WebDriver", TEXTUAL_COLOR_SYSTEM="truecolor")
prepare_environment()
for _name in _MODULES:
    importlib.import_module(f"bandit_tui.{_name}")
gc.freeze()  # A collection would write to every page, and so copy it.
