"""The records here come from programs written in this file, which share nothing with the package."""

import json
import math
import random
import shlex

import numpy as np
import pytest

from bandit_tui import InputError, Policy, Run, check, diff, load_scenario
from bandit_tui.algorithms.catalog import BUILT_IN
from bandit_tui.plugins.loading.specs import as_algorithm
from bandit_tui.runs.recording import pulls_of, record_of
from bandit_tui.runs.saving import save_scenario
from bandit_tui.study.cursor.cursor import Cursor
from bandit_tui.study.cursor.events import EventKind
from bandit_tui.study.cursor.narration import narrate
from bandit_tui.study.session.reloading import reload_files
from bandit_tui.study.session.study import Study
from tests.algorithms.pairings import BUDGET, IDENTIFYING, LINEAR_RULES, PAIRINGS

MEANS, ROUNDS = (0.3, 0.5, 0.6), 600


def ucb1(mean, n, t, luck):
    return mean + math.sqrt(2 * math.log(t) / n)


def thompson(mean, n, t, luck):
    return luck.betavariate(1 + mean * n, 1 + n - mean * n)


def program(index, seed=1, rounds=ROUNDS, epsilon=0.0, means=MEANS, slip_at=0):
    """It tries the arms backwards, and gives ties to the last."""
    luck, arms = random.Random(seed), range(len(means))
    counts, sums, rows = [0] * len(means), [0] * len(means), []
    for t in range(1, rounds + 1):
        scores = [index(sums[a] / counts[a], counts[a], t, luck) if counts[a] else math.inf for a in arms]
        arm = (min if t == slip_at else max)(arms, key=lambda a: (scores[a], a))
        arm = luck.choice(arms) if luck.random() < epsilon else arm
        reward = int(luck.random() < means[arm])
        counts[arm], sums[arm] = counts[arm] + 1, sums[arm] + reward
        rows.append((arm, reward))
    return rows


@pytest.fixture
def record(write):
    return lambda rows: write("".join(f"{arm},{reward}\n" for arm, reward in rows), "pulls.csv")


def test_ties_and_the_order_of_first_pulls_are_no_departures(record):
    assert diff(record(program(ucb1)), "ucb1").departures == 0


def test_a_departure_by_hand(cli, record):
    """After 1, 0, 0 the UCBs in round 4 are 1 + √(2 ln 4) = 2.665 and twice 1.665."""
    path = record([("a", 1), ("b", 0), ("c", 0), ("c", 1)])
    report = json.loads(cli(f"diff {path} -a ucb1 --json", 1).stdout)
    assert (report["rounds"], report["departures"]) == (4, 1)
    assert report["first_departure"] == {"round": 4, "pulled": "c", "expected": ["a"]}
    printed = cli(f"diff {path} -a ucb1", 1).stdout
    assert all(number in printed for number in ("2.665", "1.665"))
    screen = cli("snapshot -o screen.txt " + shlex.join(shlex.split(report["command"])[1:]))
    assert screen.exit_code == 0
    assert "departs" in (path.parent / "screen.txt").read_text()


def test_one_wrong_pull_is_one_departure_and_explained_by_nothing(record):
    audit = diff(record(program(ucb1, slip_at=400)), "ucb1")
    assert (audit.departures, audit.first_departure.round, audit.explanations) == (1, 400, [])


@pytest.mark.parametrize(
    ("index", "words"),
    [
        (lambda m, n, t, _: m + 2 * math.log(t) / n, "square root is missing"),
        (lambda m, n, t, _: m + math.sqrt(2 * math.log10(t) / n), "log₁₀"),
        (lambda m, n, t, _: m + math.sqrt(2 * math.log(ROUNDS) / n), "horizon T stands for"),
        (lambda m, n, t, _: m + math.sqrt(2 * math.log(t - 1) / n), "off by one, too low"),
        (lambda m, n, t, _: m + math.sqrt(0.7 * math.log(t) / n), "ucb1:c=0.7"),
        (lambda m, n, t, _: m + 0.5 * math.log(t) / n, "missing, and c is not 2: mean + 0.5·ln t/n"),
        (lambda m, n, t, _: m + math.sqrt(math.log(t - 1) / n), "Another constant: mean + √(1·ln (t − 1)/n)"),
        (lambda m, n, t, _: m + math.sqrt(2 * math.log10(t - 1) / n), "log₁₀ stands for ln"),
        (lambda m, n, t, _: m + math.sqrt(max(0, math.log(ROUNDS / 3 / n)) / n), "follow moss"),
        (lambda m, n, t, _: -m - math.sqrt(2 * math.log(t) / n), "lowest index"),
        (lambda m, n, t, _: m + math.sqrt(2 * math.log(max(1, t - 3)) / n), "not count the first pulls"),
    ],
)
def test_a_slip_is_named_and_nothing_else_is(record, index, words):
    [cause] = diff(record(program(index)), "ucb1").explanations
    assert words in cause.text
    assert not cause.algorithm or diff(record(program(index)), cause.algorithm).departures == 0


def test_counts_that_start_at_one_are_named_with_their_clock(record):
    luck, counts, sums, rows = random.Random(1), np.ones(3), np.zeros(3), []
    for _ in range(ROUNDS):
        arm = np.argmax(sums / counts + np.sqrt(2 * math.log(counts.sum()) / counts))
        rows.append((arm, int(luck.random() < MEANS[arm])))
        counts[arm], sums[arm] = counts[arm] + 1, sums[arm] + rows[-1][1]
    [cause] = diff(record(rows), "ucb1").explanations
    assert "Each count starts at 1" in cause.text and cause.text.endswith("√(2·ln (t + K − 1)/(n + 1)).")


def test_a_slip_in_another_rule_is_named(record):
    def tuned(mean, n, t, luck):
        budget = math.log(ROUNDS) / n
        return mean + math.sqrt(min(0.25, mean * (1 - mean) + math.sqrt(2 * budget)) * budget)

    assert "horizon T stands" in diff(record(program(tuned)), "ucb-tuned").explanations[0].text


def test_an_index_that_is_only_renewed_by_a_pull_is_named(record):
    luck, rows, indices = random.Random(1), [], [math.inf] * 3
    for t in range(1, ROUNDS):
        rows.append((arm := indices.index(max(indices)), int(luck.random() < MEANS[arm])))
        paid = [reward for pulled, reward in rows if pulled == arm]
        indices[arm] = ucb1(sum(paid) / len(paid), len(paid), t, luck)
    assert "latest pull" in diff(record(rows), "ucb1").explanations[0].text


@pytest.mark.parametrize(("steps", "lag", "words"), [(40, 1, "c=3, but t is off"), (9, 0, "c=3. No pull's")])
def test_a_kl_ucb_with_two_changes_is_named(record, steps, lag, words):
    def index(mean, n, t, luck):
        log_t = math.log(max(3, t - lag))
        low, high, budget = mean, 1 - 1e-13, log_t + 3 * math.log(log_t)
        for _ in range(steps):
            q = (low + high) / 2
            kl = sum(p * math.log(p / r) for p, r in ((mean, q), (1 - mean, 1 - q)) if p)
            low, high = (q, high) if n * kl <= budget else (low, q)
        return low

    assert words in diff(record(program(index)), "kl-ucb").explanations[0].text


def test_the_constant_of_successive_elimination_is_fitted(record):
    """Arms that pay 1 and 0 part in pass n once 2·√(c·ln 200/n) < 1, so pass 32 means 1.46 ≤ c < 1.51."""
    rows = [(0, 1), (1, 0)] * 32 + [(0, 1)] * 136
    assert [cause.algorithm for cause in diff(record(rows), "se").explanations] == ["se:c=1.5"]
    assert "went out in round 44" in diff(record(rows), "se:c=1").finding


@pytest.mark.parametrize("form", [".3f", ".3e", ".4g"])
def test_rounded_rewards_may_hide_which_arm_leads(record, form):
    """Arm 1 leads before the last pull, but trails once 1.2344 is written as 1.234."""
    rows = [(0, 1.2336), (1, 1.2344), (2, 0.00123456), (1, 1.2344), (1, 1.2331), (1, 1)]
    rows = [(arm, format(reward, form)) for arm, reward in rows]
    assert diff(record(rows), "greedy").departures == 0


def test_a_record_of_one_arm_does_not_pass(record):
    with pytest.raises(InputError, match="--arms"):
        diff(record([(0, 1)] * 9), "ucb1")


def exp3(eta, rounds, divides=True):
    luck, weights, rows = random.Random(1), np.ones(3, np.float32), []
    for _ in range(rounds):
        weights /= weights.sum()
        rows.append((arm := luck.choices(range(3), weights)[0], reward := int(luck.random() < MEANS[arm])))
        weights[arm] *= math.exp(-eta * (1 - reward) / (weights[arm] if divides else 1))
    return rows


def test_exp3_is_tested_only_until_rounding_errors_have_grown(record):
    audit = diff(record(exp3(0.05, 3000)), "exp3:eta=0.05")
    assert audit.departures == 0
    # Errors grow as exp(η·L), and L by about 0.7 a round: a millionfold in some 400 rounds.
    assert 200 < audit.rounds_tested < 1200
    assert diff(record(exp3(0.05, 400, divides=False)), "exp3:eta=0.05").first_departure


def test_a_pull_of_no_chance_departs(record):
    audit = diff(record([(0, 0), (1, 1), (0, 0), (0, 0)]), "exp3:eta=500")
    assert (audit.first_departure.round, audit.departures) == (3, 2)
    assert "no chance" in audit.finding


def test_passes_and_exploration_may_come_in_any_order(record):
    in_turn = [(arm, int(arm == 1)) for _ in range(2) for arm in (2, 0, 1)]
    assert diff(record([*in_turn, (1, 1)]), "etc:m=2").departures == 0
    assert diff(record([*in_turn, (0, 1)]), "etc:m=2").first_departure == (7, "0", ["1"])
    assert diff(record([(0, 1), (1, 1), (1, 0)]), "etc:m=1").departures == 0
    assert diff(record([*in_turn, (1, 1), (2, 0)]), "se").departures == 0
    assert diff(record([*in_turn, (1, 1), (1, 0)]), "se").first_departure == (8, "1", ["0", "2"])


@pytest.mark.parametrize("seed", range(3))
def test_right_randomised_programs_are_plausible(record, seed):
    assert diff(record(program(thompson, seed)), "thompson").departures == 0
    rare = program(lambda mean, *_: mean, seed, epsilon=0.2, means=(0.002, 0.003, 0.001, 0.002))
    assert diff(record(rare), "epsilon-greedy:epsilon=0.2").departures == 0


@pytest.mark.parametrize(
    ("rows", "reference"),
    [
        (program(lambda mean, n, t, luck: luck.betavariate(1 + mean * n, 1 + n)), "thompson"),
        (program(ucb1), "thompson"),
        (program(lambda mean, *_: mean, epsilon=0.5), "epsilon-greedy:epsilon=0.1"),
        ([(t % 3, 0) for t in range(200)], "uniform"),
    ],
)
def test_wrong_randomised_programs_are_not(record, rows, reference):
    assert diff(record(rows), reference).first_departure


def test_false_alarms_are_no_more_than_the_stated_rate():
    from bandit_tui.problems.recorded.wagers import Wagers

    alarms = 0
    for signs in np.random.default_rng(0).choice([-1, 1], (300, 60, 5)).tolist():
        wagers = Wagers(1)
        wagers.false_alarms, alarmed = 0.2, False
        for leads in signs:
            for feature, lead in enumerate(leads):
                wagers.settle(feature, lead)
            alarmed |= wagers.is_alarmed()
        alarms += alarmed
    assert 0 < alarms <= 0.2 * 300


@pytest.mark.parametrize(
    "name",
    [
        name
        for name in BUILT_IN
        if name
        not in (
            "hedge",
            "bayes-optimal",
            "exp4",
            "linucb",
            "monotone-ucb",
            "zooming",
            "ucb-knapsack",
            *LINEAR_RULES,
        )
    ],
)
def test_our_own_trace_follows_its_algorithm(cli, name):
    spec = name + ":discount=0.5" * (name == "gittins")
    goal = (
        "--goal best-arm" if PAIRINGS[name] is BUDGET else "--delta 0.5 --epsilon 0.4" * (name in IDENTIFYING)
    )
    cli(f"run --means 0.2,0.5,0.6 --horizon 150 {goal} -a {spec} --trace trace.csv")
    cli(f"diff trace.csv --horizon 150 {goal} -a {spec}")


@pytest.mark.parametrize("name", ["etc", "ucb1", "exp3"])
def test_a_doubled_trace_follows_its_algorithm_whatever_the_ties(cli, name):
    cli(f"run --means 0.5,0.5,0.6 --horizon 130 -a {name}:doubling=true --trace trace.csv")
    cli(f"diff trace.csv --horizon 130 -a {name}:doubling=true")


@pytest.mark.parametrize(
    "text",
    [
        "arm,reward\n1,1\n3,0\n",
        "1;1\n3;0\n",
        "\ufeffReward\tArm\r\n1\t1.0\r\n0\t3.0\r\n",
        "t,action,reward\n0,1,1\n1,3,0\n",
        "1 1\n3 0",
        "1.000e+00 1.000e+00\n3.000e+00 0.000e+00\n",
    ],
)
def test_records_as_programs_write_them(write, text):
    scenario = load_scenario(write(text, "pulls.csv"), pulls=True)
    assert (scenario.names, scenario.data.arms.tolist(), scenario.data.rewards.tolist()) == (
        ("1", "2", "3"),
        [0, 2],
        [1, 0],
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("arm,reward\n0,1\n1,\n", "line 3"),
        ("round,arm,reward\n1,0,1\n2,1,0\n1,0,1\n", "round 1 follows round 2"),
        ("0,1,1\n1,0,1\n", "--arm-column"),
        ("0,1\n1,0\n" * 9 + "oops,1\n", "line 19: the arms are numbers"),
    ],
)
def test_a_broken_record_is_refused(write, text, words):
    with pytest.raises(InputError, match=words):
        diff(write(text, "pulls.csv"), "ucb1")


def test_an_arm_that_was_never_pulled_counts_once_it_is_declared(record):
    path = record(program(ucb1, rounds=20))
    assert diff(path, "ucb1", arms=4).first_departure == (4, str(program(ucb1)[3][0]), ["3"])


def test_departures_are_events_and_why_has_both_pulls(record, tmp_path):
    run = Run(load_scenario(record(program(ucb1, slip_at=50, rounds=60)), pulls=True), "ucb1")
    cursor = Cursor(run)
    assert "but ucb1 would pull" in narrate(cursor.at(49)).upcoming
    assert [event.round for event in cursor.at(60).events if event.kind == EventKind.DEPARTURE] == [50]
    save_scenario(run, tmp_path / "saved.toml")
    assert Run(tmp_path / "saved.toml").at().results() == run.at().results()


class NoRoot(Policy):
    compiles = False

    def choose(self, bandit):
        if bandit.round <= bandit.arms:
            return bandit.round - 1
        return int(np.argmax(bandit.means + 2 * math.log(bandit.round) / bandit.counts))


class Dice(Policy):
    compiles = False

    def choose(self, bandit):
        return random.randrange(bandit.arms)


@pytest.mark.parametrize("shuffle", ["true", "false"])
def test_same_as_fails_what_a_regret_ceiling_passes(write, shuffle):
    blocks = '[[expect]]\nsame_as = "ucb1"\nruns = 2\n[[expect]]\nmetric = "regret"\nat_most = 25'
    path = write(f"means = [0.2, 0.7]\nhorizon = 200\nshuffle = {shuffle}\n{blocks}")
    assert check(path, algorithms=["ucb1:ties=first"]).passed
    unlike, low_regret = check(path, algorithms=[NoRoot]).verdicts
    assert (unlike.status, low_regret.status) == ("failed", "passed")
    assert "square root is missing" in unlike.actual


class CountsPulls(Policy):
    """UCB1 whose t is the number of pulls so far. It pulls the worst arm in one round, if it is told to."""

    compiles = False
    slip_at = 0

    def choose(self, bandit):
        if bandit.round <= bandit.arms:
            return bandit.round - 1
        index = bandit.means + np.sqrt(2 * math.log(bandit.counts.sum()) / bandit.counts)
        return int(index.argmin() if bandit.round == self.slip_at else index.argmax())


def test_same_as_takes_either_count_of_t_and_tells_of_the_real_slip():
    block = {"same_as": "ucb1", "runs": 2}
    task = load_scenario(MEANS, horizon=150, expect=[block])
    assert diff(Run(task, CountsPulls), "ucb1").first_departure.round < 140
    assert check(task, algorithms=CountsPulls).passed
    task = load_scenario(MEANS, horizon=150, expect=[block | {"algorithm": "CountsPulls:slip_at=140"}])
    assert "run 0: In round 140 " in check(task, algorithms=CountsPulls).verdicts[0].actual


def test_a_policy_opens_under_the_reference_at_its_departure_and_reloads(cli, write):
    """After 1, 0 the UCBs in round 3 are 1 + √(2 ln 3) = 2.482 and 1.482."""
    source = "class Mine:\n def select_arm(self): return min(self.t, 1)\n t = 0\n"
    mine = write(source + " def update(self, arm, reward): self.t += 1", "mine.py")
    task = write('means = [1, 0]\nhorizon = 3\ndistribution = "constant"')
    command = json.loads(cli(f"diff {task} --run 2 -a {mine} -a ucb1 --json", 1).stdout)["command"]
    screen = cli(command.replace("bandit-tui", "snapshot")).stdout
    assert all(text in screen for text in ("round 2 / 3", "departs", "2.482", "1.482"))
    assert "tells a policy more" in cli(f"snapshot {task} --full-information --pulls ucb1", 2).stderr
    assert "no scenario is given" in cli(f"snapshot --pulls {mine}", 2).stderr

    run = Run(task, as_algorithm(str(mine), load_code=True), 2)
    study = Study([Run(record_of(run, *pulls_of(run)), "ucb1")], 2)
    assert study.run.command(2) == command and study.run.at().game.departures == 1
    mine.write_text(mine.read_text().replace("min(self.t, 1)", "self.t % 2"))
    reload_files(study)
    assert study.run.at().game.departures == 0
    with pytest.raises(InputError, match="in no file"):
        save_scenario(study.run, task.with_name("saved.toml"))


def test_same_as_takes_no_metric(write):
    with pytest.raises(InputError, match="at_most has no meaning beside same_as"):
        check(write('means = [0.2, 0.7]\n[[expect]]\nsame_as = "ucb1"\nat_most = 3'))


def test_a_policy_is_held_against_sleeping_arms():
    scenario = load_scenario([0.3, 0.5, 0.6], awake=0.5, horizon=200)
    assert diff(Run(scenario, "sleeping-ucb:ties=first"), "sleeping-ucb").departures == 0
    assert diff(Run(scenario, "greedy"), "sleeping-ucb").explanations[0].algorithm == "greedy"


def test_a_random_reference_must_say_so(record):
    path = record(program(ucb1, epsilon=1, rounds=100))
    with pytest.raises(InputError, match="draws_lots"):
        diff(path, Dice)
    assert diff(path, type("Fair", (Dice,), {"draws_lots": True})).departures == 0


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("reference", ["ucb1", "epsilon-greedy"])
def test_compiled_code_finds_the_same_departures(record, reference):
    run = Run(load_scenario(record(program(lambda m, n, t, _: m + 1 / n)), pulls=True), reference)
    assert run.at(engine="compiled").results() == run.at(engine="interpreted").results()


def test_the_breakpoint_meets_departures_that_are_no_events(record):
    from bandit_tui.study.cursor.breakpoints import OnDeparture, next_hit

    cursor = Cursor(Run(load_scenario(record([(0, 0)] * 1500), pulls=True, arms=2), "ucb1"))
    events = [event.round for event in cursor.at(1500).events if event.kind == EventKind.DEPARTURE]
    assert len(events) < 1000 < 1490 < events[-1]
    assert [next_hit(cursor, [OnDeparture()], t, 1500).round for t in (1200, 1201)] == [1201, 1202]
