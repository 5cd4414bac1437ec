import math

from bandit_tui.algorithms.confidence.kl_ucb import KlUcb
from bandit_tui.algorithms.parts.changes import ChangeTest
from bandit_tui.algorithms.parts.restarts import Restarting
from bandit_tui.core.bandit import NOBODY
from bandit_tui.core.compilable import restore
from bandit_tui.core.policy import Bandit, Explanation, Policy, Setting, Value, View, parameter
from bandit_tui.support.numbers import decimal


class GlrKlUcb(Restarting):
    """Play kl-ucb, and restart it whenever an arm's rewards show that its mean has changed.

    That is when some split s of its n rewards has s·kl(left mean, mean) + (n − s)·kl(right mean, mean) above
    ln(n^1.5/δ). In episode k a share α·√k of the rounds go to each arm in turn, so that a change in a poor
    arm is seen. Besson, Kaufmann, Maillard and Seznec (2022), with global restarts.
    """

    name = "glr-kl-ucb"
    title = "GLR-KL-UCB"
    pseudocode = (
        "now and then, pull each arm in turn",
        "else pull the highest KL-UCB",
        "if its mean has changed, restart",
    )
    alpha: float = parameter(
        None, "the share α of turns in the first episode", at_least=0, at_most=1, rule="√(K ln T/T)"
    )
    delta: float = parameter(None, "the δ of the test's threshold", above=0, at_most=1, rule="1/√T")
    every: int = parameter(10, "the rounds from one test to the next", at_least=1)
    stride: int = parameter(5, "the rewards from one split to the next", at_least=1)
    changed: int
    """The arm that calls for a restart, or NOBODY."""

    def choose(self, bandit: Bandit) -> int:
        if self.changed != NOBODY:
            self.begin_episode(bandit)
        leader, turn = self.stage_choice(bandit), self.turn(bandit)
        return leader if turn == NOBODY else turn

    def turn(self, bandit: Bandit) -> int:
        """The arm whose turn it is, if any."""
        place = (bandit.round - 1) % self.period
        return place if self.alpha > 0.0 and place < bandit.arms and bandit.awake[place] else NOBODY

    def observe(self, bandit: Bandit, arm: int, reward: float) -> None:
        is_due = (self.pulls_heard + 1) % self.every == 0
        if self.teach(bandit, arm, reward) and self.changed == NOBODY:
            n = int(self.stage.bandit.counts[arm])
            self.test.add(arm, n, (reward - self.zero) / self.unit)
            if is_due:
                self.threshold = 1.5 * math.log(n) - self.log_delta
                self.evidence = self.test.evidence(arm, n, self.threshold)
                if self.evidence > self.threshold:
                    self.changed, self.suspect, self.tested = arm, arm, n

    # Episodes.

    def prescribed(self, setting: Setting) -> dict[str, Value]:
        share = min(1.0, math.sqrt(setting.arms * math.log(setting.horizon) / setting.horizon))
        return {"alpha": 0.0 if setting.full_information else share, "delta": setting.horizon**-0.5}

    def start(self, bandit: Bandit) -> None:
        super().start(bandit)
        setting = bandit.setting
        self.kl_ucb, self.unplayed = KlUcb(), KlUcb()
        for rule in (self.kl_ucb, self.unplayed):
            rule.start(self.stage.bandit)
        self.test, self.log_delta = ChangeTest(setting, self.stride), math.log(self.delta)
        self.zero, self.unit = (
            (setting.low, setting.high - setting.low) if setting.bounded else (0.0, setting.scale)
        )
        self.episodes = 1
        self.period = self.period_of_turns(bandit)
        self.changed = NOBODY
        self.suspect, self.tested, self.evidence, self.threshold = NOBODY, 0, 0.0, 0.0
        """Of the latest change found, with that arm's n."""

    def rule(self) -> Policy:
        return self.kl_ucb

    def period_of_turns(self, bandit: Bandit) -> int:
        return math.ceil(bandit.arms / min(max(self.alpha * math.sqrt(self.episodes), 1e-10), 1.0))

    def begin_episode(self, bandit: Bandit) -> None:
        self.restart(bandit)
        restore(self.kl_ucb, self.unplayed)
        self.test.forget()
        self.changed, self.episodes = NOBODY, self.episodes + 1
        self.period = self.period_of_turns(bandit)

    # Leeway and words.

    def might_as_well_pull(self, bandit: Bandit, arm: int, choice: int, slack: float) -> bool:
        return self.turn(bandit) == NOBODY and self.stage_allows(bandit, arm, choice, slack)

    def interval_kind(self, setting: Setting) -> str:
        return "KL intervals, from the rewards since the last restart"

    def explain_round(self, view: View) -> Explanation:
        if self.turn(view.bandit) == NOBODY:
            return super().explain_round(view)._replace(line=1)
        text = f"it is {view.names[view.choice]}'s turn: it explores each arm once in {self.period:,} rounds."
        return Explanation(0, text, view.choice)

    def explain_passed_over(self, view: View, arm: int) -> str:
        if self.turn(view.bandit) == NOBODY:
            return super().explain_passed_over(view, arm)
        return f"It is {view.names[view.choice]}'s turn, whatever the UCBs."

    def explain_restart(self, view: View) -> Explanation:
        test, name = self.test, view.names[self.suspect]
        before, since = (decimal(self.zero + self.unit * mean) for mean in (test.before, test.since))
        sides = f"{before} over {test.split:,} rewards, then {since} over {self.tested - test.split:,}"
        evidence = f"The evidence {decimal(self.evidence, 2)} passes {decimal(self.threshold, 2)}"
        return Explanation(2, f"Restart: {name}'s mean was {sides}. {evidence}.")
