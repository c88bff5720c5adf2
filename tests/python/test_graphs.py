import pickle

import numpy as np
import pytest

import heatbath
from heatbath import FactorGraph

GSET_SQUARE = "4 4\n1 2 1\n2 3 1\n3 4 1\n4 1 2\n"


@pytest.mark.parametrize("method", ["exact", "gibbs"])
def test_known_marginals_given_evidence(six, method):
    result = heatbath.infer(six, evidence={0: 1}, method=method, seed=1)
    exact = [1, 0.983379, 0.922956, 0.919461, 0.975389, 0.983379]
    assert result.method == method
    assert result.marginals[:, 1] == pytest.approx(exact, abs=0.01)
    assert (result.errors is None) == (result.sampling is None) == (method == "exact")


def test_evidence_may_be_a_file(six):
    result = heatbath.infer(str(six), task="pr", evidence=f"{six}.evid")
    assert 10**result.log10_z == pytest.approx(8.97152)
    assert result.marginals is result.assignment is result.log10_weight is None


def test_a_table_has_an_axis_for_each_variable_of_its_scope():
    table = np.arange(1.0, 7).reshape(2, 3)
    model = FactorGraph([2, 3], [((1, 0), table.T)])
    first, second = heatbath.infer(model).marginals
    assert first == pytest.approx(table.sum(1) / 21)
    assert second == pytest.approx(table.sum(0) / 21)
    assert model == FactorGraph([2, 3], [((1, 0), table.T.ravel())])
    assert model != FactorGraph([2, 3], [((0, 1), table)])


@pytest.mark.parametrize(("vartype", "z"), [("spin", 4 * np.cosh(2)), ("binary", 3 + np.exp(-2))])
def test_a_quadratic_energy(vartype, z):
    model = FactorGraph.quadratic([0, 0], [(0, 1)], [2], vartype)
    assert 10 ** heatbath.infer(model, task="pr").log10_z == pytest.approx(z)
    assert FactorGraph.parse(model.text()) == model == FactorGraph.parse("0 1 2\n", vartype)


def test_a_gset_file_has_a_cut():
    result = heatbath.infer(FactorGraph.parse(GSET_SQUARE), task="map", method="gibbs", seed=1)
    assert result.cut == 5
    assert result.assignment.tolist() in ([0, 1, 0, 1], [1, 0, 1, 0])


def test_annealing_keeps_starts_that_are_frozen_in():
    agree = [[9, 1, 1], [1, 9, 1], [1, 1, 9]]
    model = FactorGraph([3, 3], [((0, 1), agree), (0, [0, 1, 1])])
    result = heatbath.infer(
        model,
        task="map",
        method="gibbs",
        blocks=False,
        schedule=[50],
        starts=[[1, 1], [2, 2]],
        keep_ends=True,
        sweeps=10,
        seed=1,
    )
    assert result.ends.tolist() == [[1, 1], [2, 2]] * (result.run.chains // 2)


def test_inspect_and_independence(six):
    structure = heatbath.inspect(six)
    assert structure.maximal_cliques == [[0, 1], [0, 5], [1, 2], [1, 3, 4], [4, 5]]
    assert (structure.variables, structure.edges, structure.colours) == (6, 7, 3)
    assert FactorGraph.read(six).independent(0, 3, given=[1, 4])
    assert not FactorGraph.read(six).independent([0], [3], given=1)


def test_fit_recovers_couplings_from_an_array_or_a_file(tmp_path):
    truth = FactorGraph.quadratic([0.3, 0, -0.2], [(0, 1), (1, 2)], [-0.5, 0.8])
    samples = heatbath.infer(truth, samples=20000, seed=1).samples
    fitted = heatbath.fit(2 * samples - 1, truth, seed=1)
    assert fitted.model.energy.weights == pytest.approx([-0.5, 0.8], abs=0.04)
    assert fitted.model.energy.linear == pytest.approx([0.3, 0, -0.2], abs=0.04)

    np.savetxt(tmp_path / "samples.csv", samples, "%d", ",")
    np.save(tmp_path / "samples.npy", samples)
    for name in ("samples.csv", "samples.npy"):
        assert heatbath.fit(tmp_path / name, truth, seed=1).model == fitted.model


def test_models_can_be_sent_to_another_process(six):
    no_edges = FactorGraph.quadratic([1], [], [])
    for model in (FactorGraph.read(six), FactorGraph.parse(GSET_SQUARE), no_edges):
        assert pickle.loads(pickle.dumps(model)) == model
