"""Every action, once. The keys, hints, help and palette all come from this table."""

from collections.abc import Callable, Generator, Mapping
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from bandit_tui.drawing.frame import Hint
from bandit_tui.scenario.tabs import TABS
from bandit_tui.study.session import modes, what_if
from bandit_tui.study.session.moment import StudyPlan
from bandit_tui.study.session.reloading import reload_files
from bandit_tui.study.session.study import Study
from bandit_tui.study.session.worker import Move
from bandit_tui.support.limits import MAX_ROUNDS

if TYPE_CHECKING:
    from textual.screen import Screen

Animation = Generator[float, None, None]
"""Each step gives the seconds until the next."""
Reply: TypeAlias = "Move | Screen[None] | Animation | str | None"
"""What an `action_` method leaves for the screen to carry out. A string is another call."""


class Action(NamedTuple):
    keys: str
    """As shown, with spaces between. Each action has a plain key, since tmux and editors swallow others."""
    call: str
    meaning: str
    words: str = ""
    """What else finds it in the palette. The first is its name there."""


GROUPS: dict[str, tuple[Action, ...]] = {
    "Move": (
        Action("→ l", "step(1)", "one round on", "step, forward, next"),
        Action("← h", "step(-1)", "one round back", "back, step back, previous"),
        Action(".", "step_pass(True)", "one pass on", "pass, step"),
        Action(",", "step_pass(False)", "one pass back", "step, rewind"),
        Action("L", "step(10)", "10 rounds on", "step, skip"),
        Action("H", "step(-10)", "10 rounds back", "step, rewind"),
        Action("]", "step(100)", "100 rounds on", "step, skip"),
        Action("[", "step(-100)", "100 rounds back", "step, rewind"),
        Action("}", "step(1000)", "1,000 rounds on", "step, skip"),
        Action("{", "step(-1000)", "1,000 rounds back", "step, rewind"),
        Action("g Home", "go_to(0)", "go to the start", "restart, reset, beginning"),
        Action("G End", f"go_to({MAX_ROUNDS})", "go to the end", "end, finish, last"),
        Action(":", "ask_round", "go to a round", "goto, jump, seek, time"),
        Action("space", "toggle_play", "play or pause"),
        Action("+ =", "change_speed(1)", "faster", "speed, speed up"),
        Action("-", "change_speed(-1)", "slower", "speed down"),
    ),
    "Search": (
        Action("n", "seek_event(True)", "next event", "event, elimination"),
        Action("N", "seek_event(False)", "previous event"),
        Action("b", "choose_breakpoints", "set breakpoints", "break, watch, condition"),
        Action("c", "seek_breakpoint(True)", "continue to a breakpoint", "continue, run until"),
        Action("C", "seek_breakpoint(False)", "reverse to a breakpoint"),
        Action("d", "seek_difference", "where a race first differs", "diff, diverge"),
        Action("Esc", "cancel", "cancel long work, or close"),
    ),
    "Look": (
        Action("↓ j", "select(1)", "select the next arm or row"),
        Action("↑ k", "select(-1)", "select the previous one"),
        Action("J", "select(20)", "select 20 further down"),
        Action("K", "select(-20)", "select 20 further up"),
        Action("Enter", "confirm", "open, pull or answer it"),
        Action("O", "next_order", "sort the arms another way", "sort, order, rank"),
        Action("t", "toggle_truth", "show or hide true means", "truth, reveal"),
        Action("x", "toggle_log", "linear or log time axis", "log, scale, zoom"),
        Action("v", "next_panel", "this tab's other views", "view, panel, chart"),
        Action(")", "scroll_table(1)", "scroll the table right"),
        Action("(", "scroll_table(-1)", "scroll the table left"),
        Action("T", "next_theme", "another colour theme", "theme, color, dark, light"),
    ),
    "Tabs": (
        *(Action(str(n), f"turn_to('{name}')", TABS[name], f"{name}, tab") for n, name in enumerate(TABS, 1)),
        Action("> Tab", "turn_page(1)", "next tab"),
        Action("< Shift+Tab", "turn_page(-1)", "previous tab"),
    ),
    "What if": (
        Action("o", "choose_scenario", "open a scenario or lesson", "open, load, file, data"),
        Action("a", "choose_algorithm", "algorithm and parameters", "algorithm, policy, switch"),
        Action("w", "settings", "change c, M, a mean, the runs", "settings, what if, horizon"),
        Action("s", "shift_seed(1)", "next seed", "seed, random, luck"),
        Action("S", "shift_seed(-1)", "previous seed"),
        Action("f", "force", "force the selected arm", "force, override"),
        Action("u", "undo", "undo the last change", "undo, revert"),
        Action("r", "race", "race two to four algorithms", "versus"),
        Action("D", "choose_alternative", "two worlds, same luck", "alternative, divergence, lower bound"),
        Action("R", "reload", "reload the scenario and policy", "reload, refresh"),
        Action("W", "save", "save as a scenario file", "save, export, write"),
        Action("y", "copy_command", "copy this moment's command", "copy, share, clipboard"),
    ),
    "Learn": (
        Action("e PgDn", "next_stop", "the lesson's next stop", "tour, tutorial, course"),
        Action("E PgUp", "previous_stop", "its previous stop"),
        Action("A", "toggle_auto_tour", "let the lesson play itself", "auto, demo, tour"),
        Action("m", "toggle_by_hand", "play it yourself", "hand, manual, game"),
        Action("z", "toggle_quiz", "quiz: predict what comes next", "quiz, test"),
        Action("/ Ctrl+P", "palette", "command palette"),
        Action("?", "help", "help", "keys, shortcuts, about"),
        Action("q", "quit", "quit", "exit, leave"),
    ),
}
ACTIONS = tuple(action for group in GROUPS.values() for action in group)

_KEY_NAMES = {"→": "right", "←": "left", "↑": "up", "↓": "down", ",": "comma"}
_KEY_NAMES |= {"Esc": "escape", "PgDn": "pagedown", "PgUp": "pageup"}
_FIRST_KEYS = {action.call: action.keys.split()[0] for action in ACTIONS}

MOVES: dict[str, Callable[..., None]] = {
    "step": Study.step,
    "step_pass": Study.step_pass,
    "go_to": Study.go_to,
    "seek_event": Study.seek_event,
    "seek_breakpoint": Study.seek_breakpoint,
    "seek_difference": Study.seek_difference,
    "undo": what_if.undo,
    "reload": reload_files,
    "next_stop": modes.next_stop_or_lesson,
    "previous_stop": modes.retreat_tour,
    "toggle_by_hand": modes.toggle_playing_by_hand,
    "toggle_quiz": modes.toggle_quiz,
}
"""The calls that go straight to the study. Any other is the `action_` method of that name."""
JUMPS = ("undo", "reload", "next_stop", "previous_stop", "toggle_by_hand", "toggle_quiz")
"""The moves that can change the tab or the mode, and so what the next key means."""
NOT_FOR_VISITORS = {"reload": "reload files", "save": "save files"}
NOT_FOR_RECORDS = {
    "toggle_truth": "A record has no true means.",
    "choose_alternative": "A record has no true means.",
    "force": "A record holds no rewards for other pulls, so none can be forced.",
}
_IDLE_ON_RECORDS = ("true means", "force this arm", "seed")

_BY_HAND_HINTS = {"undo": "take back", "toggle_truth": "reveal", "toggle_by_hand": "stop"}
_QUIZ_HINTS = {
    "select(1)": "select",
    "confirm": "answer",
    "toggle_truth": "true means",
    "toggle_quiz": "stop",
}


def textual_keys(action: Action) -> str:
    return ",".join(_KEY_NAMES.get(key, key if len(key) == 1 else key.lower()) for key in action.keys.split())


def hints_for(plan: StudyPlan, labels: Mapping[str, str], *, paused: bool) -> list[Hint]:
    """The few actions that matter most just now. `labels` are the tab's."""
    if plan.game and plan.game.is_over:
        labels = {"shift_seed(1)": "new game", **_BY_HAND_HINTS}
    elif plan.game:
        labels = {"select(1)": "select", "confirm": "pull", **_BY_HAND_HINTS}
    elif plan.quiz:
        labels = _QUIZ_HINTS
    elif plan.visit:
        labels = {"next_stop": "go on", "previous_stop": "previous", **labels, "cancel": "leave"}
    if not paused and "toggle_play" in labels:
        labels = {**labels, "toggle_play": "pause"}
    if plan.runs[0].scenario.setting.is_record:
        labels = {call: label for call, label in labels.items() if label not in _IDLE_ON_RECORDS}
    labels = {**labels, "help": "help", "quit": "quit"}
    return [Hint(_FIRST_KEYS[call], label, call) for call, label in labels.items()]
