"""Users' plain Python policies, in `compare` and in a bare loop. Nothing here is compiled or cached."""

import math
import random

import numpy as np

from bandit_tui import Policy, compare, load_scenario
from tests.benchmarks.timing import MEANS, seconds


class CourseUcb:
    def __init__(self, num_arms, horizon):
        self.counts, self.sums, self.t = [0] * num_arms, [0.0] * num_arms, 0

    def give_pull(self):
        if self.t < len(self.counts):
            return self.t
        level = 2 * math.log(self.t)
        scores = [total / n + math.sqrt(level / n) for total, n in zip(self.sums, self.counts)]  # noqa: B905
        return scores.index(max(scores))

    def get_reward(self, arm, reward):
        self.t += 1
        self.counts[arm] += 1
        self.sums[arm] += reward


class ListUcb(Policy):
    def start(self, bandit):
        self.counts, self.sums = [0] * bandit.arms, [0.0] * bandit.arms

    def choose(self, bandit):
        if (t := bandit.round - 1) < len(self.counts):
            return t
        level = 2 * math.log(t)
        scores = [total / n + math.sqrt(level / n) for total, n in zip(self.sums, self.counts)]  # noqa: B905
        return scores.index(max(scores))

    def observe(self, bandit, arm, reward):
        self.counts[arm] += 1
        self.sums[arm] += reward


class NumpyGreedy:
    def __init__(self, num_arms, horizon):
        self.counts, self.means = np.zeros(num_arms), np.zeros(num_arms)

    def give_pull(self):
        return np.random.randint(len(self.means)) if np.random.random() < 0.1 else np.argmax(self.means)

    def get_reward(self, arm, reward):
        self.counts[arm] += 1
        self.means[arm] += (reward - self.means[arm]) / self.counts[arm]


class Clock:
    def __init__(self, arms):
        self.arms, self.round = arms, 0


def loop_round_course(kind, means, horizon):
    policy, regret = kind(len(means), horizon), 0.0
    for _ in range(horizon):
        arm = policy.give_pull()
        policy.get_reward(arm, 1 if random.random() < means[arm] else 0)
        regret += means[0] - means[arm]


def loop_round_policy(kind, means, horizon):
    policy, clock, regret = kind(), Clock(len(means)), 0.0
    policy.start(clock)
    for clock.round in range(1, horizon + 1):
        arm = policy.choose(clock)
        policy.observe(clock, arm, 1.0 if random.random() < means[arm] else 0.0)
        regret += means[0] - means[arm]


CASES = (
    ("UCB with lists, as a `Policy`", ListUcb, MEANS, 40, 10_000),
    ("the same, with `give_pull`", CourseUcb, MEANS, 40, 10_000),
    ("the same, K = 2", CourseUcb, MEANS[:2], 40, 10_000),
    ("the same, K = 100", CourseUcb, MEANS * 10, 10, 10_000),
    ("the same, K = 10, T = 1,000", CourseUcb, MEANS, 200, 1000),
    ("the same, T = 100", CourseUcb, MEANS, 500, 100),
    ("ε-greedy with numpy, T = 10,000", NumpyGreedy, MEANS, 30, 10_000),
)


def _row(label, kind, means, runs, horizon):
    loop = loop_round_policy if issubclass(kind, Policy) else loop_round_course
    scenario = load_scenario(means, horizon=horizon)
    bare = seconds(lambda: [loop(kind, means, horizon) for _ in range(runs)])
    ours = seconds(lambda: compare(scenario, [kind], runs=runs, jobs=1))
    return label, *(f"{one / runs / horizon * 1e6:.1f}" for one in (bare, ours)), f"{ours / bare:.2f}"


def beside_a_bare_loop():
    yield "µs a round, K = 10, T = 10,000", "Bare loop", "`compare --jobs 1`", "Ratio"
    yield from (_row(*case) for case in CASES)
