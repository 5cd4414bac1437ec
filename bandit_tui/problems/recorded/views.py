"""What is said of a recorded pull, beside what the algorithm would have done."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import cast

from bandit_tui.algorithms.parts.wording import tie_rule
from bandit_tui.core.bandit import NOBODY
from bandit_tui.core.view import Explanation, View, listed
from bandit_tui.problems.k_armed.late.game import Lateness
from bandit_tui.problems.k_armed.late.views import unseen_column
from bandit_tui.problems.recorded.game import NO_CHANCE, RecordGame
from bandit_tui.problems.recorded.wagers import FIRST_ARM
from bandit_tui.problems.views import ArmColumn, Phrase, Views
from bandit_tui.support.numbers import told_apart
from bandit_tui.support.text import counted

# For each feature, what the lower and the higher arm is.
_FEATURES = (
    ("the lower mean", "the higher mean"),
    ("the less pulled arm", "the more pulled arm"),
    ("a new arm where the draw stayed", "the same arm again"),
    ("the less likely arm", "the likelier arm"),
    ("an arm that did not lead", "an arm that led"),
)


class RecordViews(Views):
    @property
    def game(self) -> RecordGame:
        return cast(RecordGame, self.snapshot.game)

    @cached_property
    def own_view(self) -> View:
        """As the algorithm sees the round: of the arms that tie, it is given the record's."""
        game, snapshot = self.game, self.snapshot
        is_tie = (
            not game.randomised
            and snapshot.scores[game.choice] == snapshot.scores[game.own_choice] < math.inf
        )
        choice = snapshot.choice if snapshot.finished or is_tie else int(game.own_choice)
        return replace(snapshot, choice=choice, names=tuple(map(self.name_of, range(self.setting.arms))))

    @property
    def puller(self) -> str:
        return "the record" if self.setting.is_record else "the policy"

    @property
    def has_scores(self) -> bool:
        return not math.isnan(self.snapshot.scores[self.game.own_choice])

    def name_of(self, arm: int) -> str:
        """A bare number would be lost among the others in a sentence."""
        name = self.snapshot.names[arm]
        return f"Arm {name}" if name.isdecimal() else name

    def ending(self) -> str:
        return "The record ends"

    def expected(self) -> list[int]:
        """The arms that the algorithm could pull next."""
        return [arm for arm in range(self.setting.arms) if self._is_due(arm)]

    def _is_due(self, arm: int) -> bool:
        game = self.game
        if game.has_stopped:
            return False
        return arm == game.own_choice or bool(
            not game.randomised and game.bandit.awake[arm] and game.allows(arm)
        )

    def latest_round(self) -> str:
        game, paid = self.game, super().latest_round()
        if game.passed_over == NOBODY or game.randomised:
            return paid
        policy = self.snapshot.simulation.policy
        if game.overran:
            return f"{paid} {policy.name} would have stopped."
        instead = f"{paid} {policy.name} would have pulled {self.name_of(game.passed_over)}"
        if not all(map(math.isfinite, game.scores)):
            return f"{instead}."
        own, best = told_apart(*game.scores)
        return f"{instead}: {policy.score_name or 'UCB'} {best} against {own}."

    def why_next(self) -> Explanation:
        game, policy, pulled = self.game, self.snapshot.simulation.policy, self.name_of(self.snapshot.choice)
        if game.has_stopped:
            named = self.name_of(game.bandit.recommended)
            return Explanation(0, f"{self.puller} goes on, but {policy.name} has stopped and named {named}.")
        why = policy.explain_round(self.own_view)
        why = why._replace(text=self._without_tie_rule(why.text))
        if game.randomised:
            text = self.suspicion() if game.departs else f"In {policy.name}'s own draw, {why.text}"
            return Explanation(why.line, f"{self.puller} pulls {pulled}. {text}", why.arm)
        if game.departs:
            wanted = listed(self.own_view, self.expected()).replace(" and ", " or ")
            # A rule with no scores has a reason of its own for each arm.
            reason = why.text if self.has_scores else f"{pulled} is not due. {self.why_not(game.choice)}"
            return why._replace(
                text=f"{self.puller} pulls {pulled}, but {policy.name} would pull {wanted}. {reason}"
            )
        if game.choice == self.own_view.choice:
            return why._replace(text=f"the record agrees. {why.text}")
        return Explanation(
            why.line, f"the record pulls {pulled}, which {policy.name} might as well.", game.choice
        )

    def why_not(self, arm: int) -> str:
        if (arm == self.game.own_choice or self.game.has_stopped) and not self.snapshot.finished:
            return f"Next: {self.why_next().text}"
        return self._without_tie_rule(self.snapshot.simulation.policy.explain_passed_over(self.own_view, arm))

    def _without_tie_rule(self, text: str) -> str:
        """A program may break ties as it likes."""
        return text.replace(f"; {tie_rule(self.own_view)}", "")

    def suspicion(self) -> str:
        """Why the pulls up to the next are implausible."""
        wagers, name = self.game.wagers, self.snapshot.simulation.policy.name
        if self.game.chance < NO_CHANCE:
            return f"{name} gives {self.name_of(self.game.choice)} no chance at all."
        tally = wagers.tallies[feature := int(wagers.wealth.argmax())]
        side = int(tally.argmax())
        what = (
            _FEATURES[feature][side]
            if feature < FIRST_ARM
            else f"{'' if side else 'an arm other than '}{self.name_of(feature - FIRST_ARM)}"
        )
        rounds = f"{tally[side]:,} of the {int(tally.sum()):,} rounds that tell it from {name}'s own draw"
        return f"In {rounds}, it took {what}. Chance would explain about half."

    def situation(self) -> Sequence[Phrase]:
        game, name = self.game, self.snapshot.simulation.policy.name
        if game.untestable_from and not game.departures:
            return [
                (f"✓ Plausible for {name}", "good"),
                (f", untested from round {game.untestable_from:,}", "muted"),
            ]
        if not game.departures:
            return [(f"✓ {'Plausible for' if game.randomised else 'Follows'} {name} so far", "good")]
        first = f", first in round {game.first_departure:,}"
        return [(f"✗ {counted(int(game.departures), 'departure')} from {name}", "bad"), (first, "muted")]

    def arm_columns(self, *, wide: bool) -> list[ArmColumn]:
        return [unseen_column(self.game)] if isinstance(self.game, Lateness) else []

    def standing_width(self) -> int:
        return len("departs")

    def standing(self, arm: int) -> tuple[str, str] | None:
        game = self.game
        if self.snapshot.finished or not game.departs or game.randomised:
            return None
        if arm == game.choice:
            return "departs", "bad bold"
        return ("due", "good") if self._is_due(arm) else None

    def why_no_bound(self) -> str:
        return "a record has no true means"
