import shlex
import threading

import pytest
from click.testing import CliRunner

from bandit_tui import Run, load_scenario
from bandit_tui.cli import main
from bandit_tui.runs.previewing import Request

# By size, small sells (10 + 20) / 2 = 15 and large (30 + 60) / 2 = 45. By offer, 1 sells 20 and 2 sells 40.
SHOPS = "size,offer,sales\nsmall,1,10\nlarge,1,30\nsmall,2,20\nlarge,2,60\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "shops.csv").write_text(SHOPS)
    return tmp_path


def previewed(user):
    """The preview's lines, without their padding."""
    return [" ".join(line.strip("│| ").split()) for line in user.app.screen.canvas.sheet.text().splitlines()]


def shows(user, *starts):
    return all(any(line.startswith(start) for line in previewed(user)) for start in starts)


async def click(user, words, below=""):
    lines = user.app.screen.canvas.sheet.text().splitlines()
    top = next(y for y, line in enumerate(lines) if below in line)
    y = next(y for y in range(top, len(lines)) if words in lines[y])
    await user.pilot.click(offset=(lines[y].index(words), y))
    await user.settle()


async def open_file(user, name):
    await user.press("o")
    user.app.screen.query_one("Input").value = name
    await user.press("enter")


def listed(user):
    return [
        str(option.prompt)[2:].split("  ")[0]
        for option in user.app.screen.query_one("OptionList").options
        if option.id
    ]


async def test_a_candidate_opens_saves_and_is_copied_as_a_command_that_works(opened_app):
    async with opened_app() as user:
        await open_file(user, "shops.csv")
        await user.press("down")
        assert shows(user, "1 20.000 2 rows", "y copy --arm-column offer --reward-column sales")
        await user.press("up")
        assert shows(user, "small 15.000 2 rows", "large 45.000 2 rows")
        await user.press("W", "enter")
        assert shows(user, "Saved shops.toml") and Run("shops.toml").true_means.tolist() == [15, 45]
        await user.press("W", "enter")
        assert "exists" in user.dialog
        await user.press("escape", "enter", "y")
        assert user.dialog is None and user.text.startswith(" shops.csv")
        again = CliRunner().invoke(main, ["snapshot", *shlex.split(user.app.clipboard)[1:]])
        assert again.exit_code == 0 and "large" in again.stdout and "rewards: 'sales'" in again.stderr


async def test_the_mouse_picks_the_kind_and_the_roles(opened_app):
    async with opened_app(size=(120, 40)) as user:
        await open_file(user, "shops.csv")
        await click(user, "table", below="Read it as")
        assert shows(user, "offer 1.500 4 rows", "sales 30.000 4 rows")
        await click(user, "log", below="Read it as")
        await click(user, "sales", below="Read it as")
        await click(user, "0 unused")
        await click(user, "offer", below="Read it as")
        await click(user, "1 arms")
        assert shows(user, "No column holds the rewards")
        await user.press("enter")
        await click(user, "sales", below="Read it as")
        await click(user, "sales", below="Read it as")
        assert shows(user, "1 20.000 2 rows", "2 40.000 2 rows")
        await click(user, "costs")  # Each now pays minus its sales.
        assert shows(
            user, "1 -20.000", "2 -40.000", "y copy --arm-column offer --reward-column sales --minimise"
        )
        await click(user, "leave")
        assert user.dialog is None and user.text.startswith(" Five ads")


async def test_a_refused_file_is_mended_and_can_be_read_again(opened_app, folder):
    (folder / "t.csv").write_text("[b]A,B,C\n1,0,0\n0,1,oops\n1,0,1\n1,1,0\n")
    async with opened_app(charset="ascii") as user:
        await open_file(user, "t.csv")
        assert shows(user, "Line 3, column 'C'") and "".join(previewed(user)).isascii()
        await user.press("m")
        await user.enter("oops")
        assert shows(user, "[b]A 0.750 4 rows", "C 0.333 3 rows", "y copy --missing oops")
        await user.press("enter", "s")
        await open_file(user, "another")
        await user.press("right", "0", "enter", "y")
        assert user.app.main.moment.run.scenario.names == ("[b]A", "C")
        assert "--columns '[b]A,C' --missing oops" in user.app.clipboard and "--seed 1" in user.app.clipboard


async def test_keys_are_answered_during_a_long_read_and_enter_waits_for_it(opened_app, monkeypatch):
    may_end, outcome = threading.Event(), Request.outcome
    monkeypatch.setattr(Request, "outcome", lambda *arguments: may_end.wait(60) and outcome(*arguments))
    async with opened_app() as user:
        await user.press("o")
        await user.pilot.press(*"shops.csv", "enter")
        await user.until(lambda: hasattr(user.app.screen, "state") and shows(user, "Reading the whole file"))
        await user.pilot.press("right", "right", "2", "enter")
        assert shows(user, "Column 'sales'", "Reading the whole file")
        may_end.set()
        await user.until(lambda: user.text.startswith(" shops.csv"))
        assert user.app.main.moment.run.true_means.tolist() == [15, 45]


async def test_a_wide_file_scrolls_both_ways(opened_app, folder):
    rows = [[f"ad{n}" for n in range(40)], *([str((n + row) % 2) for n in range(40)] for row in range(4))]
    (folder / "wide.csv").write_text("\n".join(map(",".join, rows)))
    async with opened_app(load_scenario("wide.csv")) as user:
        await open_file(user, "another")
        assert shows(user, "ad0 ad1 ad2", "ad0 0.500", "y copy It needs no flags")
        await user.press("end", "space", *["pagedown"] * 6)
        assert any(line.endswith("ad38 ad39") for line in previewed(user))
        assert shows(user, "ad38 0.500", "Read a table of 39 arms")


async def test_browsing_lists_what_opens_and_runs_nothing(opened_app, folder, monkeypatch):
    monkeypatch.setenv("HOME", str(inner := folder / "[b]data"))
    inner.mkdir()
    (inner / "Two.toml").write_text('title = "Two"\nmeans = [0.5, 0.2]')
    for name in ("policy.py", ".hidden.csv", "photo.png", "log.csv.gz"):
        (inner / name).write_text("open('ran', 'w')")
    (inner / "broken.csv").symlink_to("nowhere")
    async with opened_app() as user:
        await open_file(user, "browse")
        assert listed(user) == ["shops.csv", "..", "~", "[b]data/"]
        await user.enter("dat")
        assert listed(user) == ["log.csv.gz", "Two.toml", "..", "~"]
        await user.press("left")
        assert "shops.csv" in listed(user)
        await user.press(*"~/tw")
        assert listed(user) == ["Two.toml"]
        await user.press("enter", "y")
        assert user.text.startswith(" Two") and "'[b]data/Two.toml'" in user.app.clipboard
    assert not list(folder.rglob("ran"))


async def test_a_visitor_cannot_browse_or_preview(opened_app):
    scenario = load_scenario("shops.csv", arm_column="size", reward_column="sales")
    async with opened_app(scenario, visitor=True) as user:
        for typed in ("browse…", "read again…", "/"):
            await open_file(user, typed)
            assert "only the scenarios in this list" in user.dialog
            await user.press("escape")


async def test_propensities_are_found_and_can_be_left_unused(opened_app, folder):
    (folder / "p.csv").write_text("ad,click,propensity\nA,1,0.2\nB,0,0.8\nA,0,0.8\nB,1,0.2\n")
    async with opened_app() as user:
        await open_file(user, "p.csv")
        assert shows(user, "▶ arms rewards propensities", "A 0.800")  # 5 / (5 + 1.25)
        await user.press("end", "space")
        assert shows(user, "A 0.500")
        await user.press("enter", "y")
        assert "--propensity-column ''" in user.app.clipboard


async def test_a_record_offers_nothing_that_needs_true_means(opened_app, folder):
    (folder / "pulls.csv").write_text("0,1\n1,0\n1,1\n")
    async with opened_app(load_scenario("pulls.csv", pulls=True), size=(120, 40)) as user:
        for key, refusal in {"t": "no true means", "f": "none can be forced", "D": "no true means"}.items():
            await user.press(key)
            assert refusal in user.text
        for key, offer in {"2": "force this arm", "4": "Press t", "5": "reveal", "6": "press D"}.items():
            await user.press(key)
            assert offer not in user.text
