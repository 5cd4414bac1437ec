"""Sentences that many algorithms share."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bandit_tui.core.policy import NOT_USED, Bandit, Explanation, Setting, Theory, View, Words, risk_with
from bandit_tui.core.view import listed
from bandit_tui.support.numbers import amount, decimal, places_to_tell, sum_shown, times, told_apart
from bandit_tui.theory.guarantees import DEFAULT_C


def tie_rule(view: View) -> str:
    return "the first listed wins" if view.bandit.first_ties else "the run's coin decided"


def drawn_instead(view: View, arm: int) -> str:
    return f"It had chance {decimal(view.scores[arm])}, but the draw fell on {view.names[view.choice]}."


def who_is_out(view: View, dropped: Sequence[int], closest: int) -> str:
    """'A and B are out: A trails', where `closest` is the arm that came nearest to another fate."""
    who = f"{listed(view, dropped)} {'is' if len(dropped) == 1 else 'are'}" if dropped else "Nobody is"
    return f"{who} out: {'it' if dropped == [closest] else view.names[closest]} trails"


class FirstPull(NamedTuple):
    """How to explain the choice of an arm whose score is +∞. {} stands for its name."""

    line: int = 0
    reason: str = "{} has not been tried yet, and untried arms go first."
    to_another: str = "It is untried too, but {} is listed first."
    to_the_rest: str = "{} is untried, and untried arms go first."


_FORGOTTEN = "{} has no reward in memory, and such arms go first."
FORGOTTEN = FirstPull(1, _FORGOTTEN, "It has no reward in memory either, but {} is listed first.", _FORGOTTEN)


class HorizonIntervals(Theory, Words):
    """What is promised and said of the intervals mean ± s·√(c·ln T / n)."""

    c: float

    def good_event_risk(self, setting: Setting) -> float | None:
        return risk_with(setting, self.c)

    def interval_kind(self, setting: Setting) -> str:
        return f"confidence intervals ±{times(setting.scale)}√({self.c:g} ln T/n)"

    def explain_arm(self, view: View, arm: int) -> list[str]:
        return view.interval_formula(arm, self.c, view.bandit.horizon)


class RoughIntervals(Theory, Words):
    """For a rule that goes by no interval, where the default ones would be too wide to see."""

    def confidence_radius(self, bandit: Bandit, arm: int) -> float:
        return bandit.radius(arm, 1.0 if bandit.high < math.inf else 4.0)

    def interval_holds(self, bandit: Bandit, arm: int, true_mean: float) -> bool:
        """The good event is still that of the default intervals."""
        return bandit.is_within(arm, true_mean, DEFAULT_C * bandit.log_horizon)

    def interval_kind(self, setting: Setting) -> str:
        return f"mean ± {amount(setting.noise_width)}/√n, {NOT_USED}"


class TopScoreWords(Words):
    """For a rule that pulls the awake arm whose `shown_score` is highest, in its last line."""

    first_pull = FirstPull()

    def _terms(self) -> tuple[str, int, str, str, str]:
        """The score's name and sign in a sentence, and the words for the best, better and worse."""
        if self.score_name.startswith("−"):  # The rule pulls the least of something.
            return self.score_name[1:], -1, "least", "below", "above"
        return self.score_name or "UCB", 1, "highest", "above", "below"

    def score_in_words(self, view: View, arm: int, places: int) -> str:
        return sum_shown(view.estimates[arm], view.scores[arm] - view.estimates[arm], places)

    def explain_round(self, view: View) -> Explanation:
        if len(view.chosen) > 1:
            return self.explain_slate(view)
        choice, scores, (label, sign, best, better, _) = view.choice, view.scores, self._terms()
        name, score, top = view.names[choice], float(scores[choice]), int(scores.argmax())
        if score == math.inf:
            return Explanation(self.first_pull.line, self.first_pull.reason.format(name), choice)
        rivals = [arm for arm in np.flatnonzero(view.bandit.awake).tolist() if arm != choice]
        runner_up, sleeper_leads = max(rivals, key=scores.__getitem__, default=choice), scores[top] > score
        if not rivals:
            text = f"{name} is the only arm {'awake' if view.bandit.sleeping else 'there is'}."
        elif scores[runner_up] == score:
            tied = listed(view, [arm for arm in rivals if scores[arm] == score])
            shown = self.score_in_words(view, choice, 3)
            text = f"{name} ties with {tied} at {label} {shown}; {tie_rule(view)}."
        else:
            places = places_to_tell(score, scores[runner_up])
            text = (
                f"{name} has the {best} {'awake ' if sleeper_leads else ''}{label}, "
                f"{self.score_in_words(view, choice, places)}, "
                f"{better} {view.names[runner_up]}'s {decimal(sign * scores[runner_up], places)}."
            )
        if sleeper_leads:
            shown, _ = told_apart(scores[top], score)
            text = f"{view.names[top]} ranks first ({label} {shown}) but is asleep. {text}"
        return Explanation(len(self.pseudocode) - 1, text, choice)

    def explain_slate(self, view: View) -> Explanation:
        slate, scores, label = view.chosen, view.scores, self.score_name or "UCB"
        if (last := float(scores[slate[-1]])) == math.inf:
            text = f"{listed(view, slate)} have no reward to go by, and such arms go first."
            return Explanation(self.first_pull.line, text, view.choice)
        rivals = np.where(view.bandit.awake, scores, -np.inf)
        rivals[slate] = -np.inf
        places = places_to_tell(last, rivals[runner_up := int(rivals.argmax())])
        top, bottom, left_out = (
            f"{view.names[arm]} ({decimal(scores[arm], places)})" for arm in (slate[0], slate[-1], runner_up)
        )
        text = f"{top} leads by {label}, and {bottom} takes the last place"
        if rivals[runner_up] == last:
            text += f" in a tie with {view.names[runner_up]}; {tie_rule(view)}"
        elif rivals[runner_up] > -np.inf:
            text += f", above {left_out}"
        return Explanation(len(self.pseudocode) - 1, f"{text}.", view.choice)

    def explain_passed_over(self, view: View, arm: int) -> str:
        score, top = float(view.scores[arm]), float(view.scores[view.choice])
        winner, (label, sign, *_, worse) = view.names[view.choice], self._terms()
        if top == math.inf:
            return (self.first_pull.to_another if score == top else self.first_pull.to_the_rest).format(
                winner
            )
        if score == top:
            return f"It ties with {winner} at {label} {decimal(sign * score)}; {tie_rule(view)}."
        own, best = told_apart(sign * score, sign * top)
        return f"Its {label} {own} is {worse} {winner}'s {best}."
