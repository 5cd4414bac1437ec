"""What the rules that pull the highest index share."""

import math
from typing import ClassVar

from bandit_tui.algorithms.parts.ceilings import Ceilings, LateCeilings, OpenCeilings
from bandit_tui.algorithms.parts.ranking import is_scanned
from bandit_tui.algorithms.parts.scans import FullScan, QuickScan
from bandit_tui.algorithms.parts.wording import TopScoreWords
from bandit_tui.core.compilable import is_built_in
from bandit_tui.core.policy import Bandit, Policy, Setting, View, fills_slates
from bandit_tui.core.seal import is_sealed
from bandit_tui.support.numbers import decimal
from bandit_tui.theory.guarantees import DEFAULT_C


def _index_line(_: Policy, view: View, arm: int) -> list[str]:
    return [view.mean_line(arm), f"index = {decimal(view.scores[arm])}"]


_WORDS_FOR_ANY_INDEX = {
    "score_name": "index",
    "score_in_words": TopScoreWords.score_in_words,
    "interval_kind": lambda _, setting: "the policy's own intervals",
    "explain_arm": _index_line,
}


def ceilings_for(setting: Setting, has_cheap_index: bool) -> Ceilings:
    if setting.lag:
        return LateCeilings(setting)
    if has_cheap_index and is_scanned(setting) and setting.plays == 1 and not setting.sleeping:
        return QuickScan(setting)
    is_open = setting.plays > 1 or setting.full_information or setting.sleeping
    return (OpenCeilings if is_open else Ceilings)(setting)


class IndexPolicy(TopScoreWords, Policy):
    """A rule gives `index` and `choose`, `level` if the round matters, and `update` if it has state."""

    pseudocode: ClassVar[tuple[str, ...]] = ("pull each arm once", "pull the arm with the highest UCB")

    def __init_subclass__(cls) -> None:
        """A user's own index is shown as such, since the parent's words would give the parent's formula."""
        if not is_built_in(cls) and vars(cls).keys() & {"index", "level", "radius", "update"}:
            pseudocode = tuple(line.replace("highest UCB", "highest index") for line in cls.pseudocode)
            for name, value in {**_WORDS_FOR_ANY_INDEX, "pseudocode": pseudocode}.items():
                if all(is_built_in(one) for one in cls.__mro__ if name in vars(one)):
                    setattr(cls, name, value)

    def level(self, bandit: Bandit, t: int) -> float:
        """The one number that every arm's index takes from the round t. It must not fall as t grows."""
        return 0.0

    def index(self, bandit: Bandit, arm: int, level: float) -> float:
        """It must not fall as the level rises."""
        raise NotImplementedError

    def update(self, bandit: Bandit, arm: int, reward: float) -> None:
        """In place of `observe`. If another arm's index changes too, call `index_changed`."""

    @fills_slates
    def highest_index(self, bandit: Bandit) -> int:
        """What `bandit.argmax` gives for every arm's index, without working them all out."""
        return self.ceilings.highest(self, bandit)

    def start(self, bandit: Bandit) -> None:
        super().start(bandit)
        # A user's subclass or wrapper may change an index in any way, at any time.
        setting = bandit.setting
        self.ceilings = (
            FullScan(setting) if is_sealed(bandit) else ceilings_for(setting, self._has_cheap_index)
        )

    def observe(self, bandit: Bandit, arm: int, reward: float) -> None:
        self.update(bandit, arm, reward)
        self.ceilings.reassess(self, bandit, arm)

    def index_changed(self, bandit: Bandit, arm: int) -> None:
        self.ceilings.reassess(self, bandit, arm)

    # Hints that make `highest_index` faster. The defaults suit any rule.

    _has_cheap_index: ClassVar[bool] = False
    """Whether it takes only a sum and a product or two of the level."""

    def alike(self, bandit: Bandit, arm: int, other: int) -> bool:
        """Whether the two arms are sure to have equal indices at every level."""
        return False

    def same_record(self, bandit: Bandit, arm: int, other: int) -> bool:
        return bool(bandit.counts[arm] == bandit.counts[other] and bandit.means[arm] == bandit.means[other])

    def clears(self, bandit: Bandit, arm: int, level: float, bar: float) -> bool:
        """Whether the index is sure to be above `bar`. A costly index can answer no when in doubt."""
        return self.index(bandit, arm, level) > bar

    def ceiling(self, bandit: Bandit, arm: int, level: float, near: float) -> float:
        """The index, which is likely to be `near`. A costly one can answer a little more."""
        return self.index(bandit, arm, level)

    def rounds_ahead(self, bandit: Bandit) -> int:
        """Ceilings that last longer are renewed less often, but leave more arms too close to call."""
        return int(2.0 * math.sqrt(math.sqrt(bandit.arms * bandit.round)))

    # What is drawn: the index, and the interval `shown_estimate` ± `radius`.

    def shown_score(self, bandit: Bandit, arm: int) -> float:
        return self.index(bandit, arm, self.level(bandit, bandit.round))

    def radius(self, bandit: Bandit, arm: int, level: float) -> float:
        return bandit.radius(arm, DEFAULT_C * bandit.log_horizon)

    def confidence_radius(self, bandit: Bandit, arm: int) -> float:
        return self.radius(bandit, arm, self.level(bandit, bandit.round))

    def confidence_interval(self, bandit: Bandit, arm: int) -> tuple[float, float]:
        estimate, radius = self.shown_estimate(bandit, arm), self.confidence_radius(bandit, arm)
        return (estimate - radius, estimate + radius) if radius < math.inf else (-math.inf, math.inf)

    def admits(self, bandit: Bandit, arm: int, level: float, value: float) -> bool:
        """Whether `value` is in the arm's interval. With no estimate, any is."""
        return not abs(self.shown_estimate(bandit, arm) - value) > self.radius(bandit, arm, level)

    def interval_holds(self, bandit: Bandit, arm: int, true_mean: float) -> bool:
        # The level of a few rounds ago gives a narrower interval, and needs no logarithm.
        return self.admits(bandit, arm, self.ceilings.low_level, true_mean) or self.admits(
            bandit, arm, self.level(bandit, bandit.round), true_mean
        )
