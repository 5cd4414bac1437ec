"""The highest index, found without working out every arm's in every round."""

import math
from typing import TYPE_CHECKING

import numpy as np

from bandit_tui.algorithms.parts.ranking import ranking_for
from bandit_tui.core.compilable import Compilable
from bandit_tui.core.policy import Bandit, Setting

if TYPE_CHECKING:
    from bandit_tui.algorithms.parts.index import IndexPolicy


class Ceilings(Compilable):
    """An idle arm's index never falls, so one worked out for a later round is a ceiling until then.

    Most rounds are settled by comparing the favourite's index with its rivals' ceiling.
    """

    def __init__(self, setting: Setting) -> None:
        self.ranking = ranking_for(setting)
        """Each index at `high_level`. A lone favourite's is out of date until the next contest."""
        self.favourite = 0
        self.finalists = np.zeros(setting.arms, np.int64)
        self.tied = 0
        """How many of `finalists` share the lead until the ceilings expire; 0 if the favourite is alone."""
        self.tied_score = 0.0
        self.drawn_place = 0
        self.forget()

    def forget(self) -> None:
        self.last_round = 0
        """Until then the level stays between `low_level` and `high_level`."""
        self.low_level, self.high_level = 0.0, -math.inf
        self.rival_ceiling = math.inf

    def highest(self, rule: "IndexPolicy", bandit: Bandit) -> int:
        if bandit.round > self.last_round:
            self.renew(rule, bandit)
        leader = self.finalists[0] if self.tied > 0 else self.favourite
        if not rule.clears(bandit, leader, self.low_level, self.rival_ceiling):
            self.hold_contest(rule, bandit)
        elif self.tied > 0:
            self.draw_lots(bandit, self.tied)
        return self.favourite

    def reassess(self, rule: "IndexPolicy", bandit: Bandit, arm: int) -> None:
        """The arm's index has changed for some reason other than time."""
        if self.tied > 0 or arm != self.favourite:
            before, ceiling = self.ranking.values[arm], rule.index(bandit, arm, self.high_level)
            self.ranking.change(arm, ceiling)
            if self.tied > 0:
                if before == ceiling == self.tied_score and self.floor(rule, bandit, arm) == ceiling:
                    return
                self.leave_tie(arm)
            self.rival_ceiling = max(self.rival_ceiling, ceiling)

    def leave_tie(self, arm: int) -> None:
        later = self.finalists[self.drawn_place : self.tied]
        if len(later) > 0 and later[0] == arm:
            self.tied -= 1
            for place in range(len(later) - 1):
                later[place] = later[place + 1]
        else:
            self.tied, self.rival_ceiling = 0, math.inf

    def renew(self, rule: "IndexPolicy", bandit: Bandit) -> None:
        self.last_round = bandit.round + rule.rounds_ahead(bandit)
        high_level = rule.level(bandit, self.last_round)
        self.low_level = high_level if self.last_round == bandit.round else rule.level(bandit, bandit.round)
        if high_level != self.high_level:
            self.high_level, self.rival_ceiling, self.tied = high_level, math.inf, 0
            for arm in range(bandit.arms):
                self.ranking.values[arm] = rule.index(bandit, arm, high_level)
            self.ranking.rebuild()

    def hold_contest(self, rule: "IndexPolicy", bandit: Bandit) -> None:
        self.ranking.change(self.favourite, rule.index(bandit, self.favourite, self.high_level))
        self.tied = 0
        self.favourite, self.rival_ceiling = self.ranking.winner(bandit.awake)
        floor = self.floor(rule, bandit, self.favourite)
        if floor <= self.rival_ceiling and floor < math.inf:
            self.photo_finish(rule, bandit, floor)
        if bandit.sleeping:
            self.tied, self.rival_ceiling = 0, math.inf

    def floor(self, rule: "IndexPolicy", bandit: Bandit, arm: int) -> float:
        level = self.low_level
        return self.ranking.values[arm] if level == self.high_level else rule.index(bandit, arm, level)

    def photo_finish(self, rule: "IndexPolicy", bandit: Bandit, bar: float) -> None:
        """Compare the exact indices of the arms that could reach `bar`."""
        finalists, ceilings = self.finalists, self.ranking.values
        count, rivals = self.ranking.reaching(bar, bandit.awake, finalists)
        if self.low_level < self.high_level:
            self.low_level = rule.level(bandit, bandit.round)
        tied, top, top_ceiling, lasting = 0, -math.inf, -math.inf, True
        for place in range(count):
            arm = finalists[place]
            twin = tied > 0 and ceilings[arm] == top_ceiling and rule.alike(bandit, arm, finalists[0])
            score = top if twin else self.floor(rule, bandit, arm)
            if score > top:
                tied, top, lasting = 0, score, True
                rivals, top_ceiling = max(rivals, top_ceiling), ceilings[arm]
            elif score < top or score == math.inf:
                rivals = max(rivals, ceilings[arm])
                continue
            elif not (twin or ceilings[arm] == top_ceiling == top):
                lasting, rivals = False, max(rivals, ceilings[arm])
            finalists[tied] = arm
            tied += 1
        self.draw_lots(bandit, tied)
        self.tied, self.tied_score = tied if lasting and tied > 1 else 0, top
        self.rival_ceiling = rivals if lasting else math.inf

    def draw_lots(self, bandit: Bandit, tied: int) -> None:
        self.drawn_place = 0 if tied == 1 or bandit.first_ties else bandit.integer(tied)
        self.favourite = self.finalists[self.drawn_place]


class LateCeilings(Ceilings):
    """Arms wait for their first reward, and meanwhile share the pulls."""

    first_highest = Ceilings.highest

    def highest(self, rule: "IndexPolicy", bandit: Bandit) -> int:
        arm = self.first_highest(rule, bandit)
        is_waiting = self.ranking.values[arm] == math.inf  # Asked here too, since a loop is not inlined.
        return bandit.least_pulled_at_infinity(self.ranking.values, arm) if is_waiting else arm


class OpenCeilings(Ceilings):
    """Has no lasting favourite, and no stale ceiling: for slates, sleeping arms and full information."""

    def highest(self, rule: "IndexPolicy", bandit: Bandit) -> int:
        if bandit.round > self.last_round:
            self.renew(rule, bandit)
        self.favourite, rivals = self.ranking.winner(bandit.awake)
        if not rule.clears(bandit, self.favourite, self.low_level, rivals):
            floor = self.floor(rule, bandit, self.favourite)
            if floor < math.inf:
                self.photo_finish(rule, bandit, floor)
        self.ranking.set_aside(bandit, self.favourite)
        return self.favourite

    def reassess(self, rule: "IndexPolicy", bandit: Bandit, arm: int) -> None:
        self.ranking.change(arm, rule.ceiling(bandit, arm, self.high_level, self.ranking.values[arm]))

    def floor(self, rule: "IndexPolicy", bandit: Bandit, arm: int) -> float:
        return rule.index(bandit, arm, self.low_level)
