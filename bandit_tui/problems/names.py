"""The names of a scenario's arms, and finding an arm by what a user wrote."""

from collections.abc import Sequence

from bandit_tui.core.setting import Setting
from bandit_tui.support.errors import InputError, located, unknown
from bandit_tui.support.numbers import number_from, whole_number
from bandit_tui.support.text import printable


def distinct_names(given: Sequence[str | int | None]) -> tuple[str, ...]:
    """Printable, and numbered where they repeat, so that a name always means one arm."""
    wanted = [
        printable(str("" if name is None else name)).strip() or f"Arm {n}" for n, name in enumerate(given, 1)
    ]
    taken, repeats, names = set(wanted), dict.fromkeys(wanted, 0), []
    for name in wanted:
        repeats[name] += 1
        if repeats[name] > 1:
            while f"{name} ({repeats[name]})" in taken:
                repeats[name] += 1
            name = f"{name} ({repeats[name]})"
            taken.add(name)
        names.append(name)
    return tuple(names)


def arm_named(arm: str | int, names: Sequence[str], positions: Sequence[float] = ()) -> int:
    """The index of the arm with this name or else, counting from 1, this number. x=0.3 is the nearest."""
    if (text := str(arm).strip()) in names:
        return names.index(text)
    if positions and not text.isdecimal():
        return _nearest(text, positions)
    alike = [index for index, name in enumerate(names) if name.casefold() == text.casefold()]
    if len(alike) == 1:
        return alike[0]
    if not (text.isdecimal() and len(text) < 9):
        raise unknown("arm", text, names)
    if not 1 <= int(text) <= len(names):
        raise InputError(f"there is no arm {text}. Give a name, or a number from 1 to {len(names):,}.")
    return int(text) - 1


def _nearest(text: str, positions: Sequence[float]) -> int:
    if not text.lower().startswith("x="):
        raise InputError(f"'{text[:40]}' is no point of the curve. Write it like x=0.3.")
    x, first, last = number_from(text[2:]), positions[0], positions[-1]
    if not first <= x <= last:
        raise InputError(f"x={x:g} is off the curve, which goes from {first:g} to {last:g}.")
    return round((x - first) / (last - first) * (len(positions) - 1))


def forced_pull(text: str, names: Sequence[str], setting: Setting) -> tuple[int, int]:
    """Its round, and its arm's index."""
    with located(f"forced pull '{text}'"):
        when, colon, arm = text.partition(":")
        if not colon or (":" in arm and "," in arm and arm.strip() not in names):
            raise InputError("write each pull on its own as ROUND:ARM, such as 12:2.")
        if not 1 <= (t := whole_number(when)) <= setting.horizon:
            raise InputError(f"the round must be from 1 to the horizon, {setting.horizon:,}.")
        return t, arm_named(arm, names, setting.positions)
