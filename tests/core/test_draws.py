import numpy as np
import pytest
from scipy import stats

from bandit_tui.core import draws

# Each statistical test here is seeded, and would wrongly fail for one seed in a thousand.
LEVEL = 1e-3


def words(count, key=7):
    return [draws.word(key, counter) for counter in range(count)]


def test_words_are_the_published_outputs_of_splitmix64():
    assert [draws.word(1234567, counter) for counter in range(1, 6)] == [
        6457827717110365317,
        3203168211198807973,
        9817491932198370423,
        4593380528125082431,
        16408922859458223821,
    ]
    assert draws.word(0, 1) == 0xE220A8397B1DCDAF


def test_unit_draws_are_uniform_and_stay_below_one():
    assert (draws.unit(0), draws.unit(2**64 - 1)) == (0, 1 - 2**-53)
    assert stats.kstest([draws.unit(bits) for bits in words(20_000)], "uniform").pvalue > LEVEL


def test_normal_draws_fill_every_part_of_the_bell():
    sample = [draws.normal(bits) for bits in words(200_000)]
    edges = np.array([-np.inf, *np.linspace(-3.75, 3.75, 61), np.inf])
    expected = np.diff(stats.norm.cdf(edges)) * len(sample)
    assert stats.chisquare(np.histogram(sample, edges)[0], expected).pvalue > LEVEL


def test_the_ziggurat_has_a_normal_tail_of_the_right_weight():
    # Only the bottom layer, one word in 256, reaches the tail, so these words stand for 256 times as many.
    start = 3.6541528853610088
    bottom = np.array([draws.normal(bits & ~255) for bits in words(100_000)])
    tail = bottom[abs(bottom) > start]
    assert stats.binomtest(len(tail), len(bottom), 256 * 2 * stats.norm.sf(start)).pvalue > LEVEL
    assert stats.binomtest(int(np.sum(tail > 0)), len(tail)).pvalue > LEVEL
    assert stats.kstest(abs(tail), stats.truncnorm(start, np.inf).cdf).pvalue > LEVEL


def test_the_top_layer_of_the_ziggurat_is_cut_to_the_curve():
    # This layer is all wedge. It keeps 2/3 of its words, as the area under a parabola, and redraws the rest.
    top = np.array([draws.normal(bits | 255) for bits in words(20_000)])
    edge = 0.2152
    assert np.mean(abs(top) < edge) == pytest.approx(2 / 3 + (1 - 2 * stats.norm.sf(edge)) / 3, abs=0.015)


@pytest.mark.parametrize("shape", [1, 2.5, 400])
def test_gamma_draws(shape):
    assert (
        stats.kstest([draws.gamma(bits, shape) for bits in words(8000)], stats.gamma(shape).cdf).pvalue
        > LEVEL
    )


@pytest.mark.parametrize(("a", "b"), [(1, 1), (2, 5), (0.5, 0.5), (0.05, 3), (4, 0.4), (1e6, 3e6)])
def test_beta_draws(a, b):
    assert stats.kstest([draws.beta(bits, a, b) for bits in words(5000)], stats.beta(a, b).cdf).pvalue > LEVEL


def test_beta_draws_of_tiny_shape_are_coin_flips():
    sample = np.array([draws.beta(bits, 1e-9, 3e-9) for bits in words(2000)])
    assert stats.binomtest(int(sample.round().sum()), len(sample), 0.25).pvalue > LEVEL


def test_no_two_seeds_runs_or_streams_share_a_key():
    runs = [draws.run_key(seed, run) for seed in (*range(100), 2**63 - 1) for run in range(100)]
    streams = (draws.REWARDS, draws.SLEEP, draws.COINS, draws.INSTANCE, draws.WORLD)
    keys = runs + [draws.subkey(key, stream) for key in runs for stream in streams]
    assert len(set(keys)) == 6 * len(runs)


def test_normals_drawn_at_once_are_those_drawn_one_by_one():
    words = draws.words(5, range(20_000))
    assert draws.normals(words).tolist() == [draws.normal(bits) for bits in words.tolist()]
