"""Stops, placeholders and mistakes, on arms with constant rewards so that all can be worked by hand."""

import re

import pytest
from click.testing import CliRunner

from bandit_tui import check, expectations, verify
from bandit_tui.cli import main
from bandit_tui.plugins.loading.specs import as_algorithm
from bandit_tui.study.session import modes
from bandit_tui.support.errors import InputError
from tests.lessons.touring import at_stop, frame

# λ = √(0.1·ln 100 / n) = 0.6786/√n. Poor goes once 2λ < 0.75, at n = 4, in round 12.
# Fair goes once 2λ < 0.5, at n = 8, in round 20.
ARMS = """
horizon = 100
algorithms = ["se:c=0.1"]
distribution = "constant"
arms = [{ name = "Good", mean = 1 }, { name = "Fair: 2", mean = 0.5 }, { name = "Poor", mean = 0.25 }]
"""
RACE = 'at = 12\nalgorithm = ["se:c=0.1", "greedy"]\narm = "Poor"'


def snapshot(*words):
    return CliRunner().invoke(main, ["snapshot", *map(str, words)], catch_exceptions=False).output


@pytest.fixture
def tour(tmp_path):
    def opened(*stops, caption="Look."):
        path = tmp_path / "lesson.toml"
        path.write_text(
            ARMS + "".join(f"[[tour]]\ncaption = '''{caption}'''\n{stop}\n" for stop in stops), "utf-8"
        )
        return at_stop(path)

    return opened


@pytest.mark.parametrize(
    ("stop", "round_", "arm"),
    [
        ("", 0, None),
        ("at = 7\narm = 2", 7, 1),
        ('at = "50%"', 50, None),
        ('event = "elimination"', 12, 2),
        ('event = "elimination"\nnth = 2', 20, 1),
        ('event = "elimination"\narm = "Good"', 12, 0),
        ('event = "commitment"\nalgorithm = "etc:m=3"', 9, 0),
        ('event = "leader"', 20, 0),
    ],
)
def test_a_stop_finds_its_round_and_its_arm(tour, stop, round_, arm):
    plan = tour(stop).plan
    assert (plan.round, plan.view.arm) == (round_, arm)


@pytest.mark.parametrize(
    ("caption", "shown"),
    [
        ("{round} {horizon} {regret} {reward}", "12 100 5 7"),
        ("{active} {tried} {last} {paid} {next} {leader} {best}", "2 3 Poor 0.25 Good Good Good"),
        ("{arm} {pulls} {share} {true_mean} {gap}", "Poor 4 33% 0.250 0.750"),
        ("{lcb} {mean} {ucb} {radius}", "-0.089 0.250 0.589 0.339"),
        # 1.6·ln 100 = 7.368, so the bound is 7.368/0.5 + 7.368/0.75 + 1.25, and Poor's is 7.368/0.75² + 1.
        ("{bound} {pull_bound} {bound:2} {pull_bound::2}", "25.81 14 none none"),
        ("{regret:2} {pulls::2} {pulls:Good:2} {pulls:1:2} {score:Good:2}", "1.25 1 10 10 1.000"),
        ("{pulls:Fair: 2} {pulls:Fair: 2:2} { pulls : good }", "4 1 4"),
        ("{{round}} {{{round}}}", "{round} {12}"),
        ("two\n  lines", "two lines"),
    ],
)
def test_placeholders(tour, caption, shown):
    assert tour(RACE, caption=caption).plan.visit.texts()[0] == shown


def test_placeholders_before_the_first_pull(tour):
    visit = tour("arm = 1", caption="{last} paid {paid}; {mean} {ucb} {share}").plan.visit
    assert visit.texts()[0] == "nobody paid nothing; – ∞ 0%"


def test_a_caption_stays_text(tour):
    screen = frame(tour('question = "\\u001b[2J"', caption="[bold]Look[/bold]"))
    assert "[bold]Look[/bold]" in screen
    assert "\x1b" not in screen


def test_the_answer_comes_before_the_next_stop_and_the_tour_loops(tour):
    study = tour('at = 1\nquestion = "Who?"\nanswer = "It is {next}."', "at = 2")
    assert "It is" not in frame(study)
    modes.advance_tour(study)
    assert "It is Fair: 2." in frame(study)
    modes.advance_tour(study)
    assert (study.plan.round, modes.tour_is_over(study.plan)) == (2, True)
    modes.advance_tour(study)
    assert (study.plan.round, study.plan.visit.answered) == (1, False)


@pytest.mark.parametrize(
    ("stop", "message"),
    [
        ('at = 3\nevent = "miss"', "both at and event. Keep one."),
        ("nth = 2", "nth counts events"),
        ('answer = "Yes."', "an answer but no question"),
        ('view = "race"', "a race needs two to four algorithms"),
        ('view = "race"\nalgorithm = "ucb"', "a race needs two to four algorithms"),
        ("runs = 10", 'go with view = "compare"'),
        ('sweep = "c=1,2"', 'go with view = "compare"'),
        ("epsilon = 0.2", 'go with view = "lab"'),
        ("means = { Por = 1 }", "Did you mean 'Poor'?"),
        ('means = { Poor = "high" }', "means: each value must be a number"),
        ("means = [1, 0]", "means lists 2 for 3 arms"),
        ("parameters = { k = 1 }", "unknown parameter 'k'"),
        ("parameters = { c = -1 }", "c is -1"),
        ('view = "lab"\npanel = "tail"', "unknown panel of lab 'tail'. Did you mean 'tails'?"),
        ('question = "{compare.maen}"', "Did you mean 'mean'?"),
        ('question = "{compare.mean:2}"', "'2' is not the number of an algorithm"),
        ('question = "{compare.slope}"', "a slope needs a sweep over the horizon"),
        ('view = "compare"\nsweep = "c=1,2"\nquestion = "{compare.mean@3}"', "unknown value of c '3'"),
        ('view = "prof"', "'prof'"),
        ('event = "elimination"\nnth = 3', "this run has no elimination number 3. Change nth"),
        ("at = 101", "round 101 is outside the run"),
        ('arm = "Por"', "Did you mean 'Poor'?"),
        ('algorithm = "ubc"', "Did you mean 'ucb'?"),
        ('question = "{regert}"', "{regert}: unknown placeholder 'regert'. Did you mean 'regret'?"),
        ('question = "{true mean}"', "Did you mean 'true_mean'?"),
        ('question = "{ucb}"', "{ucb}: it needs an arm. Write {ucb:NAME}"),
        ('question = "{ucb:Por}"', "{ucb:Por}: unknown arm 'Por'"),
        ('question = "{regret:2}"', "{regret:2}: '2' is not the number of an algorithm. This stop has 1."),
        ('question = "{ucb:Good:0}"', "'0' is not the number of an algorithm"),
    ],
)
def test_a_mistake_names_its_stop_and_its_cause(tour, stop, message):
    with pytest.raises(InputError, match=re.escape(message)) as raised:
        modes.advance_tour(tour("", stop))
    assert re.search(r"lesson\.toml.*tour.*2", str(raised.value))


def test_check_names_every_stop_that_cannot_be_shown(tour, tmp_path):
    stops = {
        'at = "100%"\nquestion = "{ucb:Poor}"': None,
        'question = "?"\nanswer = "{regert}"': "Did you mean 'regret'?",
        'event = "elimination"\nnth = 2\nquestion = "{ucb}"': None,
        'event = "elimination"\nalgorithm = "ucb1"': "no elimination number 1",
        "at = 101": "outside the run",
        'view = "compare"\nsweep = "c=1,2"': None,
        'view = "compare"\nsweep = "c=1,oops"': "oops",
        'view = "lab"\nm = 10_001': "10,001",
        'means = { Poor = 1 }\nparameters = { c = 2 }\nquestion = "{compare.worst}"': None,
        "means = { Por = 1 }": "Did you mean 'Poor'?",
        'view = "table"\npanel = "every"': "Choose from: used, all",
        'question = "{compare.mean@1}"': "this stop has none",
    }
    tour(*stops)
    [verdict] = check(tmp_path).verdicts
    wanted = [f"stop {n}: .*{re.escape(cause)}.*" for n, cause in enumerate(stops.values(), 1) if cause]
    assert verdict.status == "failed"
    assert re.fullmatch("\n".join(wanted), verdict.actual)
    with pytest.raises(AssertionError, match="lesson tour"):
        verify(*expectations(tmp_path))
    tour(*(stop for stop, cause in stops.items() if not cause))
    assert check(tmp_path)


def test_a_stop_that_is_not_there(tour):
    with pytest.raises(InputError, match=r"There is no stop 2\. This tour has 1\."):
        modes.visit_stop(tour(""), 1)
    with pytest.raises(InputError, match="This scenario has no tour"):
        tour()


@pytest.mark.parametrize(
    ("change", "shown", "before"),
    [
        # Three pulls of each arm, with gaps of 0.5 and 0.75 unless they are moved.
        ('means = { "Fair: 2" = 1, 3 = 0 }', "3", 3.75),
        ("means = [1, 0.75, 0.75]", "1.5", 3.75),
        ("parameters = { m = 2 }", "2.5", 3.75),
    ],
)
def test_a_stop_changes_the_run_and_keeps_the_old_curve(tour, change, shown, before):
    plan = tour(f'at = 50\nalgorithm = "etc:m=3"\n{change}', caption="{regret}").plan
    assert (plan.visit.texts()[0], plan.ghost.curve.values[-1]) == (shown, before)


@pytest.mark.parametrize(
    ("view", "name", "number"),
    [("compare", "Numbers", 5), ("lab", "mgf", 2), ("table", "all", 1), ("proof", "arms", 0)],
)
def test_a_stop_names_its_panel(tour, view, name, number):
    assert tour(f'view = "{view}"\npanel = "{name}"').plan.view.panel == number


@pytest.mark.parametrize(
    ("keys", "caption", "shown"),
    [
        # Greedy tries each arm once and etc three times. Every run is the same.
        (
            "",
            "{compare.runs} {compare.mean} {compare.worst:2} {compare.best_arm_share:2}",
            "2 1.25 3.75 94.0%",
        ),
        ('sweep = "horizon=10,20"', "{compare.total_reward@10} {compare.total_reward:2}", "8.75 16.25"),
        ('sweep = "horizon=10,20"', "{compare.slope}", "0.000"),
    ],
)
def test_a_caption_quotes_compare(tour, tmp_path, keys, caption, shown):
    study = tour(f'view = "compare"\nruns = 2\nalgorithm = ["greedy", "etc:m=3"]\n{keys}', caption=caption)
    assert "…" in frame(study).splitlines()[3]
    # The comparison is played for the caption even while another tab shows.
    screen = snapshot(tmp_path / "lesson.toml", "--stop", "1", "--view", "run")
    assert screen.splitlines()[3].strip("│| ") == shown


def test_a_stop_shows_a_policy_that_is_given_and_runs_no_other(tour, tmp_path):
    source = "from bandit_tui import Policy\nclass Mine(Policy):\n    compiles = False\n    arm = 1\n"
    (mine := tmp_path / "mine.py").write_text(
        source + "    def choose(self, bandit):\n        return self.arm\n"
    )
    tour("", 'at = 4\nalgorithm = ["yours", "Mine:arm=2"]', caption="Lost {regret}.")
    lesson = tmp_path / "lesson.toml"
    assert "Lost 2." in snapshot(lesson, "-a", mine, "--stop", "2")
    assert check(lesson, algorithms=[as_algorithm(str(mine), load_code=True)])
    assert "stop 2: this stop shows a policy of yours" in check(lesson).verdicts[0].actual
    with pytest.raises(InputError, match="only the command line may run"):
        tour(f"algorithm = '{mine}'")


def test_the_last_stop_of_a_lesson_outside_the_course_promises_no_next_lesson(tmp_path):
    (file := tmp_path / "mine.toml").write_text('means = [0.9, 0.5]\n[[tour]]\ncaption = "The end."')
    assert "e first stop" in frame(at_stop(file))
    assert "e next lesson" in frame(at_stop("priors", 4))
