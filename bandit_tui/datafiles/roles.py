"""The kinds of data file, and the part that each column plays in one."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from bandit_tui.datafiles.columns import Column
from bandit_tui.datafiles.vocabulary import COSTS, EXPOSURES, TRIALS
from bandit_tui.datafiles.wording import listed

ARMS = "arms"
"""The role of the column that names the arms or, in a table, of each column that is one."""


class FileKind(NamedTuple):
    description: str
    numbers: dict[str, str]
    """The role of each column of numbers, and the key that names it. Empty if no key can."""
    optional: dict[str, str]
    """The same for columns that it can do without."""

    @property
    def keys(self) -> dict[str, str]:
        """By role, for any but a table."""
        return {
            role: key for role, key in {ARMS: "arm_column", **self.numbers, **self.optional}.items() if key
        }


FORMS = {
    "table": FileKind("a table, with a column for each arm", {}, {}),
    "log": FileKind(
        "a log, with a row for each pull", {"rewards": "reward_column"}, {"propensities": "propensity_column"}
    ),
    "means": FileKind("a list of means", {"means": "mean_column"}, {}),
    "trials": FileKind("a list of counts", {"successes": "reward_column", "trials": "trials_column"}, {}),
    "failures": FileKind("a list of counts", {"successes": "", "failures": ""}, {}),
}


def maybe_trials(reward: Column, columns: Iterable[Column]) -> list[Column]:
    """The columns that would make each row a total of many pulls. A reward of 0 or 1 is one pull's."""
    wholes = [each for each in columns if each is not reward and each.is_whole and not reward.in_unit]
    return [each for each in wholes if each.key in TRIALS or each.has_word(EXPOSURES)]


def keys_against_counts(reward: Column, columns: Iterable[Column]) -> dict[str, str]:
    """What else it takes to ask for a log."""
    return {"trials_column": ""} if maybe_trials(reward, columns) else {}


class Roles(NamedTuple):
    form: str
    label: Column | None
    """The column that names each row's arm or, in a table, its round."""
    numbers: list[Column]
    propensity: Column | None = None
    time: Column | None = None
    campaign: Column | None = None
    visitor: Column | None = None
    """A log may have these four as well, and counts a time and a campaign."""

    @property
    def as_text(self) -> tuple[Column | None, ...]:
        return self.label, self.propensity, self.time, self.campaign, self.visitor

    def by_role(self) -> dict[str, list[Column]]:
        if self.form == "table":
            return {ARMS: self.numbers}
        numbers = dict(zip(FORMS[self.form].numbers, self.numbers, strict=True))
        roles = {ARMS: self.label, **numbers, "propensities": self.propensity, "time": self.time}
        roles |= {"campaign": self.campaign, "visitor": self.visitor}
        return {role: [column] for role, column in roles.items() if column}

    def told(self) -> str:
        labels = {role: [each.label for each in columns] for role, columns in self.by_role().items()}
        return "; ".join(f"{role}: {listed(each)}" for role, each in labels.items() if each)

    def as_keys(self, columns: list[Column]) -> dict[str, Any]:
        """The keys of a reading that asks for this."""
        if self.form == "table":
            return {"columns": tuple(each.word(columns) for each in self.numbers)}
        keys = FORMS[self.form].keys
        named = {keys[role]: own[0].word(columns) for role, own in self.by_role().items() if role in keys}
        return named | (keys_against_counts(self.numbers[0], columns) if self.form == "log" else {})

    @property
    def are_counts(self) -> bool:
        return self.form in ("trials", "failures")

    @property
    def may_be_costs(self) -> bool:
        """Whether the rewards have a name such as 'cost' or 'Latency (ms)'."""
        rewards = self.numbers if self.form == "table" else self.numbers[:1]
        return all(each.has_word(COSTS) for each in rewards)
