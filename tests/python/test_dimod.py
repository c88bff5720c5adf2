import unittest

import dimod
import numpy as np
import pytest

from heatbath.dimod import SimulatedAnnealingSampler

sample = SimulatedAnnealingSampler().sample
PAIR = dimod.BQM.from_ising({}, {("a", "b"): -1})


@dimod.testing.load_sampler_bqm_tests(SimulatedAnnealingSampler)
class TestWithDimodsOwnChecks(unittest.TestCase):
    def test_api(self):
        dimod.testing.assert_sampler_api(SimulatedAnnealingSampler())


@pytest.mark.parametrize("vartype", ["SPIN", "BINARY"])
def test_reads_find_the_ground_state(vartype):
    bqm = dimod.generators.gnp_random_bqm(
        14, 0.6, vartype, random_state=1, bias_generator=lambda n: np.cos(7 * np.arange(n))
    )
    reads = sample(bqm, num_reads=70, seed=1)
    assert len(reads) == 70
    assert np.median(reads.record.energy) == pytest.approx(
        dimod.ExactSolver().sample(bqm).first.energy
    )


def test_a_seed_repeats_the_reads():
    first = sample(PAIR, num_reads=100)
    same, other = (sample(PAIR, num_reads=100, seed=first.info["seed"] + i) for i in (0, 1))
    assert np.array_equal(first.record.sample, same.record.sample)
    assert not np.array_equal(first.record.sample, other.record.sample)


@pytest.mark.parametrize(
    "schedule",
    [
        {"beta_range": (0.5, 0.5), "num_sweeps": 10},
        {"beta_range": (0.01, 0.5), "num_sweeps": 20, "num_sweeps_per_beta": 10},
        {"beta_range": (0, 0.5), "beta_schedule_type": "linear", "num_sweeps": 2},
        {"beta_schedule": [9, 9, 0.5], "beta_schedule_type": "custom"},
    ],
)
def test_reads_have_the_boltzmann_distribution_of_the_last_beta(schedule):
    energies = sample(PAIR, num_reads=20000, seed=1, **schedule).record.energy
    assert energies.mean() == pytest.approx(-np.tanh(0.5), abs=0.025)


def test_initial_states_are_where_the_reads_start():
    starts = [{"b": 1, "a": 1}, {"b": -1, "a": -1}, {"b": -1, "a": -1}]
    reads = sample(PAIR, initial_states=starts, beta_range=(20, 20), seed=1)
    assert list(reads.samples(sorted_by=None)) == starts


def test_an_interrupt_ends_the_reads():
    reads = sample(PAIR, num_sweeps=2**24, interrupt_function=lambda: True)
    assert len(reads) == 1


def test_options_that_do_not_apply_are_warned_of():
    with pytest.warns(dimod.exceptions.SamplerUnknownArgWarning, match="randomize_order"):
        sample(PAIR, randomize_order=True)


@pytest.mark.parametrize(
    "options",
    [
        {"num_reads": 0},
        {"num_sweeps": 1.5},
        {"beta_range": (0, 1)},
        {"beta_range": (1, 2, 3)},
        {"beta_schedule": [1]},
        {"beta_schedule_type": "linear"},
        {"interrupt_function": 1},
        {"seed": -1},
    ],
)
def test_a_bad_option_is_named(options):
    with pytest.raises((TypeError, ValueError), match=next(iter(options))):
        sample(PAIR, **options)
