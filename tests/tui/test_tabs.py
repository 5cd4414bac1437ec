import sys
import threading
from types import SimpleNamespace

from bandit_tui import Run, load_scenario
from bandit_tui.scenario.tabs import TABS
from bandit_tui.study.comparing import CompareSettings
from bandit_tui.tui.tabs.tab import Tab

CONSTANTS = load_scenario([1, 0], distribution="constant", horizon=20, algorithms=["se"])


class TallyTab(Tab):
    hints = {"step(1)": "count"}  # noqa: RUF012
    count = 0

    def draw(self, area, scene):
        area.put(0, 0, f"counted {self.count} in round {scene.snapshot.round}")

    def action_step(self, by):
        self.count += by


async def test_a_new_tab_is_one_file_and_one_name(opened_app, monkeypatch):
    monkeypatch.setitem(TABS, "tally", "a tally")
    monkeypatch.setitem(sys.modules, "bandit_tui.tui.tabs.tally", SimpleNamespace(TallyTab=TallyTab))
    async with opened_app(CONSTANTS, size=(100, 24)) as user:
        await user.click("9 Tally")
        await user.press("l", "L", "G")
        assert "counted 11 in round 20" in user.text and "→ count" in user.text
        await user.press(">", "h", "<", "y")
        assert "counted 11 in round 19" in user.text and "--view tally" in user.app.clipboard


async def test_the_lab_plays_through_its_sizes_and_stops_when_left(opened_app, monkeypatch):
    async with opened_app(CONSTANTS) as user:
        monkeypatch.setattr("bandit_tui.tui.tabs.lab._BEAT_SECONDS", 3600)
        await user.press("8", "space")
        assert "m = 1 " in user.text and "playing" in user.text
        await user.press("1", "8")
        assert "paused" in user.text
        monkeypatch.setattr("bandit_tui.tui.tabs.lab._BEAT_SECONDS", 0.001)
        monkeypatch.setattr("bandit_tui.tui.tabs.lab._SIZES", (1, 2, 3))
        await user.press("space")
        await user.until(lambda: "m = 3 " in user.text and "paused" in user.text)
        assert user.round == 0


async def test_compare_stops_on_esc_and_starts_again_only_if_it_was_left_unfinished(opened_app, monkeypatch):
    started = []

    def endless(settings, shown, cancel: threading.Event):
        started.append(cancel)
        cancel.wait(60)
        yield from ()

    monkeypatch.setattr(CompareSettings, "growing", endless)
    async with opened_app(CONSTANTS) as user:
        for count in (1, 2):
            await user.press("1")
            await user.pilot.press("7")
            await user.until(lambda count=count: len(started) == count and "running (Esc)" in user.text)
        assert [cancel.is_set() for cancel in started] == [True, False]
        await user.press("escape", "1", "7")
        assert "Cancelled. Press w" in user.text and len(started) == 2


def test_compare_starts_again_once_a_mean_has_moved():
    runs = (Run(scenario) for scenario in (CONSTANTS, CONSTANTS.with_means({1: 0.5}), CONSTANTS))
    before, moved, again = (CompareSettings().identity((run,)) for run in runs)
    assert before == again != moved


async def test_a_click_on_a_choice_picks_it(opened_app):
    async with opened_app() as user:
        await user.press("/", *"rounds on")
        await user.pilot.click("OptionList", offset=(5, 2))
        await user.settle()
        assert (user.round, user.dialog) == (100, None)


async def test_compare_offers_runs_only_where_it_lists_them(opened_app):
    scenario = load_scenario([0.6, 0.5], horizon=10, algorithms=["se"]).changed(alternative={"2": 0.7})
    async with opened_app(scenario) as user:
        user.app.main.viewer.look(compare=CompareSettings(runs=3))
        await user.press("7", "enter")
        assert "Errors and their floors" in user.text and "→ column" not in user.text
        await user.press("v")
        assert "→ column" in user.text and "Enter opens run" in user.text
