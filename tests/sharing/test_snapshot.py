import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from rich.cells import cell_len

from bandit_tui.sharing.shapes import CELL_HEIGHT, CELL_WIDTH, shape_of

SVG = "{http://www.w3.org/2000/svg}"


@pytest.mark.parametrize(
    ("flags", "pattern"),
    [
        ("--at 50%", r"round 20 / 40.*A +19 .*B +1 .*Pseudo-regret 0\.75"),
        ("--at 20 --view proof", r"realised regret +0\.75"),
        ("--at 20 --view table", r"B +(0\.25|\.25)"),
        ("--at 20 -a greedy -a uniform", r"greedy.*uniform"),
        ("--runs 3", r"3 runs.*greedy:ties=first +0\.75"),
        ("--runs 3 --over gap=0.25,0.5", r"6 runs.*0\.5 +0\.5"),
        ("--view lab --panel 2", r"m = 100.*exact +0\.02844"),  # Pr[Binomial(100, ½) ≥ 60]
        ("--stop 1", r"round 10 / 40.*Regret is 0\.75\..*Who is next"),
        ("--stop 1 --answer", r"It is A\."),
        ("--stop 2", r"round 30 / 40.*Reward table"),
    ],
)
def test_a_frame_is_complete(invoke, flags, pattern):
    text = invoke(f"snapshot lesson.toml --size 80x24 {flags}")
    assert re.search(pattern, text, re.DOTALL), text
    assert len(text.splitlines()) == 24 and max(map(cell_len, text.splitlines())) == 80


def test_the_preview_of_a_data_file_can_be_drawn(invoke):
    assert re.search(r"a +0\.667 +3 rows", invoke("snapshot table.txt --preview"))
    assert "data file" in invoke("snapshot lesson.toml --preview", status=2)
    invoke("snapshot table.txt --preview -o table.txt", status=2)


def test_the_svg_has_every_glyph_in_its_cell(invoke):
    invoke("snapshot odd.toml --at 33 -o odd.SVG")
    invoke("snapshot odd.toml --at 33 -o odd.txt")
    rows = Path("odd.txt").read_text(encoding="utf-8").splitlines()
    assert all(name in "".join(rows) for name in ("[/x]", "<b>&amp;", "广告", "\ufffd[2J🙂"))
    cells = {(cell_len(row[:x]), y): glyph for y, row in enumerate(rows) for x, glyph in enumerate(row)}
    picture, lettered = ElementTree.parse("odd.SVG"), {}
    for word in picture.iter(f"{SVG}text"):
        for x, glyph in zip(word.get("x").split(), word.text, strict=True):
            centring = cell_len(glyph) / 2 if word.get("text-anchor") == "middle" else 0
            lettered[float(x) / CELL_WIDTH - centring, float(word.get("y")) // CELL_HEIGHT] = glyph
    assert lettered == {cell: glyph for cell, glyph in cells.items() if glyph != " " and not shape_of(glyph)}
    starts = re.findall(r"M(\d+) (\d+)", "".join(path.get("d") for path in picture.iter(f"{SVG}path")))
    drawn = {(int(x) / CELL_WIDTH, int(y) / CELL_HEIGHT) for x, y in starts}
    assert drawn == {cell for cell, glyph in cells.items() if shape_of(glyph)}


def test_the_svg_refers_to_nothing_outside(invoke):
    text = invoke("snapshot lesson.toml --format svg --theme light")
    picture = ElementTree.fromstring(text)
    assert {one.tag.removeprefix(SVG) for one in picture.iter()} == {
        "svg",
        "title",
        "g",
        "rect",
        "path",
        "text",
    }
    assert picture.find(f"{SVG}title").text == "A </title> lesson"
    assert picture.find(f"{SVG}rect").get("fill") == "#ffffff"
    assert not re.search("url|href|@import", text)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("snapshot table.txt -o table.txt", "is an input"),
        ("snapshot lesson.toml -o a.png", ".svg or .txt"),
        ("snapshot lesson.toml --size 80", "like 80x24"),
        ("snapshot lesson.toml --size 99999x99999", "to 1000x300"),
        ("snapshot lesson.toml --at 41", "outside the run"),
        ("snapshot lesson.toml --stop 3", "This tour has 2"),
        ("snapshot lesson.toml --stop 1 --seed 4", "--seed has no effect"),
        ("snapshot lesson.toml --stop 2 --answer", "a stop that has one"),
        ("snapshot lesson.toml -o a.svg --theme terminal", "dark or light"),
        ("record odd.toml --tour", "has no tour"),
        ("record lesson.toml --at 30 --to 30", "must end after"),
        ("record lesson.toml --seconds 0", "more than 0"),
        ("record lesson.toml --view lab", "Use snapshot"),
        ("record lesson.toml -o a.gif", ".cast"),
    ],
)
def test_bad_input_leaves_the_files_alone(invoke, line, message):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert message in invoke(line, status=2)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_neither_command_needs_textual():
    script = """
import sys
sys.modules["textual"] = None
from bandit_tui.cli import main
for command in "snapshot", "record":
    main([command, "lesson.toml", "--at", "39"], standalone_mode=False)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert b"round 39 / 40" in done.stdout and b'"version":2' in done.stdout
