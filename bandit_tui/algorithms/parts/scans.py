"""The highest index, found by working out every arm's."""

import math
from typing import TYPE_CHECKING

from bandit_tui.algorithms.parts.ceilings import Ceilings
from bandit_tui.core.policy import Bandit, Setting
from bandit_tui.support.arrays import only_if

if TYPE_CHECKING:
    from bandit_tui.algorithms.parts.index import IndexPolicy

# A ceiling pays if the favourite lasts this many rounds, on average over about the last `_MEMORY`.
_SHORT_REIGN, _MEMORY = 4, 16


class FullScan(Ceilings):
    """Works out every index in every round, and so assumes nothing about them."""

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.scanned_round = 0

    def highest(self, rule: "IndexPolicy", bandit: Bandit) -> int:
        level = rule.level(bandit, bandit.round)
        # A slate goes by one set of indices.
        for arm in range(bandit.arms if bandit.place == 0 or self.scanned_round != bandit.round else 0):
            self.ranking.values[arm] = rule.index(bandit, arm, level)
        self.scanned_round = bandit.round
        self.favourite = bandit.argmax(self.ranking.values)
        return self.favourite

    def reassess(self, rule: "IndexPolicy", bandit: Bandit, arm: int) -> None:
        # The good event is tested next, at the level of the round to come.
        self.low_level = rule.level(bandit, bandit.round + 1)


class QuickScan(FullScan):
    """For a cheap index and a few arms, where working them all out costs less than finding which to skip.

    It keeps one ceiling, over all the favourite's rivals, and none while the arms are taking turns.
    """

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.unrest = _MEMORY
        """Above 0 while favourites' reigns are short."""

    def highest(self, rule: "IndexPolicy", bandit: Bandit) -> int:
        has_expired = bandit.round >= self.last_round
        if has_expired or not rule.clears(bandit, self.favourite, self.low_level, self.rival_ceiling):
            self.scan(rule, bandit)
        return self.favourite

    def reassess(self, rule: "IndexPolicy", bandit: Bandit, arm: int) -> None:
        if arm != self.favourite:
            self.rival_ceiling = max(self.rival_ceiling, rule.index(bandit, arm, self.high_level))

    def scan(self, rule: "IndexPolicy", bandit: Bandit) -> None:
        self.renew(rule, bandit)
        scores, level = self.ranking.values, self.low_level
        leader, top, second = 0, -math.inf, -math.inf
        # `Ranking.winner` in the same pass, since a second pass makes the whole round a fifth slower.
        for arm in range(len(scores)):
            scores[arm] = score = rule.index(bandit, arm, level)
            leader = max(leader, arm * int(score > top))
            top, second = max(top, score), max(second, min(top, score))
        before, self.favourite = self.favourite, leader
        if second == top < math.inf:
            self.draw_lots(bandit, self.ranking.reaching(top, bandit.awake, self.finalists)[0])
        self.note_unrest(bandit.round, self.favourite != before)
        is_calm = self.last_round > bandit.round + 1
        self.rival_ceiling = self.ceiling_of_rivals(rule, bandit) if is_calm else math.inf

    def renew(self, rule: "IndexPolicy", bandit: Bandit) -> None:
        """In unrest each level is worked out a round ahead, so that the scan need not wait for it."""
        t = bandit.round
        self.low_level = self.high_level if t == self.last_round else rule.level(bandit, t)
        if t >= self.last_round:
            self.last_round = t + (1 if self.unrest > 0 else rule.rounds_ahead(bandit))
            self.high_level = rule.level(bandit, self.last_round)

    def note_unrest(self, t: int, has_changed: bool) -> None:
        unrest = self.unrest + _SHORT_REIGN * int(has_changed) - (t - self.scanned_round)
        self.unrest, self.scanned_round = max(-_MEMORY, min(unrest, _MEMORY)), t

    def ceiling_of_rivals(self, rule: "IndexPolicy", bandit: Bandit) -> float:
        ceiling, level = -math.inf, self.high_level
        for arm in range(bandit.arms):
            ceiling = max(ceiling, only_if(arm != self.favourite, rule.index(bandit, arm, level)))
        return ceiling
