"""The base of every algorithm, built in or the user's own, with the types that its methods take and give."""

import math
from collections.abc import Mapping
from typing import Any, ClassVar, Literal

from bandit_tui.core.bandit import Bandit as Bandit
from bandit_tui.core.compilable import Compilable, Method, is_built_in
from bandit_tui.core.needs import ONE_ARM_A_ROUND, Need, unmet
from bandit_tui.core.parameters import Parameter, parsed
from bandit_tui.core.parameters import Value as Value
from bandit_tui.core.parameters import parameter as parameter
from bandit_tui.core.seal import is_sealed
from bandit_tui.core.setting import Setting as Setting
from bandit_tui.core.view import Explanation as Explanation
from bandit_tui.core.view import Posterior as Posterior
from bandit_tui.core.view import View as View
from bandit_tui.core.view import listed
from bandit_tui.support.arrays import Floats as Floats
from bandit_tui.support.errors import InputError
from bandit_tui.support.numbers import decimal, times
from bandit_tui.theory.guarantees import DEFAULT_C, union_bound
from bandit_tui.theory.guarantees import Guarantee as Guarantee

NOT_USED = "not used by the rule"

INTERVALS = ("confidence_radius", "confidence_interval", "interval_holds")
"""The methods that the good event depends on."""


def fills_slates(choose: Method) -> Method:
    """Mark a built-in `choose` that can be asked for several arms a round. A user's own always is."""
    vars(choose)["fills_slates"] = True
    return choose


class Rule(Compilable):
    """All that decides the pulls. `choose` and `observe` also run compiled."""

    needs: ClassVar[tuple[Need, ...]] = ()
    compiles: ClassVar[bool] = True
    """False keeps a user's policy in the interpreter, where a debugger can follow it."""
    stops_itself: ClassVar[bool] = False
    """Whether it calls `bandit.recommend`, and so is not to be stopped by the usual test."""

    def __init__(self, **values: object) -> None:
        """Sets its parameters, as in `Ucb1(c=1)`."""
        super().__init__()
        parameters = declared_parameters(type(self))
        for name, one in parameters.items():
            if getattr(type(self), name) is one:
                vars(self).setdefault(name, one.default)
        vars(self).update(parsed(values, parameters))

    @classmethod
    def refusal(cls, setting: Setting) -> str:
        """Why the algorithm is not defined for `setting`, to follow its name; empty if it is."""
        takes_one = is_built_in(cls.choose) and not hasattr(cls.choose, "fills_slates")
        return unmet((*cls.needs, *[ONE_ARM_A_ROUND] * takes_one), setting)

    def prescribed(self, setting: Setting) -> dict[str, Value]:
        """Values for the parameters whose default depends on the scenario."""
        return {}

    def start(self, bandit: Bandit) -> None:
        """Set up the policy's own state. Built-in ones call this first, since a user's may hold them."""
        if is_sealed(bandit):
            if reason := self.refusal(bandit.setting):
                raise InputError(f"{type(self).__name__} {reason}.")
            prescribe(self, bandit.setting)

    def choose(self, bandit: Bandit) -> int:
        """The arm to pull in `bandit.round`. Not called when nobody is awake.

        With several arms a round it is called for each `bandit.place` of the slate, from the top.
        """
        raise NotImplementedError

    def observe(self, bandit: Bandit, arm: int, reward: float) -> None:
        """Learn from a reward that `bandit`'s statistics already include.

        `arm` need not be the chosen one (see `Bandit.chose`): pulls can be forced, and full information
        reveals every arm, the pulled one last. For a late reward, `bandit.pulled`, `forced` and `context` are
        those of the round that earned it.
        """

    def after_pull(self, bandit: Bandit, arm: int) -> None:
        """Only where rewards come late: a round is over, and what was due has been observed."""


class Readings:
    """What is drawn for the round being decided. An arm's estimate, interval and score also run compiled."""

    drawn_as: ClassVar[Literal["intervals", "posteriors", "probabilities"]] = "intervals"
    score_name: ClassVar[str] = ""
    """The column heading of `shown_score`, if that is anything but the UCB."""
    compares_lcbs: ClassVar[bool] = False
    """Whether the highest LCB decides anything, and so is drawn."""

    def shown_estimate(self, bandit: Bandit, arm: int) -> float:
        return bandit.means[arm] if bandit.counts[arm] > 0 else math.nan

    def confidence_radius(self, bandit: Bandit, arm: int) -> float:
        return bandit.radius(arm, DEFAULT_C * bandit.log_horizon)

    def confidence_interval(self, bandit: Bandit, arm: int) -> tuple[float, float]:
        mean, radius = float(bandit.means[arm]), self.confidence_radius(bandit, arm)
        return mean - radius, mean + radius

    def shown_score(self, bandit: Bandit, arm: int) -> float:
        """The index, sample or probability that decides the round; NaN if there is none."""
        return math.nan

    def shown_weight(self, bandit: Bandit, expert: int) -> float:
        """The expert's share of the mixture; NaN for a rule that has none."""
        return math.nan

    def shown_posterior(self, bandit: Bandit, arm: int) -> Posterior:
        """Needed where `drawn_as` is "posteriors"."""
        raise NotImplementedError

    progress_name: ClassVar[str] = ""
    """What `progress_to_stop` counts, for a rule that stops itself and has that."""

    def progress_to_stop(self, bandit: Bandit) -> tuple[float, float]:
        """A number, and the one at which the rule stops. It also runs compiled."""
        return math.nan, math.nan

    def contestants(self, bandit: Bandit) -> tuple[int, int]:
        """The leader and its challenger, where the rule has its own. −1 is none."""
        return -1, -1

    def pass_progress(self, bandit: Bandit) -> tuple[int, int]:
        """How many rounds of the current pass are played, and how many it has."""
        return (bandit.round - 1) % bandit.arms, bandit.arms


class Theory(Readings):
    """What is proved of the rule and of its intervals."""

    def guarantee(self, setting: Setting, true_means: Floats) -> Guarantee | None:
        """The theorem's bound on regret at the horizon, if its assumptions hold."""
        return None

    def interval_holds(self, bandit: Bandit, arm: int, true_mean: float) -> bool:
        """The good event's test, made after each of the arm's rewards. It also runs compiled."""
        low, high = self.confidence_interval(bandit, arm)
        return low <= true_mean <= high

    def good_event_risk(self, setting: Setting) -> float | None:
        """The most chance that the good event fails; None where theory promises nothing for its intervals."""
        return None if overrides_intervals(type(self)) else risk_with(setting, DEFAULT_C)


class Leeway(Readings):
    """What else the rule might have done, for holding another program's pulls against it."""

    draws_lots: ClassVar[bool | None] = None
    """Whether it chooses at random, beyond breaking ties. A user's policy may leave it unsaid."""

    def might_as_well_pull(self, bandit: Bandit, arm: int, choice: int, slack: float) -> bool:
        """Whether the rule leaves `arm` as good as its `choice`, to within `slack`. It also runs compiled."""
        both_untried = bandit.counts[arm] == 0 and bandit.counts[choice] == 0
        return both_untried or self.shown_score(bandit, arm) >= self.shown_score(bandit, choice) - slack


class Words(Readings):
    """What the algorithm is called, and how it explains itself."""

    name: ClassVar[str] = ""
    title: ClassVar[str] = ""
    pseudocode: ClassVar[tuple[str, ...]] = ("ask choose() for an arm", "give its reward to observe()")

    def interval_kind(self, setting: Setting) -> str:
        """What the arms panel draws, in a few words."""
        if self.drawn_as == "probabilities":
            return "each arm's chance of being pulled"
        if self.drawn_as == "posteriors":
            return "each arm's posterior"
        return f"default intervals ±{times(setting.scale)}√(8 ln T/n), {NOT_USED}"

    def explain_round(self, view: View) -> Explanation:
        """Why `view.choice` comes next. Called only when there is a next pull."""
        return Explanation(0, f"choose() returned {listed(view, view.chosen)}.", view.choice)

    def explain_aftermath(self, view: View) -> Explanation | None:
        """What the latest reward made the algorithm do, beyond updating that arm."""
        return None

    def explain_arm(self, view: View, arm: int) -> list[str]:
        """The arm's formula with its numbers filled in."""
        if self.score_name:
            return [view.mean_line(arm), f"{self.score_name} = {decimal(view.scores[arm])}"]
        return view.interval_formula(arm, DEFAULT_C, view.bandit.horizon)

    def explain_passed_over(self, view: View, arm: int) -> str:
        """Why an awake arm is not `view.choice`."""
        return f"choose() returned {view.names[view.choice]} instead."


class Policy(Rule, Theory, Leeway, Words):
    """Only `choose` is required. Class attributes with a number as their value are parameters."""


def declared_parameters(policy: type, *more: Mapping[str, Any]) -> dict[str, Parameter]:
    found: dict[str, Parameter] = {}
    for declared in [*map(vars, reversed(policy.__mro__)), *more]:
        for name, value in declared.items():
            if isinstance(value, Parameter):
                found[name] = value
            elif type(value) in (bool, int, float, str) and name[0] != "_" and not hasattr(Policy, name):
                found[name] = Parameter(value, kind=type(value), takes_fractions=True)
    return found


def prescribe(policy: Rule, setting: Setting) -> None:
    """Set the parameters that were left to the scenario."""
    for name, value in policy.prescribed(setting).items():
        if getattr(policy, name) is None:
            vars(policy)[name] = value


def overrides_intervals(policy: type) -> bool:
    return any(getattr(policy, method) is not getattr(Theory, method) for method in INTERVALS)


def has_own_intervals(policy: Policy, setting: Setting) -> bool:
    """As against those that are drawn only to give its means a scale."""
    return policy.drawn_as == "intervals" and not policy.interval_kind(setting).endswith(NOT_USED)


def risk_with(setting: Setting, c: float) -> float | None:
    """`good_event_risk` for the intervals ±s·√(c·ln T / n)."""
    is_covered = setting.independent and not setting.has_unknown_tails
    return union_bound(setting.arms, setting.horizon, c) if is_covered else None
