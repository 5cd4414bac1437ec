"""What the screen says of the budgets, the mixture that is played, and the best one."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from bandit_tui.algorithms.knapsacks.programme import Programme
from bandit_tui.core.plot import Plot, Trace
from bandit_tui.problems.knapsacks.game import KnapsackGame
from bandit_tui.problems.views import (
    ArmColumn,
    ArmTable,
    Exhibit,
    Phrase,
    Theorem,
    Views,
    count_column,
    number_column,
    share_column,
)
from bandit_tui.support.arrays import Floats
from bandit_tui.support.numbers import amount, decimal, percent, tidy
from bandit_tui.support.text import counted

_STRIP_CELLS = 20
_HEIGHTS = "▇▄"
_MOST_NAMED = 3


class KnapsackViews(Views):
    @property
    def game(self) -> KnapsackGame:
        return cast(KnapsackGame, self.snapshot.game)

    @property
    def programme(self) -> Programme | None:
        """The policy's, if it has one."""
        programme = getattr(self.snapshot.simulation.policy, "programme", None)
        return programme if isinstance(programme, Programme) else None

    @property
    def shares(self) -> Floats:
        return self.game.bandit.pulls / max(1, self.snapshot.round)

    def _resources(self, chosen: Sequence[bool]) -> str:
        return " and ".join(name for name, one in zip(self.setting.resources, chosen, strict=True) if one)

    def latest_round(self) -> str:
        bandit = self.game.bandit
        name = self.name_of(bandit.pulled)
        if bandit.pulled == bandit.skip:
            return f"{name} let the round pass, and used nothing."
        if self.setting.prices:
            return (
                f"{name} sold, which leaves {bandit.left[0]:,}." if bandit.used[0] else f"{name} was refused."
            )
        used = f"a unit of {self._resources(bandit.used.tolist())}" if bandit.used.any() else "nothing"
        return f"{name} paid {amount(self.snapshot.reward)}, and used {used}."

    def ending(self) -> str:
        if not (self.game.done and (unplayed := self.setting.horizon - self.snapshot.round)):
            return super().ending()
        gone = self._resources((self.game.bandit.left == 0).tolist())
        return f"No {gone} is left, so the run ends {counted(unplayed, 'round')} early"

    def situation(self) -> Sequence[Phrase]:
        line: list[Phrase] = [("Left ", "muted")]
        for name, left, budget in zip(
            self.setting.resources, self.game.bandit.left, self.setting.budgets, strict=True
        ):
            line += [(f" {name} ", "muted"), (f"{left:,}", "text bold" if left else "bad bold")]
            line.append((f"/{budget:,} " if len(self.setting.budgets) <= _MOST_NAMED else " ", "muted"))
        return line

    def arm_columns(self, *, wide: bool) -> list[ArmColumn]:
        """A resource's heading is over the mean of what a pull has used."""
        bandit, programme = self.game.bandit, self.programme
        uses = bandit.spent / np.where(bandit.pulls, bandit.pulls, np.nan)[:, None]
        columns = [number_column("UCB", self.snapshot.ucbs)] if programme else []
        for resource, name in enumerate(self.setting.resources[: 3 if wide else 1 if programme else 2]):
            columns.append(number_column(name[:7], uses[:, resource], 5 + wide))
            columns += [number_column("LCB", programme.uses[:, 1 + resource], 5 + wide)] if programme else []
        return columns

    def cost_of(self, arm: int, shows_truth: bool) -> str:
        spent = zip(self.setting.resources, self.game.bandit.spent[arm], strict=True)
        return "used " + ", ".join(f"{units:,} {name}" for name, units in spent)

    def _strip(self, label: str, chances: Floats) -> list[Phrase]:
        """A bar that the arms share, at two heights so that they part without colour."""
        arms = np.flatnonzero(chances > 0).tolist()
        cells = np.diff(np.round(np.cumsum([0, *chances[arms]]) * _STRIP_CELLS)).astype(int).tolist()
        shown = [(arm, width) for arm, width in zip(arms, cells, strict=True) if width]
        line: list[Phrase] = [(f"{label:<8}", "muted")]
        line += [(_HEIGHTS[place % 2] * width, arm) for place, (arm, width) in enumerate(shown)]
        for arm in sorted(sorted(arms, key=lambda arm: -chances[arm])[:_MOST_NAMED]):
            share = f"{chances[arm]:.0%}" if 0.01 <= chances[arm] <= 0.99 else percent(chances[arm])
            line += [(f"  {self.snapshot.names[arm]} ", arm), (share, "text")]
        return [*line, (f" +{len(arms) - _MOST_NAMED:,}" * (len(arms) > _MOST_NAMED), "muted")]

    def picture(self, shows_truth: bool, hides_next: bool) -> Exhibit:
        snapshot, game, horizon = self.snapshot, self.game, self.setting.horizon
        rounds = np.append(np.arange(0, snapshot.round, game.stride)[: len(game.samples)], snapshot.round)
        left = 100 * np.vstack([game.samples[: len(rounds) - 1], game.bandit.left]) / game.bandit.budgets
        traces = [Trace("even pace", [0, horizon], [100, 0], None, "dashed")]
        traces += [Trace(name, rounds, left[:, n], n) for n, name in enumerate(self.setting.resources)]
        if snapshot.simulation.policy.drawn_as == "probabilities" and not snapshot.finished:
            lines = [self._strip("Mixture", snapshot.scores)]
        else:
            lines = [self._strip("Played", self.shares)]
        lines += [self._strip("Best", game.environment.mixture.chances)] if shows_truth else []
        plot = Plot("", "round", "% left", traces, y_limits=(0, 100))
        return Exhibit("budgets", "Budgets", plot, "% left", below=lines)

    def outcome(self) -> Phrase | None:
        """The proof's first step, for a rule that solves the programme with B/T."""
        programme, policy = self.programme, self.snapshot.simulation.policy
        if not programme or getattr(policy, "replan", False) or self.snapshot.finished:
            return None
        hope, truth = programme.value() * self.setting.high, self.game.environment.mixture.value
        worth = f"its programme promises {decimal(hope)} a round, and the true one {decimal(truth)}."
        if hope >= truth * (1 - 1e-9):
            return f"✓ Optimism holds: {worth}", "good"
        return f"✗ Optimism has failed: {worth}", "bad"

    def exhibits(self, hides_next: bool) -> Sequence[Exhibit]:
        world, pulls, best = self.game.environment, self.game.bandit.pulls, self.game.environment.mixture
        costs = [
            number_column(name[:7], world.costs[:, n], 5) for n, name in enumerate(self.setting.resources)
        ]
        columns = [number_column("true", world.means), *costs[:_MOST_NAMED]]
        columns += [share_column("share", self.shares), share_column("best", best.chances, "note")]
        mixture = ArmTable(columns, self.shares, None, "share, and ◇ best", best.chances)
        worth: list[Phrase] = [("Worth of one more ", "muted")]
        for name, price in zip(("round", *self.setting.resources), best.prices, strict=True):
            worth += [(f" {name} ", "muted"), (f"{amount(price)} ", "text bold")]
        columns = [
            number_column("Δ", best.gaps),
            count_column("pulls", pulls, self.setting.horizon),
            ArmColumn("Δ×pulls", 9, lambda arm: amount(best.gaps[arm] * pulls[arm])),
        ]
        gaps, meaning = ArmTable(columns, best.gaps * pulls), "Δ = the worth of what a pull takes − its mean"
        return [
            Exhibit("mixture", "Pulls beside the best mixture", mixture, "for the true means and costs"),
            Exhibit("gaps", "Regret by arm", gaps, meaning, below=[worth]),
        ]

    def theorem(self) -> Theorem:
        """By duality, the parts add up to the regret exactly."""
        game, world, is_over = self.game, self.game.environment, self.snapshot.finished
        best, pulls = world.mixture, game.bandit.pulls
        overspent = game.bandit.spent.sum(0) - pulls @ world.costs
        parts = {
            " worse arms, Σ Δ×pulls": best.gaps @ pulls,
            " rounds left over": (self.setting.horizon - self.snapshot.round) * best.prices[0] * is_over,
            " resources left over": game.bandit.left @ best.prices[1:] * is_over,
            " luck in what pulls used": overspent @ best.prices[1:] * is_over,
        }
        parts = {label: tidy(float(part), game.benchmark) for label, part in parts.items()}
        rows: list[tuple[str, Phrase]] = [
            ("regret", (amount(game.headline()), "text")),
            *((label, (amount(part), "muted")) for label, part in parts.items() if part),
            (f"best mixture, T × {amount(best.value)}", (amount(game.benchmark), "note")),
        ]
        remark = "No part's mean is negative, so no rule beats the best mixture. Leftovers count at the end."
        return Theorem("Regret and its parts", rows, [(remark, "muted")])
