"""The command line, C++ and Python give the same bytes for a seed."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

import heatbath

BUILD = Path(os.environ.get("HEATBATH_BUILD", "build")).resolve()


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*words):
        line = [BUILD / "heatbath", *words, "--seed", "7", "--json"]
        return json.loads(subprocess.check_output(line))

    return run


def assert_same(array, file, job, given=b""):
    assert array.shape == np.load(file).shape
    assert array.tobytes() == np.load(file).tobytes()
    assert array.tobytes() == subprocess.check_output([BUILD / "library-bytes", job], input=given)


def test_denoise(command, noisy):
    np.save("noisy.npy", noisy)
    report = command("denoise", "noisy.npy", "mean.npy", "--uncertainty", "std.npy")
    result = heatbath.denoise(noisy, seed=7)
    assert_same(result.std, "std.npy", "denoise", noisy.tobytes())
    assert np.abs(result.mean.clip(0, 255) - np.load("mean.npy")).max() <= 0.5
    assert result.sigma == report["sigma"]


def test_denoise_floats_in_colour(command, noisy):
    picture = np.dstack([noisy, noisy[::-1], noisy[:, ::-1]]) / 255
    np.save("noisy.npy", picture)
    command("denoise", "noisy.npy", "mean.npy", "--samples", "samples.npy", "--draws", "2")
    result = heatbath.denoise(picture, samples=2, seed=7)
    assert np.array_equal(result.mean, np.load("mean.npy"))
    assert np.array_equal(result.samples, np.load("samples.npy"))


def test_ising(command):
    options = "--shape 12x18 --beta 0.3 --field 0.1 --couplings glass --state state.npy"
    report = command("ising", *options.split(), "--sweeps", "500")
    result = heatbath.ising(
        (12, 18), 0.3, field=0.1, couplings="glass", keep_state=True, sweeps=500, seed=7
    )
    assert_same(result.state, "state.npy", "ising")
    for name in ("energy", "abs_magnetization", "specific_heat", "susceptibility", "binder"):
        assert vars(getattr(result, name)) == report[name]


def test_potts(command):
    options = "--shape 12x18 --beta 0.3 --states 4 --pairwise linear:2 --state state.npy"
    command("potts", *options.split(), "--sweeps", "500")
    result = heatbath.potts(
        (12, 18), beta=0.3, states=4, pairwise="linear:2", keep_state=True, sweeps=500, seed=7
    )
    assert_same(result.state, "state.npy", "potts")


def test_best_labelling(command):
    costs = np.random.default_rng(1).random((9, 14, 3))
    np.save("costs.npy", costs)
    report = command("potts", "--unary", "costs.npy", "--beta", "0.4", "--map", "map.npy")
    result = heatbath.best_labelling(costs, 0.4, seed=7)
    assert np.array_equal(result.labels, np.load("map.npy"))
    assert result.cost == report["map_cost"]


def test_mh(command):
    density = "-x^2 - (y - x)^2"
    options = "--chains 16 --steps 6000 --max-draws 20000 --output draws.npy"
    command("mh", f"--log-density={density}", *options.split())
    result = heatbath.mh(log_density=density, chains=16, steps=6000, max_draws=20000, seed=7)
    assert_same(result.draws, "draws.npy", "mh")


def test_infer_and_fit(command, six):
    report = command("infer", six, "--method", "gibbs", "--samples", "drawn.npy", "--draws", "300")
    result = heatbath.infer(six, method="gibbs", samples=300, seed=7)
    assert_same(result.samples, "drawn.npy", "infer", six.read_bytes())
    assert result.marginals.tolist() == report["marginals"]

    command("fit", "drawn.npy", "--structure", six, "--output", "fitted.uai")
    text = heatbath.fit(result.samples, six, seed=7).model.text().encode()
    assert text == Path("fitted.uai").read_bytes()
    assert text == subprocess.check_output([BUILD / "library-bytes", "fit"], input=six.read_bytes())


def test_version():
    assert heatbath.__version__ in subprocess.check_output(
        [BUILD / "heatbath", "--version"], text=True
    )
