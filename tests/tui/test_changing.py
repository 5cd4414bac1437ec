import shlex

import pytest
from click.testing import CliRunner

from bandit_tui import Run, load_scenario
from bandit_tui.cli import main
from bandit_tui.cli.open import open_command
from bandit_tui.cli.opening import study_from
from bandit_tui.drawing.glyphs import reduced
from bandit_tui.drawing.sheet import Sheet
from bandit_tui.study.cursor.breakpoints import OnEvent, OnHeadline, OnPull, OnPulls
from bandit_tui.study.cursor.events import EventKind
from tests.tui.test_mashing import send

CONSTANTS = load_scenario([1, 0.5, 0], distribution="constant", horizon=1000)


async def test_choosing_an_algorithm_and_its_parameters(opened_app):
    async with opened_app(CONSTANTS, "se", at=300) as user:
        await user.press("a")
        await user.enter("etc")
        await user.enter("0")
        assert "at least 1" in user.dialog
        await user.press("backspace")
        await user.enter("10")
        assert user.dialog is None and "m=10" in user.text
        assert user.round == 300 and "Pseudo-regret 15 " in user.text and "╌ se" in user.text
        await user.press("a")
        await user.enter("etc:m=2")
        assert "Pseudo-regret 3 " in user.text


def rows(user):
    return "\n".join(str(option.prompt) for option in user.app.screen.query_one("OptionList").options)


async def test_the_pickers_go_by_weeks_offer_what_fits_and_search(opened_app):
    async with opened_app(load_scenario([0.5, 0.2], awake=0.5)) as user:
        await user.press("a")
        assert "Week 3: Sleeping arms" in rows(user) and "Not defined" not in rows(user)
        await user.press(*"week 2")
        offered, refused = rows(user).split("Not defined here")
        assert "KL-UCB" in offered and "Successive Elimination" in refused and "Greedy" not in rows(user)
        await user.press("escape", "o")
        await user.enter("hyped film")
        assert "Prior beliefs" in user.text


async def test_a_refused_algorithm_or_a_bad_file_leaves_the_run_as_it_was(opened_app, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "b.toml").write_text("means = [0.5, 7]")
    (tmp_path / "g.toml").write_text('title = "[/x] Mine"\nmeans = [0.5]')
    async with opened_app(load_scenario([0.5, 0.2], awake=0.5), at=9) as user:
        before = user.text
        await user.press("a")
        await user.enter("se")
        assert "Use sleeping-ucb" in user.dialog
        await user.press("escape", "o")
        await user.enter("b.toml")
        assert "mean is 7" in user.dialog
        await user.press("escape")
        assert user.text == before
        await user.press("o")
        await user.enter("g.toml")
        assert user.text.startswith(" [/x] Mine") and user.round == 0


async def test_a_what_if_is_copied_saved_and_never_overwrites_unasked(opened_app, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with opened_app(CONSTANTS, "etc:m=10", at=100) as user:
        await user.press("j", "j", "w", "down", "down")
        await user.enter("0.9")
        assert "Pseudo-regret 11 " in user.text
        await user.press("f", "s", "y")
        assert "--seed 1 --mean 'Arm 2=0.9' --force '101:Arm 2' -a etc:m=10 --at 101" in user.app.clipboard
        (tmp_path / "x.toml").write_text("mine")
        await user.press("W")
        await user.enter("x.toml")
        assert "exists" in user.dialog and (tmp_path / "x.toml").read_text() == "mine"
        await user.press("enter")
        assert Run(tmp_path / "x.toml").at(101).regret == pytest.approx(11.1)


async def test_the_copied_command_keeps_the_breakpoints_and_the_speed(opened_app):
    async with opened_app(speed=30) as user:
        points = OnEvent(EventKind.ELIMINATION), OnPull(1), OnPulls(4, 100), OnHeadline("regret", 12.5)
        user.app.main.do(lambda study: study.update(breakpoints=points))
        await user.press("+", "y")
    flags = "--break elimination --break pull=Banner --break pulls=Pop-up:100 --break regret=12.5 --speed 50"
    assert user.app.clipboard.endswith(flags)
    with open_command.make_context("open", shlex.split(user.app.clipboard)[1:]) as context:
        assert study_from(context.params)[0].plan.breakpoints == points


@pytest.mark.parametrize("text", ["pull", "pulls=Video:0", "regrets=3", "pull=Nobody"])
def test_a_breakpoint_that_cannot_be_read_is_refused(text):
    result = CliRunner().invoke(main, ["snapshot", "--break", text])
    assert result.exit_code == 2 and "--break" in result.output


async def test_the_copied_command_draws_the_same_screen(opened_app):
    async with opened_app("five-ads", "ucb:c=1", at=77) as user:
        await user.press("j", "j", "f", "x", "t", "5", "v")
        shown = user.text.splitlines()[2:-2]
        await user.press("y")
        words = shlex.split(user.app.clipboard)[1:]
    drawn = CliRunner().invoke(main, ["snapshot", *words, "--size", "80x24"], catch_exceptions=False).stdout
    assert [reduced(line, "ascii") for line in drawn.splitlines()[2:-2]] == [
        reduced(line, "ascii") for line in shown
    ]


async def test_a_race_and_its_first_difference(opened_app):
    async with opened_app(CONSTANTS, "etc:m=1") as user:
        await user.press("r", "enter", "d")
        assert user.round == 5 and "etc:m=1 pulls Arm 1, se pulls Arm 2" in user.text
        assert "● etc:m=1 1.5" in user.text and "▲ se 2" in user.text


async def test_playing_by_hand_and_the_quiz(opened_app):
    async with opened_app(CONSTANTS, "se") as user:
        await user.press("m", "j", "enter", "enter")
        assert user.round == 2 and "you 1" in user.text and "◇" not in user.text
        await user.press("t")
        assert "Pseudo-regret" in user.text
        await user.press("m", "l", "l", "z", "j", "j", "enter")
        assert "score 1 of 1" in user.text and "Right. Arm 3 ends pass 1." in user.text
        await user.press("enter", "l", "s")
        assert "score 1 of 1" in user.text and "moved on" in user.text
        await user.press("z", "m", "enter", "r", "enter")
        assert "played by hand" in user.text and user.round == 1


async def test_compare_opens_its_worst_run_in_the_stepper(opened_app):
    scenario = load_scenario([0.6, 0.4], horizon=20, algorithms=["se"])
    regrets = [Run(scenario, "etc:m=2", index).at().regret for index in range(200)]
    async with opened_app(scenario, "etc:m=2") as user:
        await user.press("7")
        assert "200 runs" in user.text
        await user.press("enter")
        assert user.app.main.moment.lane.snapshot.regret == max(regrets) == pytest.approx(0.2 * 18)
        await user.press("7", "left", "left", "enter")
        assert "Pseudo-regret 0.4 " in user.text and "the best of 200" in user.text


async def test_keys_in_a_burst_mean_what_they_would_one_by_one(opened_app, monkeypatch):
    monkeypatch.setattr("bandit_tui.tui.screen.LONG_SECONDS", 60)
    async with opened_app(CONSTANTS, "se") as user:
        send(user.app, "m", "j", "enter", "enter", "j", "enter", "u", "5")
        await user.until(lambda: "Reward table" in user.text)
        await user.settle()
        assert user.app.main.moment.plan.game.arms == [1, 1]
        send(user.app, "h", "y")
        await user.until(lambda: user.app.clipboard)
        assert user.app.clipboard.endswith("--at 1 --view table --arm 'Arm 3' --pulled 2,2")


async def test_the_hint_offers_play_while_paused_work_is_under_way(opened_app):
    async with opened_app(CONSTANTS) as user:
        for status, hint in (("paused 20/s", "space play"), ("playing 20/s", "space pause")):
            user.app.main.viewer.draw(sheet := Sheet(80, 24), status, "searching")
            assert hint in sheet.text() and "searching (Esc)" in sheet.text()


async def test_a_sweep_in_the_app(opened_app):
    async with opened_app(
        load_scenario([1, 0], distribution="constant", horizon=20, algorithms=["etc"])
    ) as user:
        await user.press("7", "w", "down", "down")
        await user.enter("m=3,7")
        assert [line.strip("│ ").split() for line in user.text.splitlines()[-4:-2]] == [
            ["3", "3"],
            ["7", "7"],
        ]
        for _ in range(4):
            await user.press("v")
        assert "400 runs" in user.text


async def test_the_lab_shows_the_exact_tail_and_follows_its_keys(opened_app):
    async with opened_app(size=(120, 40)) as user:
        await user.press("8")
        assert all(chance in user.text for chance in ("0.02844", "0.1353", "0.6065"))
        await user.press("right", "up")
        assert "m = 160" in user.text and "ε = 0.15" in user.text
        await user.press("w")
        await user.enter("uniform")
        assert "Uniform" in user.text


async def test_the_help_and_the_palette_offer_the_actions(opened_app):
    async with opened_app(CONSTANTS, "se") as user:
        await user.press("?")
        assert "reverse to a breakpoint" in user.dialog and "Pull each active arm once" in user.dialog
        await user.press("escape", "/")
        await user.enter("the end")
        assert (user.round, user.dialog) == (1000, None)
        await user.press("/")
        await user.enter("a round")
        await user.enter("7")
        assert (user.round, user.dialog) == (7, None)
