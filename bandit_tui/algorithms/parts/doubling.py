"""The doubling trick, which frees any rule from knowing the horizon."""

import math
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from typing import Self

import numpy as np

from bandit_tui.algorithms.parts.restarts import Restarting, SinceRestart
from bandit_tui.core.bandit import NOBODY
from bandit_tui.core.compilable import Compilable, compiled_as, restore
from bandit_tui.core.policy import Bandit, Explanation, Floats, Guarantee, Policy, Setting, View
from bandit_tui.core.seal import is_sealed, sealed
from bandit_tui.support.arrays import constant

_LIKE_THE_RULE = ("pseudocode", "drawn_as", "score_name", "compares_lcbs", "draws_lots")


def stage_settings(setting: Setting) -> list[Setting]:
    """With the horizons 2, 4, 8, …, until they cover the run."""
    return [replace(setting, horizon=2 << number) for number in range((setting.horizon + 1).bit_length() - 1)]


class _SealedStage(SinceRestart):
    """For a user's rule."""

    def __init__(self, bandit: Bandit, unplayed: Bandit) -> None:
        super().__init__(bandit, unplayed)
        self.seal = sealed(bandit)

    def _compiled_seen(self) -> Bandit:
        return sealed(self.bandit)

    @compiled_as(_compiled_seen)
    def seen(self) -> Bandit:
        return self.seal


class _OneRule(Compilable):
    def __init__(self, rule: Policy) -> None:
        self.rule = rule

    def at(self, number: int) -> Policy:
        return self.rule


class _Rules(Compilable):
    """A list as a tree, since compiled code has parts but no lists."""

    def __init__(self, rules: Sequence[Policy]) -> None:
        self.half = half = len(rules) // 2
        self.first: _OneRule | _Rules = _OneRule(rules[0]) if half == 1 else _Rules(rules[:half])
        self.rest: _OneRule | _Rules = _OneRule(rules[1]) if half == 1 else _Rules(rules[half:])

    def at(self, number: int) -> Policy:
        return self.first.at(number) if number < self.half else self.rest.at(number - self.half)


class Doubling(Restarting):
    """Compiled code can make no objects, so every stage's rule is set up before the first round."""

    def __init__(self, make: Callable[[Setting], Policy], setting: Setting) -> None:
        """`make` gives a rule with every parameter set."""
        settings = stage_settings(setting)
        # Spare stages let runs of most lengths share their machine code.
        self.settings = settings + settings[:1] * ((16 if len(settings) <= 16 else 32) - len(settings))
        self.rules, self.used = [*map(make, self.settings)], len(settings)
        self.tree: _Rules | _OneRule = _Rules(self.rules)
        self.number, rule = 0, self.rules[0]
        vars(self).update(
            {name: getattr(rule, name) for name in _LIKE_THE_RULE}, name=f"{rule.name} with doubling"
        )

    def start(self, bandit: Bandit) -> None:
        super().start(bandit)
        own, unplayed = self.stage.bandit, self.stage.unplayed
        if is_sealed(bandit):
            self.stage = _SealedStage(own, unplayed)
        openings = []
        for rule, setting in zip(self.rules, self.settings, strict=True):
            self.plan_for(setting.horizon)
            own.setting = setting
            rule.start(self.now(bandit))
            while bandit.coins < own.coins:
                bandit.coin()
            openings.append([*own.eliminated_at, own.committed])
            restore(own, unplayed)
        self.openings = constant(openings, np.int64)
        """For each stage, whether its rule's `start` eliminated each arm, and what that committed to."""
        self.open_stage()

    def plan_for(self, horizon: int) -> None:
        self.stage.bandit.horizon, self.stage.bandit.log_horizon = horizon, math.log(horizon)

    def open_stage(self) -> None:
        own, opening = self.stage.bandit, self.openings[self.number]
        self.plan_for(2 << self.number)
        for arm in range(own.arms):
            if opening[arm]:
                own.eliminate(arm)
        if opening[own.arms] != NOBODY:
            own.commit(opening[own.arms])

    def _compiled_rule(self) -> Policy:
        return self.tree.at(self.number)

    @compiled_as(_compiled_rule)
    def rule(self) -> Policy:
        self.stage.bandit.setting = self.settings[self.number]  # Compiled code can neither read nor set it.
        return self.tree.at(self.number)

    def choose(self, bandit: Bandit) -> int:
        if self.is_stage_over(bandit):
            self.move_on(bandit)
        return self.stage_choice(bandit)

    def is_stage_over(self, bandit: Bandit) -> bool:
        """Stage k has 2^(k+1) rounds, and ends with round 2^(k+2) − 2."""
        return bandit.round > (4 << self.number) - 2 and self.number + 1 < self.used

    def move_on(self, bandit: Bandit) -> None:
        while self.is_stage_over(bandit):  # Nobody may have been awake for a whole stage.
            self.number += 1
        self.restart(bandit)
        self.rounds_before = (2 << self.number) - 2
        self.open_stage()

    def __copy__(self) -> Self:
        """For an onlooker, whose assignments are forgotten."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        if "stage" in vars(self):
            twin.tree = _OneRule(copy(self.rule()))
            twin.stage = _SealedStage(copy(self.stage.bandit), self.stage.unplayed)
        return twin

    # Theory and words.

    def guarantee(self, setting: Setting, true_means: Floats) -> Guarantee | None:
        """The stages' bounds add up. That of the last holds also where it is cut short."""
        stages = zip(self.rules[: self.used], self.settings, strict=False)
        bounds = [bound for rule, own in stages if (bound := rule.guarantee(own, true_means))]
        if len(bounds) < self.used or bounds[-1].sense == "with high probability":
            return None
        if setting.vectors and bounds[-1].sense == "under the good event":
            return None  # A reward can move every interval, and only the pulled arm's is tested.
        limits = [bound.pull_limits for bound in bounds if bound.pull_limits is not None]
        return Guarantee(
            math.fsum(bound.value for bound in bounds),
            f"the sum of {bounds[-1].formula} for T = 2, 4, … {2**self.used:,}",
            bounds[-1].sense,
            (("the last stage alone", bounds[-1].value),),
            sum(limits[1:], limits[0]) if limits else None,
        )

    def explain_restart(self, view: View) -> Explanation:
        horizon = 2 << self.number
        text = (
            f"Restart: its {horizon // 2:,} rounds are up, so it forgets all and plans for T = {horizon:,}."
        )
        return Explanation(0, text)
