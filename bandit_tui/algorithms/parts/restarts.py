"""A rule that is started afresh now and then, and so has statistics and a clock of its own."""

import re
from dataclasses import replace

from bandit_tui.core.bandit import NOBODY
from bandit_tui.core.compilable import Compilable, restore
from bandit_tui.core.policy import Bandit, Explanation, Policy, Posterior, Setting, View


class SinceRestart(Compilable):
    """A bandit that holds only what was seen since the latest restart."""

    def __init__(self, bandit: Bandit, unplayed: Bandit) -> None:
        self.bandit, self.unplayed = bandit, unplayed

    def seen(self) -> Bandit:
        """The bandit as the rule is given it."""
        return self.bandit


class Restarting(Policy):
    """Plays its `rule` on its `stage`, whose rounds count from the latest restart.

    A subclass gives `rule`, and a `choose` that calls `restart` when that is due, and then `stage_choice`.
    """

    def rule(self) -> Policy:
        raise NotImplementedError

    def start(self, bandit: Bandit) -> None:
        super().start(bandit)
        self.stage = SinceRestart(bandit.afresh(), bandit.afresh())
        self.rounds_before = 0
        self.pulls_before = bandit.pulls.copy()
        self.pulls_heard = self.stale_pulls = 0
        """How many pulls' rewards have come, and where they come late, how many preceded the restart."""

    def restart(self, bandit: Bandit) -> None:
        bandit.restart()
        restore(self.stage.bandit, self.stage.unplayed)
        self.rounds_before, self.stale_pulls = bandit.round - 1, 0
        for arm in range(bandit.arms):
            self.pulls_before[arm] = bandit.pulls[arm]
            self.stale_pulls += bandit.pulls[arm] if bandit.late else 0

    def now(self, bandit: Bandit) -> Bandit:
        """The stage's bandit, with its clock and coins set by the run's."""
        own = self.stage.bandit
        own.round, own.coin_key, own.coins = bandit.round - self.rounds_before, bandit.coin_key, bandit.coins
        return self.stage.seen()

    def after(self, bandit: Bandit, arm: int) -> Bandit:
        """The stage's bandit, which has also been told of a pull of this arm."""
        own = self.stage.bandit
        own.pulled, own.forced, own.chance_then = bandit.pulled, bandit.forced, bandit.chance_then
        own.pulls[arm] = bandit.pulls[arm] - self.pulls_before[arm]
        return self.now(bandit)

    def report(self, bandit: Bandit) -> None:
        """Show in the run what the rule has done."""
        own = self.stage.bandit
        if own.recommended != NOBODY:
            bandit.recommend(own.recommended)
        if own.committed != bandit.committed:
            bandit.commit(own.committed)
        if own.coins > bandit.coins or own.eliminations > bandit.eliminations:
            self.catch_up(bandit)

    def catch_up(self, bandit: Bandit) -> None:
        own = self.stage.bandit
        while bandit.coins < own.coins:
            bandit.coin()
        for arm in range(bandit.arms if own.eliminations > bandit.eliminations else 0):
            if own.eliminated_at[arm] > 0:
                bandit.eliminate(arm)

    def stage_choice(self, bandit: Bandit) -> int:
        own = self.stage.bandit
        if bandit.plays > 1:  # A cascade has pulls with no reward.
            self.count_pulls(bandit)
        own.place = bandit.place
        arm = self.rule().choose(self.now(bandit))
        own.place = 0
        if own.restarted_after == own.round - 1 > 0:
            bandit.restart()
        self.report(bandit)
        return arm

    def count_pulls(self, bandit: Bandit) -> None:
        for arm in range(bandit.arms):
            self.stage.bandit.pulls[arm] = bandit.pulls[arm] - self.pulls_before[arm]

    def teach(self, bandit: Bandit, arm: int, reward: float) -> bool:
        """Give the rule a reward, unless it is a late one from before the restart. Returns whether it did."""
        is_fresh = self.pulls_heard >= self.stale_pulls
        self.pulls_heard += int(arm == bandit.pulled)
        if is_fresh:
            self.stage.bandit.record(arm, reward)
            self.rule().observe(self.after(bandit, arm), arm, reward)
            self.report(bandit)
        return is_fresh

    def observe(self, bandit: Bandit, arm: int, reward: float) -> None:
        self.teach(bandit, arm, reward)

    def after_pull(self, bandit: Bandit, arm: int) -> None:
        self.rule().after_pull(self.after(bandit, arm), arm)
        self.report(bandit)

    # What is drawn and judged is the stage's.

    def shown_estimate(self, bandit: Bandit, arm: int) -> float:
        return self.rule().shown_estimate(self.now(bandit), arm)

    def confidence_interval(self, bandit: Bandit, arm: int) -> tuple[float, float]:
        return self.rule().confidence_interval(self.now(bandit), arm)

    def shown_score(self, bandit: Bandit, arm: int) -> float:
        return self.rule().shown_score(self.now(bandit), arm)

    def interval_holds(self, bandit: Bandit, arm: int, true_mean: float) -> bool:
        is_untried = self.stage.bandit.counts[arm] == 0
        return bool(is_untried or self.rule().interval_holds(self.now(bandit), arm, true_mean))

    def stage_allows(self, bandit: Bandit, arm: int, choice: int, slack: float) -> bool:
        return self.rule().might_as_well_pull(self.now(bandit), arm, choice, slack)

    might_as_well_pull = stage_allows

    def shown_weight(self, bandit: Bandit, expert: int) -> float:
        return self.rule().shown_weight(self.now(bandit), expert)

    def shown_posterior(self, bandit: Bandit, arm: int) -> Posterior:
        return self.rule().shown_posterior(self.now(bandit), arm)

    def pass_progress(self, bandit: Bandit) -> tuple[int, int]:
        return self.rule().pass_progress(self.now(bandit))

    # So are the words.

    def interval_kind(self, setting: Setting) -> str:
        return self.rule().interval_kind(setting)

    def stage_view(self, view: View) -> View:
        return replace(view, bandit=self.now(view.bandit), round=view.round - self.rounds_before)

    def explain_restart(self, view: View) -> Explanation:
        raise NotImplementedError

    def explain_round(self, view: View) -> Explanation:
        why = self.rule().explain_round(self.stage_view(view))
        return why._replace(text=self._dated(why.text)) if isinstance(why, Explanation) else self._dated(why)

    def explain_aftermath(self, view: View) -> Explanation | None:
        if self.stage.bandit.pulled == NOBODY:
            return self.explain_restart(view)
        return self.rule().explain_aftermath(self.stage_view(view))

    def explain_arm(self, view: View, arm: int) -> list[str]:
        return self.rule().explain_arm(self.stage_view(view), arm)

    def explain_passed_over(self, view: View, arm: int) -> str:
        return self._dated(self.rule().explain_passed_over(self.stage_view(view), arm))

    def _dated(self, words: str) -> str:
        """A round that the rule names is one of its own. A user's may give something other than text."""
        names_round = self.rounds_before and isinstance(words, str) and re.search(r"\brounds? \d", words)
        return f"{words} Rounds count from the restart." if names_round else words


def in_play(policy: Policy, bandit: Bandit) -> tuple[Policy, Bandit]:
    """The rule that decides now and what it has seen, behind any guard or restarts."""
    policy = getattr(policy, "inner", policy)
    while isinstance(policy, Restarting):
        policy.now(bandit)
        bandit, policy = policy.stage.bandit, policy.rule()
    return policy, bandit
