"""Delays and batches, against rules that are written out here by the book."""

import math
import re
from pathlib import Path

import numpy as np
import pytest

from bandit_tui import InputError, Policy, Run, check_policy, diff, load_scenario, sweep
from bandit_tui.algorithms.catalog import BUILT_IN
from bandit_tui.algorithms.confidence.batched_elimination import minimax_grid
from bandit_tui.runs.trace_file import write_trace
from bandit_tui.study.session.study import Study
from tests.core.worlds import reward_table
from tests.drawing.test_pages import row_of, screen

MEANS = [0.3, 0.6, 0.5]
SETTINGS = Path(__file__).parents[1] / "scenario" / "stored" / "settings"
LATENESS = [(3, 1), (0, 4), (2, 5)]


def pulls_of(scenario, spec, engine="interpreted"):
    return next(Run(scenario, spec).trace(engine=engine)).arms.tolist()


def is_seen(pulled_in, after, delay, batch):
    return pulled_in + delay <= after // batch * batch


@pytest.mark.parametrize(("delay", "batch"), LATENESS)
def test_ucb1_goes_by_what_it_has_seen(delay, batch):
    scenario = load_scenario(MEANS, horizon=200, delay=delay, batch=batch)
    table, past = reward_table(load_scenario(MEANS, horizon=200)), []
    for t in range(1, 201):
        pulls = [sum(arm == one for one, _ in past) for arm in range(3)]
        known = [pair for when, pair in enumerate(past, 1) if is_seen(when, t - 1, delay, batch)]
        seen = [[reward for one, reward in known if one == arm] for arm in range(3)]
        if waiting := [arm for arm in range(3) if not seen[arm]]:
            arm = min(waiting, key=pulls.__getitem__)
        else:
            arm = int(np.argmax([np.mean(own) + math.sqrt(2 * math.log(t) / len(own)) for own in seen]))
        past.append((arm, table[pulls[arm], arm]))
    [stretch] = Run(scenario, "ucb1:ties=first").trace(engine="interpreted")
    assert list(zip(stretch.arms, stretch.rewards, strict=True)) == past
    assert stretch.regrets[-1] == pytest.approx(sum(0.6 - MEANS[arm] for arm, _ in past))


def test_schedules_advance_by_pulls():
    scenario = load_scenario([0, 1], horizon=9, delay=3)
    assert pulls_of(scenario, "se") == [0, 1] * 4 + [0]
    # Its last exploring reward is back after round 7.
    assert pulls_of(scenario, "etc:m=2") == [0, 0, 1, 1, 0, 1, 0, 1, 1]


def test_exp3_divides_by_the_chance_at_the_pull():
    scenario, eta = load_scenario([0, 0, 0], horizon=30, delay=4), 0.3
    losses, pulls = np.zeros(3), []
    for t, arm in enumerate(pulls_of(scenario, f"exp3:eta={eta}"), 1):
        weights = np.exp(-eta * losses)
        pulls.append((arm, weights[arm] / weights.sum()))
        if t > 4:
            losses[pulls[t - 5][0]] += 1 / pulls[t - 5][1]
    assert Run(scenario, f"exp3:eta={eta}").at().simulation.policy.losses == pytest.approx(losses)


class Diary(Policy):
    compiles = False

    def start(self, bandit):
        self.asked, self.heard, self.ended = [], [], []

    def choose(self, bandit):
        self.asked.append((bandit.context.tolist(), int(bandit.counts.sum())))
        return bandit.round % 2

    def observe(self, bandit, arm, reward):
        self.heard.append((bandit.context.tolist(), bandit.chose(arm)))

    def after_pull(self, bandit, arm):
        self.ended.append(arm)


@pytest.mark.parametrize(("delay", "batch"), LATENESS)
def test_a_policy_sees_no_reward_early_and_hears_of_its_own_context(delay, batch):
    scenario = load_scenario(
        SETTINGS / "contextual.toml", horizon=20, delay=delay, batch=batch, forced=["2:2"]
    )
    diary = Run(scenario, Diary).at().simulation.policy.inner
    due = [sum(is_seen(when, t, delay, batch) for when in range(1, t + 1)) for t in range(21)]
    assert [count for _, count in diary.asked] == due[:20]
    assert diary.heard == [(context, t != 1) for t, (context, _) in enumerate(diary.asked[: due[20]])]
    assert diary.ended == [1, 1] + [1, 0] * 9


@pytest.mark.parametrize(
    "name",
    [
        name
        for name, one in BUILT_IN.items()
        if not re.search(
            "best-arm|continuum|budgets|theta|experts|two arms", one.refusal(load_scenario(MEANS).setting)
        )
    ],
)
def test_every_algorithm_plays_and_explains_itself_on_stale_numbers(name):
    files = ("bernoulli", "asleep-by-chance", "full-information", "pricing", "contextual", "gaussian")
    worlds = [load_scenario(SETTINGS / f"{file}.toml", horizon=40, delay=7, batch=3) for file in files]
    accepted = [world for world in worlds if not BUILT_IN[name].refusal(world.setting)]
    for world in accepted[:: max(1, len(accepted) - 1)]:
        study = Study([Run(world, name + ":discount=0.5" * (name == "gittins"))])
        for t, page in (2, "run"), (8, "arm"), (9, "run"), (40, "proof"):
            study.go_to(t)
            assert "nan" not in screen(study, page=page)
    assert accepted


def test_both_engines_agree():
    run = Run(load_scenario(MEANS, horizon=500, delay=9, batch=4), "ucb1")
    assert run.at(engine="compiled").arms == run.at(engine="interpreted").arms


def test_the_published_grid():
    assert minimax_grid(50_000, 3) == [484, 10_658, 50_000]


def test_batched_elimination_drops_only_at_the_end_of_a_batch():
    """A gap of 1 needs n ≥ ln 200 = 5.3 pulls of each, which the third batch of 4 brings."""
    end = Run(load_scenario([1, 0], horizon=100, batch=4), "batched-elimination").at()
    assert (end.arms[1].eliminated_at, end.arms[1].pulls) == (12, 6)
    assert Run(load_scenario([1, 0], horizon=100), "batched-elimination").at().arms[1].eliminated_at == 13


def test_the_gaussian_margin_is_the_papers():
    end = Run(load_scenario([3, 0], distribution="gaussian", horizon=50), "batched-elimination").at(2)
    assert end.ucbs - end.lcbs == pytest.approx([math.sqrt(math.log(100))] * 2)


def test_a_leader_with_few_rewards_drops_nobody():
    forced = [f"{t}:2" for t in range(2, 21)]
    run = Run(load_scenario([1, 0], horizon=100, batch=20, forced=forced), "batched-elimination")
    assert [run.at(t).arms[1].eliminated_at for t in (20, 40)] == [None, 40]


def test_batched_eliminations_bound_by_hand():
    """The batches end at 13, 51 and 100. With 4 ln 200 + 1 = 22.2 pulls of each arm, the second one tells."""
    bound = Run(load_scenario([1, 0], horizon=100), "batched-elimination").guarantee
    assert bound.value == bound.pull_limits[1] == pytest.approx(4 * math.log(200) + 1 + 38 / 2)


@pytest.mark.parametrize(("delay", "batch"), [(0, 1), *LATENESS])
def test_batched_elimination_keeps_its_bound_under_the_good_event(delay, batch):
    scenario = load_scenario([0.95, 0.05, 0.3], horizon=300, delay=delay, batch=batch)
    run = Run(scenario, "batched-elimination:gamma=0.8" + ",batches=8" * (batch == 1))
    ends = [end for index in range(5) if (end := Run(scenario, run.algorithm, index).at()).good_event]
    assert ends and all(np.all(end.bandit.pulls <= run.guarantee.pull_limits) for end in ends)
    assert run.guarantee.pull_limits[1] < 70


def test_only_two_rules_keep_a_bound_and_ucb1s_grows_by_the_lag():
    prompt, late = (load_scenario(MEANS, delay=delay) for delay in (0, 50))
    assert Run(late, "ucb1").guarantee.value == pytest.approx(Run(prompt, "ucb1").guarantee.value + 50 * 0.4)
    assert [
        name for name, one in BUILT_IN.items() if not one.refusal(late.setting) and Run(late, name).guarantee
    ] == ["ucb1", "batched-elimination"]


def test_a_sweep_over_the_delay():
    """With nothing seen, UCB1 takes turns, and loses the mean gap in each round."""
    points = sweep(load_scenario([1, 0], horizon=20), "delay", [0, 20], ["ucb1"], runs=2).points
    assert points[0][0].regret.mean < points[1][0].regret.mean == 10
    assert "--delay 20" in points[1][0].run(1).command()


def test_the_screen_shows_what_is_in_flight():
    text = screen(Study([Run(load_scenario([1, 0], horizon=20, delay=3), "ucb1")], 4))
    assert "In flight 3  ●●● → seen" in text
    assert row_of("Arm 2", text).split()[2:4] == ["2", "–"]


def test_hidden_means_keep_back_what_is_in_flight():
    run = Run(load_scenario([1, 1], horizon=20, delay=3, hide_means=True), "ucb1")
    for t, known in ((4, 1), (19, 16), (20, 20)):
        assert f"Total reward {known} " in screen(Study([run], t), true_means=False)


def test_too_many_rewards_in_flight_are_refused():
    with pytest.raises(InputError, match="rewards in flight"):
        load_scenario(MEANS, horizon=10**8, delay=10**7)


def test_nothing_on_screen_tells_whether_a_price_in_flight_sold():
    study = Study([Run(load_scenario([], prices=[7.5], buyers={"low": 8, "high": 9}, horizon=9, delay=3))], 4)
    assert "sold" not in screen(study) and screen(study, page="table").count("7.500") == 1


def test_exp3_says_how_it_weighed_the_reward_that_arrived():
    run = Run(load_scenario([0, 0], horizon=9, delay=3, forced=["2:1", "3:1", "4:1"]), "exp3")
    assert run.at(1).played == [1]
    assert run.views(run.at(3)).aftermath() is None
    assert run.views(run.at(4)).aftermath().text == "Arm 2's loss counts as 1 / 0.5 = 2, so its L is now 2."


@pytest.mark.parametrize(("delay", "batch"), LATENESS)
@pytest.mark.parametrize("spec", ["ucb1", "se:c=0.1", "etc", "batched-elimination", "thompson", "exp3"])
def test_diff_finds_no_fault_with_our_own_late_runs(spec, delay, batch):
    assert not diff(Run(load_scenario(MEANS, horizon=150, delay=delay, batch=batch), spec), spec).departures


@pytest.mark.parametrize(
    ("spec", "delay", "cause"),
    [("ucb1", 0, "used at once"), ("ucb1", 4, "a round early"), ("ucb1:c=0.5", 5, "which is ucb1:c=0.5")],
)
def test_diff_explains_a_late_record(spec, delay, cause, tmp_path):
    write_trace(Run(load_scenario(MEANS, horizon=400, delay=delay), spec), path := tmp_path / "pulls.csv")
    audit = diff(path, "ucb1", delay=5)
    assert cause in audit.explanations[0].text and "--delay 5" in audit.command
    assert "unseen" in screen(Study([audit.shown], 9))


@pytest.mark.parametrize(
    ("spec", "reference", "departs"),
    [("thompson", "thompson", False), ("uniform", "thompson", True), ("batched-elimination",) * 2 + (False,)],
)
def test_a_program_may_sort_each_batch_by_arm(spec, reference, departs, tmp_path):
    [run] = Run(load_scenario([0.1, 0.6, 0.55], horizon=1500, batch=15), spec).trace(engine="interpreted")
    rows = sorted(zip(np.arange(1500) // 15, run.arms, run.rewards, strict=True), key=lambda row: row[:2])
    (path := tmp_path / "pulls.csv").write_text("".join(f"{arm},{reward}\n" for _, arm, reward in rows))
    assert bool(diff(path, reference, batch=15).departures) == departs


class Batched:
    """As CS747 has it: the best mean so far gets all of a batch but one pull."""

    def __init__(self, num_arms, horizon, batch_size):
        self.size, self.heard, self.sums = batch_size, [], np.zeros(num_arms)

    def give_pull(self):
        return np.array([self.sums.argmax(), len(self.heard) % 3, 2]), [self.size - 1, 1, 0]

    def get_reward(self, arm_rewards):
        self.heard.append({arm: rewards.tolist() for arm, rewards in arm_rewards.items()})
        for arm, rewards in arm_rewards.items():
            self.sums[arm] += rewards.sum()


def test_the_batched_form_is_asked_and_told_once_a_batch():
    run = Run(load_scenario([0, 1, 0], horizon=9, batch=3), Batched)
    assert pulls_of(run.scenario, Batched) == [0, 0, 0, 0, 0, 1, 1, 1, 2]
    heard = run.at().simulation.policy.inner._held.heard
    assert heard == [{0: [0, 0, 0], 2: []}, {0: [0, 0], 1: [1], 2: []}, {1: [1, 1], 2: [0]}]
    assert "give_pull() gave Arm 1 2 of batch 2's 3 pulls." in run.views(run.at(3)).why_next().text
    assert pulls_of(load_scenario(MEANS, horizon=4), Batched) == [0, 1, 2, 0]
    assert (vetted := check_policy(Batched)) and vetted.findings[0].check == "plays with batches"


@pytest.mark.parametrize(
    ("answer", "keys", "cause"),
    [
        (([0], [2]), {}, r"in round 1 give_pull\(\) returned 2 pulls in all, but a batch has 3"),
        (([3], [3]), {}, "returned arm 3, but the arms are 0 to 2"),
        (([0, 1], [4, -1]), {}, "none can be negative"),
        (([0], [3.0]), {}, "all whole numbers"),
        (0, {}, "returned 0, but must return as many arms as counts"),
        (([0], [3]), {"horizon": 10}, "no multiple of 3"),
        (([0], [3]), {"delay": 1}, "here there is a delay"),
    ],
)
def test_a_batch_that_cannot_be_played_is_refused(answer, keys, cause):
    policy = type("Wrong", (Batched,), {"give_pull": lambda self: answer})
    with pytest.raises(InputError, match=cause):
        Run(load_scenario(MEANS, **{"horizon": 9, "batch": 3} | keys), policy).at()


def test_a_policy_that_minds_late_rewards_is_vetted_with_them():
    assert check_policy(Diary).findings[0].check == "plays with late rewards"
