"""The errors that users are meant to read."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from bandit_tui.support.text import shell_line


class InputError(ValueError):
    """Bad input. The message names the place, the cause and the fix."""


class PolicyError(InputError):
    """A user's own policy or world failed while it ran."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put `place` in front of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        error.args = (f"{place}: {error}",)
        raise


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with the nearest one or else the choices."""
    from difflib import get_close_matches

    spelled = {choice.casefold(): choice for choice in known}
    shown = name if len(name) <= 60 else name[:60] + "..."
    if nearest := get_close_matches(shown.casefold(), spelled, n=1):
        return InputError(f"unknown {kind} '{shown}'. Did you mean '{spelled[nearest[0]]}'?")
    if not spelled:
        return InputError(f"unknown {kind} '{shown}'. There are none to choose from.")
    choices = ", ".join(list(spelled.values())[:30]) + (", ..." if len(spelled) > 30 else "")
    return InputError(f"unknown {kind} '{shown}'. Choose from: {choices}.")


def missing_extra(feature: str, extra: str) -> InputError:
    # This very Python has bandit-tui, so its pip adds only the extra, and fetches nothing under our name.
    command = shell_line([sys.executable, "-m", "pip", "install", f"bandit-tui[{extra}]"])
    return InputError(f"{feature} needs the {extra} extra. To add it, run: {command}")
