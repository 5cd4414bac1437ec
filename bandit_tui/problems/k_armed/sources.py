"""Which keys go together."""

from functools import lru_cache

from msgspec.structs import replace

from bandit_tui.datafiles.shapes import READING_KEYS, ArmList, Data, PythonWorld, RewardTable
from bandit_tui.problems.k_armed.schema import Arm, KArmedFile
from bandit_tui.scenario.fields import keys_set, refuse_keys
from bandit_tui.scenario.schema import ScenarioFile
from bandit_tui.support.errors import InputError

_ALWAYS = {*ScenarioFile.__struct_fields__, "plausible", "delay", "batch"}
_LAW = {"distribution", "mean", "sd", "alpha", "beta", "low", "high"}
_SLEEP_AND_DRIFT = {"awake", "schedule", "awake_from", "awake_until", "walk", "changes"}
_LISTED = {"name", "range", "prior", "full_information", *_LAW, *_SLEEP_AND_DRIFT}
_DATA = {"rewards", "prior", "full_information", *READING_KEYS}


@lru_cache(2)
def _arm_keys(arms: tuple[Arm, ...]) -> set[str]:
    return set[str]().union(*map(keys_set, arms))


def _source(file: KArmedFile, data: Data | None) -> tuple[str, set[str]]:
    """What supplies the arms, and the keys that mean something beside it."""
    if isinstance(data, ArmList):
        return "a list of arms", _DATA | _LISTED
    if isinstance(data, PythonWorld):
        return "a world in Python", {"prior", "full_information"}
    if data:
        table = isinstance(data, RewardTable)
        return ("a reward table", _DATA | {"adversarial"}) if table else ("a log", _DATA)
    if file.prices:
        return "prices", {"prices", "buyers", "prior"}
    if file.adversary:
        return "an adversary", {"adversary", "arms", "name", "full_information"}
    if file.features:
        return "features", {"features", "context", "arms", "weights"} | _LISTED - _SLEEP_AND_DRIFT
    if file.random_means:
        if bool(file.arms) == bool(file.random_means.arms):
            raise InputError("random_means needs either a count, such as arms = 10, or [[arms]] blocks.")
        return "random_means", {"random_means", "arms"} | _LISTED - {"mean"}
    if file.means:
        return "means", {"means"} | _LISTED - {"mean"}
    return "[[arms]] alone", {"arms"} | _LISTED


def require_one_source(file: KArmedFile, data: Data | None) -> None:
    if not (data or file.arms or file.means or file.prices or file.adversary or file.random_means):
        raise InputError(
            'there are no arms. Add means = [0.9, 0.5], [[arms]] blocks, or rewards = "file.csv". '
            "For a world in Python, add --world FILE.py."
        )
    source, allowed = _source(file, data)
    if source == "means" and file.arms:
        raise InputError("means and [[arms]] both list the arms. Keep one of them.")
    given = keys_set(replace(file, arms=file.arms[:1])) | _arm_keys(file.arms)
    refuse_keys(given - _ALWAYS - allowed, source)
