"""What the screen says and shows of a round, as data. A problem overrides what is particular to it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bandit_tui.core.plot import Plot, Trace
from bandit_tui.core.snapshot import Snapshot
from bandit_tui.core.view import Explanation
from bandit_tui.support.arrays import Floats, Ints
from bandit_tui.support.numbers import amount, brief
from bandit_tui.theory.guarantees import Guarantee

Phrase = tuple[str, str | int]
"""Text, and its ink: "text", "muted", "note", "good" or "bad", or an arm's index for that arm's colour."""


class ArmColumn(NamedTuple):
    heading: str
    width: int
    text: Callable[[int], str]
    """For an arm."""
    ink: str = "text"


def number_column(heading: str, values: Floats, width: int = 6) -> ArmColumn:
    return ArmColumn(heading, max(width, len(heading)), lambda arm: brief(values[arm], width))


def count_column(heading: str, counts: Ints, most: int) -> ArmColumn:
    return ArmColumn(heading, max(5, len(f"{most:,}")), lambda arm: f"{counts[arm]:,}")


def share_column(heading: str, shares: Floats, ink: str = "text") -> ArmColumn:
    return ArmColumn(heading, 5, lambda arm: f"{shares[arm]:.1%}" if shares[arm] < 0.9995 else "100%", ink)


def bound_column(limits: Floats) -> ArmColumn:
    """The most pulls that a theorem allows."""
    return ArmColumn("bound", 9, lambda arm: amount(np.floor(limits[arm])), "note")


class ArmTable(NamedTuple):
    """A row for each arm, which ends in a bar."""

    columns: Sequence[ArmColumn]
    bars: Floats
    limits: Floats | None = None
    """With these, each bar is a gauge that is full at its arm's limit."""
    bar_heading: str = ""
    marks: Floats | None = None
    """Drawn over the bars, on the same scale."""


class PairTable(NamedTuple):
    name: str
    width: int
    cell: Callable[[int, int], tuple[str, str]]
    """The text and its ink, for i and j."""


class Triangles(NamedTuple):
    """Tables over the pairs i < j of these arms."""

    arms: Ints
    tables: Sequence[PairTable]


class Cells(NamedTuple):
    """A table whose rows are not the arms. Columns and rows that do not fit are left off the end."""

    headings: Sequence[Phrase]
    rows: Sequence[Sequence[Sequence[Phrase] | float]]
    """A number is drawn as a bar, which is full at 1. A row may be short."""
    alignment: str = ""
    """< or > for each column, by default <."""
    more_rows: int = 0
    """How many were left out, for the time that they would take."""


class Spot(NamedTuple):
    point: Sequence[float]
    glyph: str
    ink: str | int
    """As in a `Phrase`."""
    name: str = ""
    """Written beside it, if there is room."""


class Plane(NamedTuple):
    label: str
    frame: Floats
    """Rows of x and y that the axes must hold."""
    path: Floats
    """More such rows, joined in order. A NaN lifts the pen."""
    spots: Sequence[Spot]
    """Later ones lie on top."""
    crowd: ArrayLike = ()
    """Rows of x and y, too many for spots. They lie beneath all else."""
    to_scale: bool = True
    """Whether a unit is as long on both axes. Otherwise x counts things."""


class Planes(NamedTuple):
    """Side by side, as many as fit."""

    each: Sequence[Plane]


class Exhibit(NamedTuple):
    """A panel of the Proof tab, or the Run tab's picture."""

    name: str
    title: str
    body: ArmTable | Cells | Triangles | Planes | Plot | str
    subtitle: str = ""
    above: Sequence[Sequence[Phrase]] = ()
    below: Sequence[Sequence[Phrase]] = ()
    """Lines of text."""
    arms_along: Callable[[Floats], Ints] | None = None
    """For a plot: the arms that a click selects, at these shares of its width."""


class Theorem(NamedTuple):
    """Numbers to set side by side in the Proof tab, each with its label, and what to make of them."""

    title: str
    rows: Sequence[tuple[str, Phrase]]
    remarks: Sequence[Phrase] = ()


class Views:
    def __init__(self, snapshot: Snapshot, guarantee: Guarantee | None) -> None:
        self.snapshot, self.guarantee = snapshot, guarantee
        self.setting = snapshot.bandit.setting

    def latest_round(self) -> str:
        """What happened, in a round that played some arm."""
        snapshot, game = self.snapshot, self.snapshot.game
        paid = (f"{self.name_of(arm)} paid {amount(game.paid(n))}" for n, arm in enumerate(snapshot.played))
        return " and ".join(paid) + "."

    def name_of(self, arm: int) -> str:
        bandit = self.snapshot.bandit
        return self.snapshot.names[arm] + " (forced)" * bool(bandit.forced and arm == bandit.pulled)

    def pseudocode(self) -> Sequence[str]:
        return self.snapshot.simulation.policy.pseudocode

    def aftermath(self) -> Explanation | None:
        """What the algorithm made of the latest round."""
        return self.snapshot.simulation.policy.explain_aftermath(self.snapshot)

    def why_next(self) -> Explanation:
        """Called only when there is a next pull, which the user has not forced."""
        return self.snapshot.simulation.policy.explain_round(self.snapshot)

    def why_not(self, arm: int) -> str:
        """Why an awake arm is not pulled next."""
        return self.snapshot.simulation.policy.explain_passed_over(self.snapshot, arm)

    def ending(self) -> str:
        """Why the run is over."""
        early = self.snapshot.round < self.setting.horizon
        return "The run has stopped" if early else "The horizon is reached"

    def situation(self) -> Sequence[Phrase]:
        """A line to stand in place of the active set."""
        return ()

    @property
    def shows_bounds(self) -> bool:
        """Whether the arms have columns for their LCB and UCB."""
        return True

    def arm_columns(self, *, wide: bool) -> list[ArmColumn]:
        """Further ones for the Run tab."""
        return []

    def standing_width(self) -> int:
        return 0

    def standing(self, arm: int) -> tuple[str, str] | None:
        """A word and its ink, for the end of an active arm's row."""
        return None

    def cost_of(self, arm: int, shows_truth: bool) -> str:
        """What the arm has to do with the run's result, for the Arm tab."""
        return ""

    def picture(self, shows_truth: bool, hides_next: bool) -> Exhibit | None:
        """To head the Run tab. In a small window it takes turns with the arms."""
        return None

    def pointer_to(self, arm: int) -> Trace | None:
        """To add to a picture that is a plot, where the user has selected this arm."""
        return None

    def exhibits(self, hides_next: bool) -> Sequence[Exhibit]:
        return ()

    def outcome(self) -> Phrase | None:
        """To head the Proof tab, in place of the good event."""
        return None

    def theorem(self) -> Theorem | None:
        """In place of the algorithm's bound."""
        return None

    def why_no_bound(self) -> str:
        """If the setting rules out every algorithm's."""
        return ""
