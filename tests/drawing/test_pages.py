import itertools
import re

import numpy as np
import pytest
from rich.cells import cell_len

from bandit_tui import Run, compare, load_scenario
from bandit_tui.algorithms.catalog import BUILT_IN
from bandit_tui.drawing.pages import compare as compare_page
from bandit_tui.drawing.panels.bars import bar_axis, best_lcb
from bandit_tui.drawing.scene import Scene
from bandit_tui.drawing.sheet import Sheet
from bandit_tui.study.session import modes
from bandit_tui.study.session.extras import with_extras
from bandit_tui.study.session.study import Study
from bandit_tui.tui.viewer import Viewer
from tests.core.worlds import WORLDS, arms, opened, world_for

RUN_PAGES = ("run", "arm", "when", "proof", "table", "race")
CONSTANTS = load_scenario([1, 0], distribution="constant", horizon=1000)


def screen(study, size=(80, 24), page="run", panel=0, **looks):
    viewer, sheet = Viewer(study.plan), Sheet(*size)
    viewer.show(study.settle())
    viewer.action_turn_to(page)
    viewer.look(panel=panel, **{"true_means": True, **looks})
    viewer.show(with_extras(viewer.moment, viewer.draw(Sheet(*size), "")))
    viewer.draw(sheet, "")
    assert {cell_len("".join(row)) for row in sheet.glyphs} == {size[0]}
    return sheet.text()


def row_of(name, text):
    return next(line for line in text.splitlines()[3:] if name in line).strip("│ ▶›")


@pytest.mark.parametrize("world", WORLDS)
def test_every_page_of_every_setting_draws_at_every_size(world):
    scenario = WORLDS[world]
    study = Study([Run(scenario, spec) for spec in scenario.algorithms[:2]])
    looks = itertools.cycle(
        [
            ((80, 24), 0, False),
            ((120, 40), 1, True),
            ((60, 18), 0, True),
            ((200, 60), 1, False),
            ((80, 24), 1, False),
        ]
    )
    for t, page in itertools.product((0, 1, 400), RUN_PAGES):
        study.go_to(t)
        size, panel, log = next(looks)
        text = screen(study, size, page=page, panel=panel, log=log)
        assert f"round {t} / 400" in text.splitlines()[0]
        assert "nan" not in text.lower()


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_algorithm_says_what_its_bars_show_and_why_it_pulls(name):
    scenario = world_for(name)
    study = Study([Run(scenario, name)])
    for t in (0, 7, 400):
        study.go_to(t)
        text = screen(study)
        assert study.run.policy.interval_kind(scenario.setting) in text + screen(study, page="arm")
        assert ("Next:" in text) == (t < 400)
        assert t < 400 or scenario.setting.seeks_best or "horizon is reached" in text
        assert "…" not in text + screen(study, page="arm")


@pytest.mark.parametrize(("means", "horizon"), [([0.5], 1), ([0.2, 0.4, 0.9], 2), ([0.5, 0.5], 30)])
def test_the_smallest_scenarios_draw(means, horizon):
    study = Study([Run(load_scenario(means, horizon=horizon), "se")], at=horizon)
    for page, log in itertools.product(RUN_PAGES, (False, True)):
        assert f"round {horizon} / {horizon}" in screen(study, page=page, log=log)


def test_an_arms_row_holds_its_numbers_and_when_it_went_out():
    text = screen(Study([Run(CONSTANTS, "se")], at=445))
    assert row_of("Arm 2", text).split()[:6] == ["Arm", "2", "222", "0.000", "-0.499", "0.499"]
    assert row_of("Arm 2", text).endswith("out 444")
    assert "▶ Arm 1" in text and "Active 1 of 2" in text and "Pseudo-regret 222" in text


@pytest.mark.parametrize("algorithm", ["se", "ucb"])
def test_the_axis_keeps_the_deciding_bounds_in_view(algorithm):
    run = Run("five-ads", algorithm)
    for t in (5, 6, 23, 100, 700, 2170):
        snapshot = run.at(t)
        axis = bar_axis(snapshot, range(5), truth=False)
        deciding = np.append(snapshot.ucbs[snapshot.active], best_lcb(snapshot))
        assert axis.low <= np.nanmin(deciding) and np.nanmax(deciding) <= axis.high


def test_hidden_true_means_leave_no_trace_on_any_page():
    study = Study([Run(load_scenario([0.8137, 0.2519], horizon=500), "ucb")], at=50)
    assert "0.814" in screen(study, (120, 40))
    for page in RUN_PAGES:
        text = screen(study, (120, 40), page=page, true_means=False, arm=1)
        assert not any(clue in text for clue in ("0.814", "0.252", "0.562", "◇"))


def test_playing_blind_shows_no_regret():
    study = Study([Run("five-ads")])
    modes.toggle_playing_by_hand(study)
    modes.pull_by_hand(study, 4)
    for page in RUN_PAGES:
        text = screen(study, (120, 40), page=page, true_means=False, arm=4)
        assert "seudo-regret" not in text and "regret 0.8" not in text
    assert "you 0.8" in screen(study, true_means=True)


def test_an_open_question_does_not_show_its_answer():
    study = Study([Run(CONSTANTS, "ucb")], at=1)
    modes.toggle_quiz(study)
    for page in RUN_PAGES:
        text = screen(study, (120, 40), page=page, arm=1)
        assert "Next: Arm" not in text and " next " not in text


def test_the_proof_shows_pulls_against_the_bound_and_both_regrets():
    # 128 ln 1000 / 1² + 1 = 885.2.
    text = screen(Study([Run(CONSTANTS, "se")], at=1000), (120, 40), page="proof")
    assert row_of("Arm 2", text).split()[2:7] == ["1.000", "222", "222", "100%", "885"]
    assert row_of("realised regret", text).endswith("222")
    assert "good event holds" in text and "acuous" not in text


def test_the_proof_says_when_a_bound_is_vacuous_or_does_not_apply():
    assert "Vacuous" in screen(Study([Run("five-ads")]), page="proof")
    forced = screen(Study([Run(CONSTANTS.changed(forced=["1:2"]), "se")]), page="proof")
    assert "No bound applies: a pull was forced" in forced and "bound at T" not in forced


def test_the_proof_splits_the_bound_of_explore_then_exploit():
    text = screen(Study([Run(CONSTANTS, "etc:m=50")]), page="proof")
    # 2·√(8 ln 1000 / 50)·900 = 1,892.
    assert row_of("explore,", text).endswith("50") and row_of("exploit,", text).endswith("1,892")


def test_the_proof_shows_both_sides_of_the_neighbouring_gaps_lemma():
    # Means .8, .5, .2: .3/.3² + .3/.6² + .3/.3² = 7.5, and 2(1/.3 + 1/.3) = 13.33.
    text = screen(Study([Run(WORLDS["asleep by chance"], "sleeping-ucb")], at=300), page="proof")
    assert "= 7.5  ≤" in text and "= 13.33" in text and "ranking π" in text


def test_the_table_hides_unused_entries_until_asked():
    study = Study([Run(CONSTANTS, "se")], at=3)
    assert row_of("Arm 1", screen(study, page="table")).split()[2:6] == ["1.000", "1.000", "·", "·"]
    assert row_of("Arm 2", screen(study, page="table", panel=1)).split()[2:4] == ["[0.000]", "0.000"]


def test_late_in_a_run_each_row_of_the_table_shows_its_own_latest_rewards():
    # Greedy tries the worse arm once.
    text = screen(Study([Run(CONSTANTS, "greedy")], at=100), page="table")
    assert row_of("Arm 2", text).split()[2:5] == ["1", "0.000", "·"]
    first = int(row_of("Arm 1", text).split()[2])
    assert first > 1 and text.count("1.000") == 99 - first + 1


def test_a_long_reason_takes_the_place_of_a_low_chart():
    assert "… │" not in screen(Study([Run("experts")], at=37), (60, 18))


def test_names_stay_text_and_columns_stay_aligned():
    names = ["[/x]", "[red]=1+1", "寿司🍣", "x" * 200, "\\u001b[31m"]
    study = Study([Run(opened(arms(*(f'name = "{name}", mean = 0.5' for name in names))), "se")], at=5)
    text = screen(study)
    assert "[/x]" in text and "[red]=1+1" in text and "\x1b" not in text
    assert len({cell_len(line[: line.index(" 1 ")]) for line in text.splitlines()[4:9]}) == 1


def test_a_thousand_arms_page_to_the_selected_one():
    study = Study([Run(load_scenario(np.linspace(0, 1, 1000), horizon=5000), "se")], at=3)
    text = screen(study, (120, 40), arm=776)
    assert "›Arm 777" in text and "of 1,000" in text and "all pulls" in text


def test_a_window_that_is_too_small_says_so():
    assert "too small" in screen(Study([Run(CONSTANTS)]), (40, 10))


def test_a_scenario_that_hides_its_means_hides_regret_too():
    study = Study([Run("mystery")], at=20)
    assert "regret" not in screen(study, true_means=False) and "Pseudo-regret" in screen(study)


def test_a_round_robin_has_no_spike_where_its_strips_end():
    text = screen(Study([Run("five-ads", "se")], at=2170), page="when")
    ends = {len(row_of(name, text).rpartition("│")[2]) for name in ("Video", "Sidebar", "Pop-up")}
    assert len(ends) == 1


def test_the_axis_stays_still_for_the_round_in_which_an_arm_goes_out():
    run = Run("five-ads", "se")
    assert bar_axis(run.at(2165), range(5), truth=True) == bar_axis(run.at(2170), range(5), truth=True)


def test_an_arm_whose_rewards_are_all_in_flight_is_not_called_untried():
    text = screen(Study([Run("late-feedback", "ucb1")], at=7), page="arm", arm=0)
    assert "no reward back either" in text and "untried" not in text


def test_a_run_without_events_says_so_once_it_is_known():
    study = Study([Run(load_scenario([0.5], horizon=10), "ucb1")])
    assert "Press n" in screen(study, page="when")
    study.go_to(10)
    assert "This run has none." in screen(study, page="when")


def test_compare_drops_a_column_before_it_cuts_a_number():
    outcome = compare(load_scenario([0.9, 0.1], horizon=30), ["se:c=0.125", "etc"], runs=2)
    moment = Study([Run(outcome.scenario)]).settle()
    for width, has_room in ((70, False), (120, True)):
        sheet = Sheet(width, 20)
        compare_page.draw(sheet.area, Scene(moment, moment.plan.view.on_tab("compare")), outcome, 1, 0)
        assert ("good event" in sheet.text()) == has_room and "…" not in sheet.text()


def test_the_least_window_keeps_the_reason_whole_and_gives_time_a_scale():
    text = screen(Study([Run("slates")], at=300), (60, 18))
    assert "takes the last place" in " ".join(line.split("││")[-1].strip("│ ") for line in text.splitlines())
    assert re.search(r"│ +0 +300 ││", text)


def test_the_floors_go_by_the_rewards_seen_and_not_by_the_pulls():
    """By round 120 those of 70 rounds are in, 35 of them the second arm's, and kl(0.4, 0.6) = 0.2·ln 1.5."""
    late = load_scenario([0.5, 0.4], delay=50, alternative={"2": 0.6})
    shown = screen(Study([Run(late, "se")], 120), (100, 30), "race")
    assert f"Bretagnolle–Huber {1.5 ** (-35 * 0.2) / 2:.3f}" in shown
