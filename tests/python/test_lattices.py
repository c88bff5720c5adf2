import itertools

import numpy as np
import pytest

import heatbath


@pytest.mark.parametrize(
    ("options", "energy"),
    [
        ({}, -1.347063304),
        ({"field": 0.25, "start": "random", "measure_every": 2}, -1.720143972),
        ({"boundary": "open"}, -0.739229561),
        ({"algorithm": "swendsen-wang", "chains": 4, "sweeps": 5000}, -1.347063304),
    ],
)
def test_ising_has_the_exact_energy(options, energy):
    result = heatbath.ising((5, 4), 0.4, seed=1, **options)
    assert result.energy.error < 0.02
    assert result.energy.mean == pytest.approx(energy, abs=4 * result.energy.error)
    assert result.state is None


def test_couplings_have_the_axis_last():
    couplings = np.ones((4, 6, 2))
    couplings[..., 1] = -1
    state = heatbath.ising((4, 6), 1.2, couplings=couplings, keep_state=True, seed=1).state
    assert np.mean(state[1:] * state[:-1]) > 0.7
    assert np.mean(state[:, 1:] * state[:, :-1]) < -0.7


def test_a_scan_has_estimates_for_each_beta():
    result = heatbath.ising((8, 8), [0.3, 0.35, 0.4], tempering=True, seed=1)
    assert [at.beta for at in result.scan] == [0.3, 0.35, 0.4]
    assert np.all(np.diff([at.energy.mean for at in result.scan]) < 0)
    assert len(result.swap_rates) == 2


def test_labels_on_a_line_match_enumeration():
    random = np.random.default_rng(1)
    unary, table = random.random((4, 3)), np.array([[0, 1, 3], [1, 0, 2], [3, 2, 0]])
    states = np.array(list(itertools.product(range(3), repeat=4)))
    costs = unary[range(4), states].sum(1) + 0.3 * table[states[:, 1:], states[:, :-1]].sum(1)
    exact = np.tensordot(np.exp(-costs) / np.exp(-costs).sum(), np.eye(3)[states], 1)

    result = heatbath.potts(unary=unary, pairwise=table, beta=0.3, keep_marginals=True, seed=1)
    assert result.marginals == pytest.approx(exact, abs=0.02)
    best = heatbath.best_labelling(unary, 0.3, pairwise=table, seed=1)
    assert np.array_equal(best.labels, states[costs.argmin()])
    assert best.cost == pytest.approx(costs.min(), rel=1e-5)


def test_diagonal_neighbours_double_the_bonds():
    nearest, both = (
        heatbath.potts((8, 8), states=3, beta=0, neighbours=count, seed=1) for count in (4, 8)
    )
    assert both.energy.mean == pytest.approx(2 * nearest.energy.mean, rel=0.01)


@pytest.mark.parametrize("shape", [(1200003,), (1031, 1100), (530000, 2), (70, 129, 131)])
def test_a_state_of_several_batches_has_the_energy_that_was_measured(shape):
    with pytest.warns(heatbath.ConvergenceWarning):
        result = heatbath.ising(shape, 0.3, chains=1, warmup=2, sweeps=1, keep_state=True, seed=1)
    bonds = sum(
        np.mean(result.state * np.roll(result.state, 1, axis)) for axis in range(len(shape))
    )
    assert -bonds == pytest.approx(result.energy.mean, abs=1e-12)


def test_marginals_of_several_batches_are_at_their_sites():
    labels = np.random.default_rng(1).integers(3, size=(301, 330))
    unary = np.where(np.eye(3)[labels], 0, np.inf)
    result = heatbath.potts(unary=unary, beta=1, chains=3, sweeps=24, keep_marginals=True, seed=1)
    assert np.array_equal(result.marginals, np.eye(3)[labels])
