"""What an algorithm may know before the first round."""

import math
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self

Kind = Literal["stochastic", "pricing", "table", "drifting", "contextual", "adversarial", "record"]


class BetaPrior(NamedTuple):
    alpha: float
    beta: float


class GaussianPrior(NamedTuple):
    mean: float
    sd: float


@dataclass(frozen=True)
class Setting:
    kind: Kind
    arms: int
    horizon: int
    low: float = 0.0
    high: float = 1.0
    """Every reward lies in [low, high]: the range given, else 0 and 1 if true; infinite for Gaussian arms."""
    scale: float = 1.0
    """The s of every confidence radius."""
    binary: bool = False
    """Whether every reward is `low` or `high`."""
    sleeping: bool = False
    full_information: bool = False
    prices: tuple[float, ...] = ()
    """In rising order, one for each arm."""
    features: tuple[str, ...] = ()
    """The names of a context's entries. The first entry is always 1."""
    vectors: tuple[tuple[float, ...], ...] = ()
    """One for each arm, whose mean is then its vector·θ for one θ that all share."""
    theta_bound: float = 0.0
    """S, which the length of θ does not exceed."""
    priors: tuple[BetaPrior, ...] | tuple[GaussianPrior, ...] = ()
    changes: int = 0
    """In how many rounds a mean jumps or starts to move."""
    random_means: bool = False
    """Whether each run draws true means of its own."""
    from_data: bool = False
    """Whether the means are rates in a log or a list of counts or, with `random_means`, drawn to fit them."""
    in_python: bool = False
    """Whether the rewards come from a user's own code."""
    seeks_best: bool = False
    """Whether the goal is to name the best arm, and not to earn the most."""
    delta: float = 0.0
    """The chance of naming a wrong one that is allowed. With one, the horizon is only a cap."""
    epsilon: float = 0.0
    """An arm within this of the best is not wrong."""
    delay: int = 0
    batch: int = 1
    """A reward is seen `delay` rounds after its pull, at the end of the batch that is then under way."""
    experts: tuple[str, ...] = ()
    """The names of those who advise in each round. Regret is against the best of them."""
    plays: int = 1
    """How many arms a round has: its slate."""
    cascade: bool = False
    """Whether the slate is seen only down to its first reward of 1."""
    resources: tuple[str, ...] = ()
    budgets: tuple[int, ...] = ()
    """The units of each of `resources`. With any, the last arm skips the round."""
    positions: tuple[float, ...] = ()
    """Each arm's x, where the arms are evenly spaced points of a curve."""
    lipschitz: float = 0.0
    """The means at x and y differ by at most this times |x − y|."""
    continuum: bool = False
    """Whether the points stand for all of the curve, so that one is an arm in play only once it is pulled."""

    @property
    def rise_per_step(self) -> float:
        """The most by which the means of neighbouring points differ."""
        return self.lipschitz * (self.positions[-1] - self.positions[0]) / (self.arms - 1)

    def reach_of(self, rise: float) -> float:
        """How far along x the mean is sure to change by no more than this."""
        return rise / self.lipschitz if self.lipschitz else math.inf

    @property
    def lag(self) -> int:
        """The most rounds for which a reward goes unseen."""
        return self.delay + self.batch - 1

    def due_after(self, t: Any) -> Any:
        """The round after which round t's reward is seen. For one round, or an array of them."""
        return (t + self.lag) // self.batch * self.batch

    def seen_until(self, t: int) -> int:
        """The last round whose reward has been seen after round t."""
        return max(0, t // self.batch * self.batch - self.delay)

    @property
    def mean_name(self) -> str:
        """What may honestly be said of the means that rewards are drawn with."""
        return ("drawn rate" if self.random_means else "logged rate") if self.from_data else "true mean"

    @property
    def bounded(self) -> bool:
        return math.isfinite(self.high - self.low)

    @property
    def has_means(self) -> bool:
        return self.kind not in ("adversarial", "record")

    @property
    def open_ended(self) -> bool:
        """Whether a run is expected to stop long before the horizon."""
        return self.delta > 0 and not self.is_record

    def likely_length(self, played: int = 0) -> int:
        """Of a run. One that stops by itself is taken to be half way, or else short."""
        return min(self.horizon, max(1000, 2 * played)) if self.open_ended else self.horizon

    @property
    def is_record(self) -> bool:
        """Whether the pulls are another program's, so that nothing else can be played or revealed."""
        return self.kind == "record"

    @property
    def rewards_by_pull(self) -> bool:
        """Whether what an arm pays depends on how often it was pulled, and not on the round."""
        return self.kind == "stochastic"

    @property
    def reacts(self) -> bool:
        """Whether a pull may change what the arms pay later."""
        return self.in_python and not self.fixed_means

    @property
    def has_unknown_tails(self) -> bool:
        """Theorems take rewards with no bound for Gaussian, which those of a user's code need not be."""
        return self.in_python and not self.bounded

    @property
    def noise_width(self) -> float:
        """B: the width of the reward range. Gaussian rewards have the tails of a range 2σ wide."""
        return self.scale if self.bounded else 2.0 * self.scale

    @property
    def fixed_means(self) -> bool:
        return self.kind in ("stochastic", "pricing", "table")

    @property
    def fixed_gaps(self) -> bool:
        """Whether each arm trails the best on offer by the same in every round."""
        return self.fixed_means and not self.sleeping and self.plays == 1

    @property
    def independent(self) -> bool:
        """Whether each arm's rewards are independent and identically distributed."""
        return self.kind in ("stochastic", "pricing")

    @property
    def classic(self) -> bool:
        """Whether this is the textbook stochastic bandit that most theorems assume."""
        is_varied = self.sleeping or self.full_information or self.lag or self.plays > 1 or self.budgets
        return self.independent and not is_varied

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self
