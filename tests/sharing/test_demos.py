"""The lesson in docs/demos.md works as printed."""

import re
from pathlib import Path

PAGE = (Path(__file__).parents[2] / "docs" / "demos.md").read_text(encoding="utf-8")


def test_the_lesson_with_its_own_policy_passes_shows_and_records(invoke):
    for name, text in re.findall(r"```\w+\n# (\w+\.\w+)\n(.*?)```", PAGE, re.DOTALL):
        Path(name).write_text(text, encoding="utf-8")
    lines = re.findall(r"^bandit-tui ((?!serve).*noise\.toml.*?)(?: +#.*)?$", PAGE, re.MULTILINE)
    checking, opening, recording = lines
    assert "2 passed, 0 failed" in invoke(f"{checking} --jobs 1")
    assert "leads after 20 rounds" in invoke(f"snapshot {opening}")
    invoke(recording)
    assert "Noise" in Path("lesson.cast").read_text(encoding="utf-8")
    assert "add: -a FILE.py:Noisy" in invoke("snapshot noise.toml --stop 1", status=2)
