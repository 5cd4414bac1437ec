"""The further K-armed rules beside lock-step numpy loops of the same rules, and their published values."""

import numpy as np
from scipy import special

from bandit_tui import compare, load_scenario
from bandit_tui.theory.induction import expected_wins
from tests.benchmarks.timing import MEANS, millions, seconds

_STRETCHES = np.array([(0.9, 0.5, 0.3), (0.9, 0.2, 0.3), (0.1, 0.2, 0.3), (0.1, 0.7, 0.3), (0.1, 0.7, 0.5)])
FIVE_STRETCHES = load_scenario(
    [],
    arms=[
        {
            "mean": means[0],
            "changes": [
                {"at": 1000 * n + 1, "mean": means[n]} for n in range(1, 5) if means[n] != means[n - 1]
            ],
        }
        for means in _STRETCHES.T.tolist()
    ],
    horizon=5000,
)
K, T, RUNS = len(MEANS), 10_000, 500


class LockStep:
    """All runs a round at a time. A subclass gives `choose`, and `learn` if counts and totals will not do."""

    means, horizon = np.array(MEANS), T

    def __init__(self, runs):
        self.generator, self.rows = np.random.default_rng(0), np.arange(runs)
        self.counts, self.totals, self.state = np.zeros((3, runs, len(self.means)))
        self.t = 0

    def play(self, rounds):
        for self.t in range(self.t + 1, self.t + rounds + 1):  # noqa: B020
            cells = self.rows, self.choose()
            rewards = self.generator.random(len(self.rows)) < self.means[cells[1]]
            self.counts[cells] += 1
            self.totals[cells] += rewards
            self.learn(cells, rewards)

    def learn(self, cells, rewards):
        pass

    def drawn(self, weights, gamma=0.0):
        self.chances = weights * ((1 - gamma) / weights.sum(1, keepdims=True)) + gamma / K
        return (self.chances.cumsum(1)[:, :-1] < self.generator.random((len(weights), 1))).sum(1)


def kl(p, q):
    p, q = np.clip(p, 1e-12, 1 - 1e-12), np.clip(q, 1e-12, 1 - 1e-12)
    return p * np.log(p / q) + (1 - p) * np.log((1 - p) / (1 - q))


def exponentiated(values):
    return np.exp(values - values.max(1, keepdims=True))


class Imed(LockStep):
    def choose(self):
        if self.t <= K:
            return self.t - 1
        means = self.totals / self.counts
        return (self.counts * kl(means, means.max(1, keepdims=True)) + np.log(self.counts)).argmin(1)


class BayesUcb(LockStep):
    def choose(self):
        return special.betaincinv(1 + self.totals, 1 + self.counts - self.totals, 1 - 1 / self.t).argmax(1)


class UcbV(LockStep):
    def choose(self):
        if self.t <= K:
            return self.t - 1
        means, budgets = self.totals / self.counts, np.log(self.t) / self.counts
        return (means + np.sqrt(2 * means * (1 - means) * budgets) + 3 * budgets).argmax(1)


class BayesOptimal(LockStep):
    means, horizon = np.array([0.5, 0.6]), 60

    def choose(self):
        counts, wins, worths = self.counts.astype(int).T, self.totals.astype(int).T, []
        for arm in (0, 1):
            width = counts[1] + arm + 1
            place = self.starts[counts[0] + 1 - arm, width - 1] + wins[0] * width + wins[1]
            chance = (1 + wins[arm]) / (2 + counts[arm])
            won = self.values[place + (1 if arm else width)]
            worths.append(chance * (1 + won) + (1 - chance) * self.values[place])
        return (worths[1] > worths[0]).astype(int)


class Softmax(LockStep):
    def choose(self):
        return self.t - 1 if self.t <= K else self.drawn(self.state)

    def learn(self, cells, rewards):
        self.state[cells] = np.exp(10 * self.totals[cells] / self.counts[cells])


class Gradient(LockStep):
    average = 0.0

    def choose(self):
        return self.drawn(exponentiated(self.state))

    def learn(self, cells, rewards):
        steps = 0.1 * (rewards - self.average) * (self.t > 1)
        self.average += (rewards - self.average) / self.t
        self.state -= steps[:, None] * self.chances
        self.state[cells] += steps


class Exp3P(LockStep):
    def choose(self):
        rate = np.sqrt(np.log(K) / (K * T))
        return self.drawn(exponentiated(0.95 * rate * self.state), 1.05 * K * rate)

    def learn(self, cells, rewards):
        self.state += np.sqrt(np.log(K / 0.05) / (K * T)) / self.chances
        self.state[cells] += rewards / self.chances[cells]


class Exp3S(LockStep):
    gamma = np.sqrt(K * (np.log(K * T) + np.e) / ((np.e - 1) * T))

    def choose(self):
        self.state += 1 / K if self.t == 1 else np.e / (K * T)
        self.state /= self.state.sum(1, keepdims=True)
        self.chances = (1 - self.gamma) * self.state + self.gamma / K
        return (self.chances.cumsum(1)[:, :-1] < self.generator.random((len(self.rows), 1))).sum(1)

    def learn(self, cells, rewards):
        self.state[cells] *= np.exp(self.gamma * rewards / (K * self.chances[cells]))


class Ftpl(LockStep):
    def choose(self):
        self.weights = exponentiated(-np.sqrt(2 * np.log(K) / (K * T)) * self.state)
        return (self.generator.standard_exponential(self.state.shape) / self.weights).argmin(1)

    def learn(self, cells, rewards):
        self.state[cells] += ~rewards * self.weights.sum(1) / self.weights[cells]


class GlrKlUcb(LockStep):
    """Only its index, by five of Newton's steps: the test for a change would slow it further."""

    def choose(self):
        if (place := (self.t - 1) % 105) < K:
            return place
        means, budgets = self.totals / self.counts, np.log(self.t) / self.counts
        bounds = np.minimum(means + np.sqrt(budgets / 2), 1 - 1e-9)
        for _ in range(5):
            step = (kl(means, bounds) - budgets) * bounds * (1 - bounds) / (bounds - means)
            bounds = np.minimum(bounds - step, 1 - 1e-9)
        return bounds.argmax(1)


class DoublingUcb(LockStep):
    def choose(self):
        horizon = 1 << ((self.t + 1).bit_length() - 1)
        if (place := self.t + 1 - horizon) == 0:
            self.counts[:] = self.totals[:] = 0
        if place < K:
            return place
        return (self.totals / self.counts + np.sqrt(8 * np.log(horizon) / self.counts)).argmax(1)


LOOPS = {
    "imed": Imed,
    "bayes-ucb": BayesUcb,
    "ucb-v": UcbV,
    "bayes-optimal": BayesOptimal,
    "softmax": Softmax,
    "gradient": Gradient,
    "exp3-p": Exp3P,
    "exp3-s": Exp3S,
    "ftpl": Ftpl,
    "glr-kl-ucb": GlrKlUcb,
    "ucb:doubling=true": DoublingUcb,
}


def beside_numpy():
    yield "Million rounds per CPU second", "bandit-tui", "lock-step numpy"
    BayesOptimal.values, BayesOptimal.starts, _ = expected_wins(np.ones((2, 2)), BayesOptimal.horizon)
    for spec, loop in LOOPS.items():
        scenario, runs = load_scenario(loop.means, horizon=loop.horizon), RUNS * T // loop.horizon
        taken = seconds(lambda: compare(scenario, spec, runs=runs, jobs=1))  # noqa: B023
        # A lock-step round costs the same throughout, so a few show the rate.
        width, rounds = (
            (5000, 60) if loop is BayesOptimal else (RUNS, {BayesUcb: 40, DoublingUcb: 4000}.get(loop, 600))
        )
        other = width * rounds / seconds(lambda: loop(width).play(rounds))  # noqa: B023
        own = runs * loop.horizon / taken
        yield f"`{spec}`", millions(own), f"{millions(other)} ({own / other:.1f}×)"


def published():
    yield "Case", "Algorithm", "Measured", "Published or simulated elsewhere"
    uniform = {"distribution": "uniform"}
    ten = load_scenario([], random_means={"arms": 10, **uniform}, horizon=1000)
    for case, scenario, values in (
        ("Regret on five stretches", FIVE_STRETCHES, {"kl-ucb": 270, "exp3-s": 379, "glr-kl-ucb": 199}),
        ("Regret on ten random means", ten, {"bayes-ucb": 22.9, "thompson": 27.9, "ucb1": 130.1}),
    ):
        for result, (name, value) in zip(
            compare(scenario, [*values], runs=2000), values.items(), strict=True
        ):
            yield case, f"`{name}`", f"{result.regret.mean:.1f} ± {result.regret.stderr:.1f}", str(value)
    two = load_scenario([], random_means={"arms": 2, **uniform}, horizon=60)
    wins = compare(two, "bayes-optimal", runs=200_000)[0].total_reward
    yield "Wins in 60 rounds", "`bayes-optimal`", f"{wins.mean:.2f} ± {wins.stderr:.2f}", "38.56"
