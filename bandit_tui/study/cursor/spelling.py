"""A breakpoint as the --break flag writes it."""

from bandit_tui.core.parameters import spelled
from bandit_tui.runs.scenario import Scenario
from bandit_tui.study.cursor.breakpoints import (
    Breakpoint,
    OnDeparture,
    OnEvent,
    OnHeadline,
    OnPull,
    OnPulls,
    on_events,
)
from bandit_tui.study.cursor.events import EVENTS_BY_NAME, EventKind
from bandit_tui.support.errors import InputError
from bandit_tui.support.numbers import amount_from, whole_number


def _headline_key(scenario: Scenario) -> str:
    return scenario.headline.noun.replace(" ", "-")


def spelling_of(point: Breakpoint, scenario: Scenario) -> str:
    match point:
        case OnEvent(kind):
            return kind.name.lower()
        case OnDeparture():
            return EventKind.DEPARTURE.name.lower()
        case OnPull(arm):
            return f"pull={scenario.names[arm]}"
        case OnPulls(arm, pulls):
            return f"pulls={scenario.names[arm]}:{pulls}"
        case OnHeadline(_, value):
            return f"{_headline_key(scenario)}={spelled(value)}"


def breakpoint_from(text: str, scenario: Scenario) -> Breakpoint:
    key, equals, value = text.partition("=")
    arm, colon, pulls = value.rpartition(":")
    if text in EVENTS_BY_NAME:
        return on_events([EVENTS_BY_NAME[text]])[0]
    if key == "pull" and equals:
        return OnPull(scenario.arm_index(value))
    if key == "pulls" and colon and whole_number(pulls) > 0:
        return OnPulls(scenario.arm_index(arm), whole_number(pulls))
    if key == _headline_key(scenario) and equals:
        return OnHeadline(scenario.headline.noun, amount_from(value))
    kinds = ", ".join(kind.name.lower() for kind in scenario.problem.events)
    raise InputError(
        f"'{text[:40]}' is not a breakpoint. Write pull=ARM, pulls=ARM:N, "
        f"{_headline_key(scenario)}=VALUE or an event: {kinds}."
    )
