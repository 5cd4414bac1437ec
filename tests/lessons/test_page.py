"""docs/lessons.md against the code."""

import re
from pathlib import Path

from bandit_tui import check
from bandit_tui.core.course import Week
from bandit_tui.experiments.lab.plots import LAB_PLOTS
from bandit_tui.scenario.catalog import bundled_scenarios
from bandit_tui.scenario.tabs import TABS
from bandit_tui.scenario.tour_schema import Stop
from bandit_tui.study.cursor.events import EventKind
from bandit_tui.study.lessons.captions import ARM_VALUES, RUN_VALUES
from bandit_tui.study.lessons.quotes import RESULT_VALUES
from bandit_tui.study.session import modes
from tests.core.worlds import COMPARISON_PLOTS, SWEEP_PLOTS
from tests.lessons.touring import at_stop

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "lessons.md").read_text(encoding="utf-8")


def section(heading):
    return PAGE.split(f"### {heading}\n")[1].split("\n##")[0]


def first_column(heading):
    cells = re.findall(r"^\| (`.*?) \|", section(heading), re.MULTILINE)
    return sorted(re.findall(r"`\{?([\w-]+)\}?`", " ".join(cells)))


def test_the_course_is_listed_in_order():
    rows = [
        f"| {'' if place else week.heading.removeprefix('Week ') + ' '}| `{one.name}` | {one.description} |"
        for week in Week
        for place, one in enumerate(one for one in bundled_scenarios() if one.week is week)
    ]
    assert "|---|\n" + "\n".join(rows) + "\n\n" in PAGE


def test_every_key_event_and_placeholder_is_listed():
    assert first_column("Keys of a stop") == sorted(Stop.__struct_fields__)
    events = (DOCS / "app.md").read_text(encoding="utf-8").partition("## Events")[2]
    assert all(f"`{kind.name.lower()}`" in events for kind in EventKind)
    assert first_column("Placeholders") == sorted([*RUN_VALUES, *ARM_VALUES])
    assert all(f"`{{compare.{key}}}`" in section("Results of Compare") for key in RESULT_VALUES)


def test_every_view_is_listed_with_its_panels_in_order():
    assert first_column("Views") == sorted(TABS)
    assert all(", ".join(plots) in section("Views") for plots in (COMPARISON_PLOTS, SWEEP_PLOTS, LAB_PLOTS))


def test_the_example_plays(tmp_path):
    path = tmp_path / "example.toml"
    path.write_text(PAGE.split("```toml\n")[1].split("```")[0], encoding="utf-8")
    study = at_stop(path)
    assert study.plan.visit.texts()[2].startswith("Tea,")
    modes.visit_stop(study, 1)
    # 16·ln 2,000/0.5² + 1 = 487.5
    assert re.fullmatch(
        r"Coffee is out after \d+ pulls\. The theorem allows 487\.", study.plan.visit.texts()[0]
    )
    modes.visit_stop(study, 2)
    assert study.plan.round == 2000
    assert check(path)
