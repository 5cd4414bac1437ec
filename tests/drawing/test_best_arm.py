"""With rewards that are always 1 and 0, n pulls of each give Z = 2n·ln 2."""

import math

import pytest

from bandit_tui import Run, compare, load_scenario, sweep
from bandit_tui.experiments.compare import reports
from bandit_tui.study.cursor.cursor import Cursor
from bandit_tui.study.cursor.events import EventKind
from bandit_tui.study.lessons.captions import RUN_VALUES
from bandit_tui.study.session.study import Study
from tests.drawing.test_pages import row_of, screen

CERTAIN = load_scenario([0, 1], delta=0.1)
IN_TURN = "se:c=1e9"


def study_at(t, scenario=CERTAIN, *specs):
    return Study([Run(scenario, spec) for spec in specs or [IN_TURN]], t)


def test_the_evidence_climbs_to_its_threshold():
    """2n·ln 2 first passes ln(2t/δ) = ln 160 at t = 8. At t = 7, Z = 4.78 is under ln 140."""
    text = screen(study_at(4))
    assert f"Evidence {4 * math.log(2):.2f}" in text
    assert f"stop at {math.log(80):.4g}" in text
    assert row_of("Arm 2", text).endswith("leader")
    assert row_of("Arm 1", text).endswith("challenger")
    end = screen(study_at(10**9))
    assert "round 8 / 8" in end
    assert "Recommends Arm 2" in end


def test_the_end_is_not_given_before_it_is_known():
    assert "round 4 / ?" in screen(study_at(4))


def test_a_percentage_is_of_the_run_and_not_of_its_cap():
    assert Run(CERTAIN, IN_TURN).at("50%").round == 4


def test_the_proof_has_the_floor_and_the_shares():
    """For Gaussians 1 and 0, T* = 8 and w* is even."""
    scenario = load_scenario([1, 0], distribution="gaussian", delta=0.1)
    text = screen(study_at(10, scenario), page="proof")
    assert row_of("floor, T*", text).endswith(f"{8 * 0.8 * math.log(9):.4g}")
    assert row_of("Arm 2", text).split()[4:6] == ["50.0%", "50.0%"]


def test_phases_and_the_stop_are_events():
    scenario = load_scenario([0.5, 0.42, 0.4, 0.4, 0.35, 0.35], goal="best-arm", horizon=600)
    events = Cursor(Run(scenario, "successive-rejects")).at(600).events
    ends = [(one.round, one.kind) for one in events if one.kind in (EventKind.PHASE, EventKind.STOP)]
    rounds = [6 * 51, 51 + 5 * 61, 51 + 61 + 4 * 77, 51 + 61 + 77 + 3 * 102, 51 + 61 + 77 + 102 + 2 * 153]
    assert ends == list(zip(rounds, [EventKind.PHASE] * 4 + [EventKind.STOP], strict=True))


def test_a_race_says_who_has_named_whom():
    assert "names Arm 2 at 8" in screen(study_at(9, CERTAIN, IN_TURN, "lucb"), (120, 40), "race")


def test_a_caption_s_regret_is_no_stopping_time():
    assert RUN_VALUES["regret"](Cursor(Run(CERTAIN, IN_TURN)).at(8)) == "4"


def test_a_mean_that_the_cap_cut_short_is_shown_as_a_floor():
    for cap, shown in ((7, "≥ 7"), (8, "8")):
        comparison = compare(CERTAIN.changed(horizon=cap), [IN_TURN], runs=2)
        assert reports.headline_table(comparison).rows[1][1] == shown


def test_a_sweep_can_table_the_error_rate():
    [rate] = (metric for metric in CERTAIN.metrics if metric.key == "error_rate")
    table = reports.sweep_table(sweep(CERTAIN, "horizon", [8, 9], [IN_TURN], runs=2), rate)
    assert [cell[:4] for _, cell in table.rows[1:]] == ["0% ("] * 2


@pytest.mark.parametrize("page", ["run", "arm", "when", "proof", "race"])
def test_hidden_means_do_not_say_whether_the_leader_is_right(page):
    text = screen(study_at(10**9, CERTAIN, IN_TURN, "lucb"), page=page, true_means=False)
    assert "Arm 2" in text or page == "proof"
    assert not any(word in text for word in ("best arm.", "regret", "◇"))


def test_a_long_run_keeps_few_checkpoints_and_still_rewinds(monkeypatch):
    monkeypatch.setattr("bandit_tui.study.cursor.replay._MOST_CHECKPOINTS", 3)
    monkeypatch.setattr("bandit_tui.study.cursor.replay.engine_for", lambda *_: "interpreted")
    run = Run(load_scenario([0.5, 0.5], delta=1e-9, horizon=10**8), "uniform")
    cursor = Cursor(run)
    cursor.at(3000)
    assert len(cursor.replay._checkpoints) <= 5
    for t in (2999, 1024, 700):
        assert cursor.at(t).snapshot.arms == run.at(t, engine="interpreted").arms


def test_a_game_by_hand_ends_when_your_own_evidence_suffices():
    from bandit_tui.study.lessons.by_hand import game_on
    from bandit_tui.study.session import modes

    study = study_at(0)
    modes.toggle_playing_by_hand(study)
    for t in range(8):
        assert not study.plan.game.is_over
        modes.pull_by_hand(study, t % 2)
    assert study.plan.game == game_on(Run(CERTAIN), [0, 1] * 9)
    assert "You name Arm 2 after 8 pulls." in screen(study)
