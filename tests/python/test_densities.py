import arviz
import numpy as np
import pytest

import heatbath


def test_a_named_target_has_its_known_mean_and_acceptance():
    result = heatbath.mh("rayleigh:4", proposal="chi-square", chains=64, steps=5000, seed=1)
    (variable,) = result.variables.values()
    assert variable.mean == pytest.approx(5.013257, abs=4 * variable.error)
    assert variable.quantiles[0.5] == pytest.approx(np.median(result.draws))
    assert result.acceptance == pytest.approx(0.594932, abs=0.005)


def test_arviz_takes_the_draws_and_agrees_on_them():
    result = heatbath.mh(
        log_density="-(a - 3)^2/2 - b^2",
        variables=["b", "a"],
        gibbs=True,
        chains=4,
        steps=5000,
        seed=1,
    )
    assert np.shares_memory(result.posterior["a"], result.draws[:, :, 1])
    table = arviz.summary(result.posterior, round_to="none")
    assert list(table.index) == ["b", "a"]
    assert table["mean"]["a"] == pytest.approx(3, abs=0.1)
    for name, own in result.variables.items():
        theirs = table.loc[name, ["mean", "sd", "ess_bulk", "ess_tail", "r_hat"]]
        assert list(theirs) == pytest.approx([own.mean, own.sd, own.ess, own.tail_ess, own.rhat])


def test_the_mode_is_found():
    mode = heatbath.find_mode(log_density="5 - (x - 1)^2 - (y + 2)^2", start=[0, 0], seed=1)
    assert mode.point == pytest.approx({"x": 1, "y": -2}, abs=1e-4)
    assert mode.log_density == pytest.approx(5)
