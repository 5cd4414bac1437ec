"""The bundled scenarios: their listing, their tours and their expectations."""

import re
from itertools import takewhile

import pytest

from bandit_tui.drawing.glyphs import reduced
from bandit_tui.experiments.checks.checking import check, expectations
from bandit_tui.runs.loading import load_scenario
from bandit_tui.scenario.catalog import bundled_scenarios
from bandit_tui.scenario.tabs import TABS
from bandit_tui.study.lessons.captions import filled
from bandit_tui.study.session import modes
from tests.lessons.touring import at_stop, frame

COURSE = bundled_scenarios()
NAMES = [entry.name for entry in COURSE]


def banner(screen):
    """The lines of the box under the tabs."""
    return [line[1:-1].strip() for line in takewhile(lambda line: line[0] in "│|", screen.splitlines()[3:])]


def words(*texts):
    return " ".join(texts).split()


def numbers_in(*texts):
    return re.findall(r"-?\d(?:[\d,.]*\d)?%?", " ".join(texts))


def quoted_numbers(study):
    """Those that the words on show take from the run."""
    plan, lanes = study.plan, study.settle().lanes
    stop = study.run.scenario.file.tour[plan.visit.number]
    text = stop.question + (stop.answer if plan.visit.answered else stop.caption)
    values = (filled(one, lanes, plan.view)[0] for one in re.findall(r"\{[^{}]+\}", text))
    return [value for value in values if isinstance(value, str) and numbers_in(value) == [value]]


def test_the_listing_is_ordered_and_fits_the_picker():
    assert len(COURSE) >= 18
    assert len({(entry.week, entry.order) for entry in COURSE}) == len(COURSE)
    assert len({entry.title for entry in COURSE}) == len(COURSE)
    assert [entry.name for entry in COURSE if len(entry.description) > 115 or not 4 <= entry.stops <= 7] == []


def test_the_course_shows_every_tab():
    assert {stop.view for name in NAMES for stop in load_scenario(name).file.tour} == set(TABS)


@pytest.mark.parametrize("name", NAMES)
def test_every_stop_is_found_filled_and_shown_whole(name):
    study = at_stop(name)
    scenario = study.run.scenario
    assert scenario.file.expect
    assert max(map(len, scenario.names)) <= 10
    while True:
        visit, screen = study.plan.visit, frame(study)
        texts = visit.texts()[1:] if visit.answered else visit.texts()[:2]
        assert words(*banner(screen)) == words(*texts)
        assert len(banner(screen)) <= 4
        assert not {"{", "}"} & set("".join(texts))
        assert not {"–", "∞", "nobody", "none"} & {word.strip(".,:") for word in words(*texts)}
        page = screen.splitlines()
        del page[2 : 4 + len(banner(screen))]
        assert [one for one in quoted_numbers(study) if one not in numbers_in(*page)] == [], visit.number + 1
        if visit.awaits_answer:
            assert "Next:" not in screen.replace("Next: what do you think?", "")
            assert not any(line.rstrip("│ ").endswith("  next") for line in screen.splitlines())

        plain = [reduced(text, "ascii") for text in texts]
        assert "".join(plain).count("?") == "".join(texts).count("?")
        assert "".join(words(*banner(frame(study, "ascii")))) == "".join(words(*plain))
        if modes.tour_is_over(study.plan):
            break
        modes.advance_tour(study)
    assert visit.number + 1 == len(scenario.file.tour)


@pytest.mark.parametrize(
    ("name", "number", "placeholders", "assumed"),
    [
        ("greedy-trap", 1, "{mean:Worse} {mean:Better}", "1.000 0.000"),
        ("explore-first", 2, "{arm}", "Blue"),
        ("explore-first", 3, "{pulls:Blue:2} {pulls:Green:3}", "10 2,000"),
        ("five-ads", 2, "{active} {leader}", "5 Video"),
        ("five-ads", 3, "{arm} {leader}", "Pop-up Video"),
        ("five-ads", 4, "{active}", "2"),
        ("optimism", 1, "{leader} {next}", "Video Pop-up"),
        ("mystery", 3, "{best} {pulls:Bell:3}", "Bell 94"),
        ("jumps", 2, "{true_mean:Band A}", "0.200"),
        ("small-c", 3, "{arm}", "Better"),
        ("sleeping", 1, "{best} {next}", "Slow Slow"),
        ("food-stalls", 2, "{next}", "Truck"),
        ("stock-market", 3, "{leader} {tried}", "Tech 4"),
        ("adversary", 2, "{last} {leader}", "Decoy Decoy"),
        ("contexts", 2, "{next} {best}", "Gardens Gardens"),
        ("priors", 4, "{leader}", "Unknown"),
        ("jumps", 2, "{leader} {best}", "Band A Band C"),
        ("testbed", 1, "{last} {best}", "Arm 3 Arm 10"),
        ("testbed", 2, "{tried} {leader}", "10 Arm 10"),
        ("forty-arms", 2, "{active} {next} {pulls}", "1 Arm 1 242"),
        ("find-or-earn", 2, "{arm}", "Drug A"),
        ("peeking", 2, "{round} {arm}", "546 New page"),
        ("halving", 3, "{arm} {pulls}", "Arm 1 300"),
        ("restaurants", 1, "{tried}", "5"),
    ],
)
def test_the_seed_gives_the_luck_that_the_caption_describes(name, number, placeholders, assumed):
    study = at_stop(name, number)
    assert "".join(filled(placeholders, study.settle().lanes, study.plan.view)) == assumed


def test_a_lab_stop_shows_only_the_plot_of_its_caption_in_a_large_window():
    screen = frame(at_stop("concentration", 4), size=(160, 50))
    assert "moment generating function" in screen and "Sample means" not in screen


@pytest.mark.parametrize("name", NAMES)
def test_every_expectation_is_met(name):
    assert [(one.title, one.details) for one in check(name, jobs=1).verdicts if not one.passed] == []


def test_a_bare_check_covers_the_course():
    assert {one.scenario.name for one in expectations()} == set(NAMES)
