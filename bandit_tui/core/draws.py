"""Random draws addressed by counter: `word(key, i)` is the i-th word of the stream `key`.

Every sampler turns one word into one draw, so any entry of the reward table is one call away and a
checkpoint holds no generator. Changing anything here changes every saved run.
"""

import math
from typing import Any

import numpy as np

from bandit_tui.support.arrays import Floats, constant

# The streams of a run.
REWARDS, SLEEP, COINS, INSTANCE, WORLD, GENERATORS, DEAL = range(7)

TICKETS = 1 << 53

_GOLDEN_GAMMA = 0x9E3779B97F4A7C15
_ALL_BITS = 0xFFFFFFFFFFFFFFFF


def u64(value: int) -> int:
    """Wrap to an unsigned 64-bit word. The compiler makes this a plain cast."""
    return int(value) & _ALL_BITS


def word(key: int, counter: int) -> int:
    """SplitMix64 (Steele, Lea and Flood, 2014), jumped ahead to `counter`."""
    bits: int = _split_mix(u64(key), u64(counter))
    return bits


def words(key: int, counters: range) -> Any:
    """An array of `word`s, which the interpreter makes much faster than one by one."""
    return _split_mix(np.uint64(key), np.arange(counters.start, counters.stop, dtype=np.uint64))


def _split_mix(key: Any, counter: Any) -> Any:
    z = (key + counter * _GOLDEN_GAMMA) & _ALL_BITS
    z = ((z ^ (z >> 30)) * 0xBF58476D1CE4E5B9) & _ALL_BITS
    z = ((z ^ (z >> 27)) * 0x94D049BB133111EB) & _ALL_BITS
    return z ^ (z >> 31)


def i64(value: int) -> int:
    """A word below 2⁶³ as a signed integer. The compiler makes this a plain cast."""
    return value


def subkey(key: int, index: int) -> int:
    """The key of an independent stream; 63 bits, so that it fits an ordinary integer."""
    return i64(word(key, index + 1) >> 1)


def run_key(seed: int, run: int) -> int:
    return subkey(subkey(seed, 0), run)


def ticket(bits: int) -> int:
    """One of 0, 1, … TICKETS − 1. `unit` is that share of them."""
    return i64(bits >> 11)


def unit(bits: int) -> float:
    """Uniform on [0, 1)."""
    return i64(bits >> 11) * 2.0**-53


def by_weight(cumulative: Floats, bits: int) -> int:
    """A place among weights, given their running totals."""
    point, low, high = unit(bits) * cumulative[-1], 0, len(cumulative) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if point < cumulative[middle] else (middle + 1, high)
    return low


def _ziggurat_edges() -> Floats:
    """Right edges of 256 layers of equal area under exp(−x²/2) (Marsaglia and Tsang, 2000)."""
    height = math.exp(-0.5 * _TAIL**2)
    area = _TAIL * height + math.sqrt(math.pi / 2) * math.erfc(_TAIL / math.sqrt(2))
    edges = [area / height, _TAIL]
    while len(edges) < 256:
        edges.append(math.sqrt(-2 * math.log(area / edges[-1] + math.exp(-0.5 * edges[-1] ** 2))))
    return constant([*edges, 0.0])


_TAIL = 3.6541528853610088
_EDGES = _ziggurat_edges()
_HEIGHTS = constant([math.exp(-0.5 * edge * edge) for edge in _EDGES])


def normal(bits: int) -> float:
    """Standard normal, by the ziggurat method."""
    while True:
        layer = i64(bits & u64(255))
        x: float = (2.0 * unit(bits) - 1.0) * _EDGES[layer]
        if abs(x) < _EDGES[layer + 1]:
            return x
        if layer == 0:
            return math.copysign(_normal_tail(bits), x)
        height = _HEIGHTS[layer] + unit(word(bits, 1)) * (_HEIGHTS[layer + 1] - _HEIGHTS[layer])
        if height < math.exp(-0.5 * x * x):
            return x
        bits = word(bits, 2)


def normals(bits: Any) -> Floats:
    """For an array of words. All but one in a hundred fall inside their layer."""
    layers = (bits & 255).astype(np.int64)
    values: Floats = (2.0 * unit(bits) - 1.0) * _EDGES[layers]
    for place in np.flatnonzero(np.abs(values) >= _EDGES[layers + 1]):
        values[place] = normal(int(bits[place]))
    return values


def _normal_tail(bits: int) -> float:
    counter = 1
    while True:
        excess = -math.log(1.0 - unit(word(bits, counter))) / _TAIL
        if -2.0 * math.log(1.0 - unit(word(bits, counter + 1))) > excess * excess:
            return _TAIL + excess
        counter += 2


def gamma(bits: int, shape: float) -> float:
    """Gamma with scale 1 and shape ≥ 1, by Marsaglia and Tsang's squeeze."""
    d = shape - 1.0 / 3.0
    c = 1.0 / math.sqrt(9.0 * d)
    while True:
        x = normal(bits)
        root = 1.0 + c * x
        if root > 0.0:
            v, u, square = root * root * root, 1.0 - unit(word(bits, 1 << 32)), x * x
            if u < 1.0 - 0.0331 * square * square or math.log(u) < 0.5 * square + d * (1.0 - v + math.log(v)):
                return d * v
        bits = word(bits, 1 << 33)


def beta(bits: int, a: float, b: float) -> float:
    other_bits = word(bits, 1 << 34)
    if a >= 1.0 and b >= 1.0:
        x = gamma(bits, a)
        return x / (x + gamma(other_bits, b))
    # Gammas of small shape underflow, so they are compared by their logarithms.
    return 1.0 / (1.0 + math.exp(min(700.0, _log_gamma_draw(other_bits, b) - _log_gamma_draw(bits, a))))


def _log_gamma_draw(bits: int, shape: float) -> float:
    return math.log(gamma(bits, shape + 1.0)) + math.log(1.0 - unit(word(bits, 1 << 35))) / shape


def binomial(bits: int, tosses: int, chance: float) -> int:
    """How many of `tosses` uniform draws fall below `chance`, in a few steps however many they are.

    The one of a given rank has a Beta law, and settles all those on one side of it.
    """
    heads = 0
    while tosses > 8:
        rank = min(tosses, int(tosses * chance) + 1)
        value, bits = beta(bits, float(rank), float(tosses + 1 - rank)), word(bits, 1 << 36)
        if value < chance:
            heads, tosses, chance = heads + rank, tosses - rank, (chance - value) / (1.0 - value)
        else:
            tosses, chance = rank - 1, chance / max(value, 1e-300)
    for toss in range(tosses):
        heads += int(unit(word(bits, toss)) < chance)
    return heads
