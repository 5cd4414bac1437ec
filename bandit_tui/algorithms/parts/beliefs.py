"""A posterior for each arm's mean, in the family that suits the rewards."""

import math

import numpy as np

from bandit_tui.core import draws
from bandit_tui.core.compilable import Compilable
from bandit_tui.core.policy import Bandit, Floats, Posterior, Setting
from bandit_tui.support.arrays import constant
from bandit_tui.support.numbers import amount, decimal
from bandit_tui.support.text import counted
from bandit_tui.theory.quantiles import beta_quantile, beta_quantile_exceeds


class _Gammas(Compilable):
    """Marsaglia and Tsang's Gamma sampler, with its constants kept: twice as fast while a shape stays put."""

    def __init__(self, shapes: Floats) -> None:
        self.d: Floats = np.maximum(shapes, 1.0) - 1.0 / 3.0
        self.c: Floats = 1.0 / np.sqrt(9.0 * self.d)

    def reshape(self, arm: int, shape: float) -> None:
        self.d[arm] = max(shape, 1.0) - 1.0 / 3.0
        self.c[arm] = 1.0 / math.sqrt(9.0 * self.d[arm])

    def draw(self, bandit: Bandit, arm: int) -> float:
        d, x, u = float(self.d[arm]), bandit.normal(), bandit.uniform()
        root = 1.0 + float(self.c[arm]) * x
        cube = root * root * root
        # The first test implies the second, by Taylor's remainder, and all but always passes for large d.
        if 108.0 * d * u * min(1.0, root) > (x * x) * (x * x) or (
            root > 0.0 and math.log(1.0 - u) < 0.5 * x * x + d * (1.0 - cube + math.log(cube))
        ):
            return d * cube
        return draws.gamma(bandit.coin(), d + 1.0 / 3.0)


class BetaBeliefs(Compilable):
    """For bounded rewards. One that lies a share r of the way up the range counts as a win with chance r."""

    def __init__(self, setting: Setting) -> None:
        self.priors: Floats = constant(setting.priors or np.ones((setting.arms, 2)))
        self.wins = np.zeros(setting.arms, np.int64)
        self.for_wins, self.for_losses = _Gammas(self.priors[:, 0]), _Gammas(self.priors[:, 1])
        self.faint_prior = bool(self.priors.min() < 1.0)

    def count(self, bandit: Bandit, arm: int, reward: float) -> None:
        """In place of `update`, for a rule that draws no samples."""
        self.wins[arm] += int(bandit.uniform() < bandit.rescaled(reward))

    def update(self, bandit: Bandit, arm: int, reward: float) -> None:
        self.count(bandit, arm, reward)
        a, b = self.shape(bandit, arm)
        self.for_wins.reshape(arm, a)
        self.for_losses.reshape(arm, b)

    def shape(self, bandit: Bandit, arm: int) -> tuple[float, float]:
        wins = self.wins[arm]
        return float(self.priors[arm, 0] + wins), float(self.priors[arm, 1] + (bandit.counts[arm] - wins))

    def stretched(self, bandit: Bandit, share: float) -> float:
        return bandit.low + (bandit.high - bandit.low) * share

    def sample(self, bandit: Bandit, arm: int) -> float:
        if self.faint_prior:
            a, b = self.shape(bandit, arm)
            if min(a, b) < 1.0:
                return self.stretched(bandit, bandit.beta(a, b))
        x = self.for_wins.draw(bandit, arm)
        return self.stretched(bandit, x / (x + self.for_losses.draw(bandit, arm)))

    def quantile(self, bandit: Bandit, arm: int, z: float) -> float:
        """At the level at which that of the standard normal law is z."""
        a, b = self.shape(bandit, arm)
        return self.stretched(bandit, beta_quantile(a, b, z))

    def quantile_exceeds(self, bandit: Bandit, arm: int, z: float, bar: float) -> bool:
        """It says no when in doubt."""
        a, b = self.shape(bandit, arm)
        return beta_quantile_exceeds(a, b, z, bandit.rescaled(bar) + 1e-11 * (1.0 + abs(bar) / bandit.scale))

    def posterior(self, bandit: Bandit, arm: int) -> Posterior:
        return Posterior(*self.shape(bandit, arm), bandit.low, bandit.high)

    def in_words(self, bandit: Bandit, arm: int) -> list[str]:
        wins, posterior = int(self.wins[arm]), self.posterior(bandit, arm)
        record = f"{counted(wins, 'win')} and {counted(int(bandit.counts[arm]) - wins, 'loss', 'losses')}"
        stretch = "" if (bandit.low, bandit.high) == (0, 1) else f" on [{bandit.low:g}, {bandit.high:g}]"
        return [
            f"prior = {Posterior(self.priors[arm, 0], self.priors[arm, 1], 0, 1).label}",
            record if bandit.setting.binary else f"{record}, by a coin tossed for each reward",
            f"posterior = {posterior.label}{stretch}, mean {decimal(posterior.mean)}",
        ]


class GaussianBeliefs(Compilable):
    """For rewards of standard deviation s. The default prior is flat, so it suits means of any size."""

    def __init__(self, setting: Setting) -> None:
        priors = np.array(setting.priors or [(0.0, math.inf)] * setting.arms)
        self.priors: Floats = constant(priors)
        self.centres: Floats = priors[:, 0].copy()
        self.deviations: Floats = priors[:, 1].copy()

    def update(self, bandit: Bandit, arm: int, reward: float) -> None:
        # The prior counts for as much as (s / its sd)² rewards.
        ratio = min(bandit.scale / float(self.priors[arm, 1]), 1e100)
        weight = ratio * ratio + bandit.counts[arm]
        surprise = bandit.means[arm] - self.priors[arm, 0]
        self.centres[arm] = bandit.means[arm] - surprise * (ratio * ratio / weight)
        self.deviations[arm] = bandit.scale / math.sqrt(weight)

    def sample(self, bandit: Bandit, arm: int) -> float:
        deviation = self.deviations[arm]
        return self.centres[arm] + deviation * bandit.normal() if deviation < math.inf else math.inf

    def quantile(self, bandit: Bandit, arm: int, z: float) -> float:
        deviation = self.deviations[arm]
        return float(self.centres[arm] + deviation * z) if deviation < math.inf else math.inf

    def quantile_exceeds(self, bandit: Bandit, arm: int, z: float, bar: float) -> bool:
        return self.quantile(bandit, arm, z) > bar

    def posterior(self, bandit: Bandit, arm: int) -> Posterior:
        return Posterior(float(self.centres[arm]), float(self.deviations[arm]))

    def in_words(self, bandit: Bandit, arm: int) -> list[str]:
        prior, seen = Posterior(*self.priors[arm]), int(bandit.counts[arm])
        lines = [f"prior = {prior.label if prior.b < math.inf else 'flat'}"]
        if seen == 0:
            return [*lines, "no reward seen yet"]
        record = f"{counted(seen, 'reward')} of mean {decimal(bandit.means[arm])}, σ = {amount(bandit.scale)}"
        return [*lines, record, f"posterior = {self.posterior(bandit, arm).label}"]
