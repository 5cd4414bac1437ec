"""Numbers as people read and type them."""

import math
import re
from collections.abc import Iterable
from decimal import Decimal

from bandit_tui.support.errors import InputError

POINTED_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.000")
"""10.000 is ten to some people and ten thousand to others."""
_COMMA_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+")


def decimal(value: float, places: int = 3) -> str:
    """A mean or a bound: fixed places while that stays short, and never a false zero."""
    if math.isnan(value):
        return "–"
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    if abs(value) >= 1e7 or 0 < abs(value) < 0.5 * 10.0**-places:
        return f"{value:.{max(places - 2, 1)}e}"
    return f"{value + 0.0:.{places}f}"


def amount(value: float) -> str:
    """A regret or a total: about four figures, with no trailing zeros."""
    if not math.isfinite(value):
        return decimal(value)
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value + 0.0:.4g}"


def rounded(value: float, figures: int) -> float:
    return float(f"{value:.{figures}g}")


def p_value(chance: float) -> str:
    return "p < 0.001" if chance < 0.001 else f"p = {chance:.2g}"


def percent(share: float | None) -> str:
    """Never 0% or 100% unless it is."""
    if share is None:
        return "–"
    if share in (0, 1):
        return f"{share:.0%}"
    return "<0.1%" if share < 0.0005 else ">99.9%" if share >= 0.9995 else f"{share:.1%}"


def times(factor: float) -> str:
    """A factor as it stands in front of a formula."""
    return "" if factor == 1 else f"{factor:.4g}·"


def places_to_show(size: float, figures: int) -> int:
    """The decimal places at which a positive number shows this many figures. Hundreds are -2."""
    return figures - 1 - math.floor(math.log10(size))


def places_for(values: Iterable[float]) -> int:
    """From three to seven decimal places, so that the largest value shows three figures."""
    largest = max((abs(value) for value in values if math.isfinite(value)), default=0.0)
    return min(7, max(3, places_to_show(largest, 3))) if largest else 3


def places_to_tell(first: float, second: float) -> int:
    """The fewest decimal places, from three, at which two different numbers look different."""
    for places in range(3, 18):
        if first == second or f"{first:.{places}f}" != f"{second:.{places}f}":
            return places
    return 17


def told_apart(first: float, second: float) -> tuple[str, str]:
    places = places_to_tell(first, second)
    return decimal(first, places), decimal(second, places)


def sum_shown(base: float, offset: float, places: int = 3) -> str:
    """'0.086 + 0.409 = 0.496'. Each number is rounded on its own, so the last digits need not add up."""
    total = decimal(base + offset, places)
    if not max(abs(base), abs(offset)) < 1e7:
        return total
    return f"{decimal(base, places)} {'+' if offset >= 0 else '−'} {decimal(abs(offset), places)} = {total}"


def tidy(value: float, magnitude: float) -> float:
    """Without the rounding of arithmetic on numbers of this size, so that 0.1 + 0.2 is the 0.3 one types."""
    return round(value, places_to_show(magnitude, 13)) + 0.0 if magnitude else value


def whole_number(text: str) -> int:
    """'2500', '2,500', '2_500' or '2.5e3'."""
    digits = text.strip()
    try:
        number = Decimal(digits.replace(",", "") if _COMMA_THOUSANDS.fullmatch(digits) else digits)
        if abs(number) < 10**20 and number == int(number) and not POINTED_THOUSANDS.fullmatch(digits):
            return int(number)
    except ArithmeticError:
        pass
    raise InputError(f"'{text}' is not a whole number. Write it like 2500 or 1e6.")


def number_from(text: str) -> float:
    """'0.5', '5e-1' or '50%'."""
    digits = text.strip().replace("−", "-")
    try:
        # Moving the point, unlike dividing by 100, makes 7.3% exactly 0.073.
        number = float(Decimal(digits[:-1]).scaleb(-2) if digits.endswith("%") else digits)
        if math.isfinite(number):
            return number
    except (ValueError, ArithmeticError):
        pass
    raise InputError(f"'{text}' is not a number. Write it like 0.5 or 50%.")


def amount_from(text: str) -> float:
    """For a total, where '1,000' can only be a thousand."""
    whole, point, rest = text.strip().partition(".")
    return number_from(whole.replace(",", "") + point + rest if _COMMA_THOUSANDS.fullmatch(whole) else text)


def numbers_from(text: str) -> list[float]:
    """'0.9,0.5', '0.9 0.5', '[0.9, 0.5]' or '90%;50%'."""
    listing = text.strip("[](),; \t\r\n")
    items = [item.strip() for item in re.split("[,;]", listing)]
    if len(items) == 1:
        items = listing.split()
    if "," in listing and _has_commas_within_numbers(listing, items):
        raise InputError(
            f"'{text[:60]}' seems to have commas inside its numbers. Write each with a decimal point, "
            "like 0.9,0.5 or 0.0,9.0."
        )
    if not items:
        raise InputError("no number is given. Write a list like 0.9,0.5.")
    return [number_from(item) for item in items]


def points_from(text: str) -> list[list[float]]:
    """'0:0.2,0.6:0.9'."""
    points = [point.split(":") for point in text.split(",")]
    if any(len(point) != 2 for point in points):
        raise InputError("write each point as X:MEAN, like 0:0.2,0.6:0.9,1:0.1.")
    return [[*map(number_from, point)] for point in points]


def _has_commas_within_numbers(listing: str, items: list[str]) -> bool:
    if ";" in listing or any(re.match(r"0\d|\d+ +\d", item) for item in items):
        return True
    # 0,9,0,5 hardly means four arms, but 0,9 and 0,1,0,1 may well mean what they say.
    in_pairs = re.fullmatch(r"(-?0,\d+, *)+-?0,\d+", listing)
    return bool(in_pairs) and not set(items) <= {"0", "1"}


def parse_round(text: str, horizon: int) -> int:
    """A round from 0 to `horizon`, given as a whole number or a percentage."""
    text = text.strip()
    try:
        target = round(number_from(text) * horizon) if text.endswith("%") else whole_number(text)
    except (ValueError, OverflowError):
        raise InputError(f"'{text}' is not a round. Write it like 2500, 1e6 or 50%.") from None
    if not 0 <= target <= horizon:
        raise InputError(
            f"round {target:,} is outside the run. Choose one from 0 to the horizon, {horizon:,}."
        )
    return target


def brief(value: float, width: int) -> str:
    """With as many places, up to three, as fit."""
    forms = (*(decimal(value, places) for places in (3, 2, 1, 0)), f"{value:.0e}".replace("e+", "e"))
    return next((form for form in forms if len(form) <= width), forms[-1])


def means_by_arm(moves: Iterable[str]) -> dict[str, float]:
    """From texts such as 'Tea=0.7'. 'none' stands for no arm."""
    means = {}
    for move in (move for move in moves if move.strip().lower() != "none"):
        arm, equals, mean = move.rpartition("=")
        if not equals:
            raise InputError(f"write '{move[:40]}' as ARM=MEAN, such as 2=0.7.")
        means[arm.strip()] = number_from(mean)
    return means
