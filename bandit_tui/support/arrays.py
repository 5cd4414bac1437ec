"""Array types, and the mark that tells constants from state."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]


def constant(values: ArrayLike, dtype: type = np.float64) -> NDArray[Any]:
    """A read-only array. Checkpoints share these and copy all others."""
    array: NDArray[Any] = np.ascontiguousarray(values, dtype=dtype).view()
    array.flags.writeable = False
    return array


def first_flagged(order: Ints, flags: Bools) -> int:
    """The first place in `order` whose entry is flagged; its length if there is none."""
    place = 0
    while place < len(order) and not flags[order[place]]:
        place += 1
    return place


def only_if(counts: Any, value: float) -> float:
    """`value`, or else −∞, in a search for the highest. Compiled, it has no branch to mispredict."""
    return value if counts else -np.inf
