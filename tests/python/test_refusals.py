"""A bad argument raises an error that names it."""

import inspect
import os
import subprocess
import sys

import numpy as np
import pytest

import heatbath
from heatbath import FactorGraph, InputError

PAIR = FactorGraph([2, 2], [((0, 1), [[2, 1], [1, 2]])])

GOOD = {
    heatbath.denoise: {"picture": np.eye(8) + np.arange(8)},
    heatbath.train: {"pictures": [np.eye(70)], "steps": 1},
    heatbath.ising: {"shape": (4, 4), "beta": 0.1},
    heatbath.potts: {"shape": (4, 4), "states": 3, "beta": 0.1},
    heatbath.best_labelling: {"unary": np.zeros((4, 4, 3)), "beta": 0.1},
    heatbath.mh: {"target": "normal", "steps": 10},
    heatbath.find_mode: {"target": "normal", "steps": 10},
    heatbath.infer: {"model": PAIR},
    heatbath.inspect: {"model": PAIR},
    heatbath.fit: {"samples": [[0, 1], [1, 1]], "structure": PAIR},
    FactorGraph: {"cardinalities": [2]},
    FactorGraph.quadratic: {"linear": [0, 0], "edges": [(0, 1)], "weights": [1]},
    FactorGraph.parse: {"text": "0 1 2\n"},
    FactorGraph.read: {"path": "data/models/six.uai"},
    PAIR.independent: {"first": 0, "second": 1},
    PAIR.text: {},
}


def arguments_of(function):
    shared = {"effort": heatbath.Effort, "run": heatbath.RunOptions}
    for name in inspect.signature(function).parameters:
        yield from shared[name].__annotations__ if name in shared else [name]


@pytest.mark.parametrize("function", GOOD, ids=lambda function: function.__name__)
def test_any_argument_of_a_wrong_type(function):
    for name in arguments_of(function):
        for wrong in (object(), [object()], 1j):
            with pytest.raises(TypeError, match=name):
                function(**GOOD[function] | {name: wrong})
    with pytest.raises(TypeError, match="misspelt"):
        function(**GOOD[function], misspelt=1)


@pytest.mark.parametrize(
    ("function", "name", "value"),
    [
        (heatbath.denoise, "picture", np.zeros(5)),
        (heatbath.denoise, "picture", np.zeros((0, 5))),
        (heatbath.denoise, "picture", np.zeros((8, 8, 5))),
        (heatbath.denoise, "picture", np.broadcast_to(0, (2**20, 2**20))),
        (heatbath.denoise, "picture", np.full((8, 8), 1e-60)),
        (heatbath.denoise, "picture", np.eye(8) * 1e39),
        (heatbath.denoise, "picture", np.eye(8, dtype=np.int64) + 10**10),
        (heatbath.denoise, "mask", np.zeros((4, 16))),
        (heatbath.denoise, "sigma", float("nan")),
        (heatbath.denoise, "quality", "superb"),
        (heatbath.denoise, "samples", -1),
        (heatbath.denoise, "prior", __file__),
        (heatbath.train, "pictures", [np.zeros(70)]),
        (heatbath.ising, "shape", (2, 2, 2, 2)),
        (heatbath.ising, "shape", (-4, 4)),
        (heatbath.ising, "beta", []),
        (heatbath.ising, "couplings", np.ones((4, 4))),
        (heatbath.ising, "couplings", "random"),
        (heatbath.ising, "seed", -1),
        (heatbath.ising, "seed", 2**64),
        (heatbath.ising, "sweeps", 2**40),
        (heatbath.ising, "threads", 0),
        (heatbath.ising, "simd", "mmx"),
        (heatbath.ising, "device", "gpu"),
        (heatbath.potts, "states", 1),
        (heatbath.potts, "pairwise", "linear:-1"),
        (heatbath.potts, "pairwise", "cubic"),
        (heatbath.potts, "pairwise", np.zeros((2, 2))),
        (heatbath.best_labelling, "unary", 1.0),
        (heatbath.best_labelling, "unary", np.zeros((0, 3))),
        (heatbath.best_labelling, "unary", np.full((4, 3), np.nan)),
        (heatbath.best_labelling, "beta", [1, 2]),
        (heatbath.mh, "target", "gamma"),
        (heatbath.mh, "log_density", "-x^2"),
        (heatbath.mh, "proposal", "uniform"),
        (heatbath.mh, "start", [1, 2]),
        (heatbath.infer, "evidence", {2: 0}),
        (heatbath.infer, "evidence", {0: 2}),
        (heatbath.infer, "schedule", [-1]),
        (heatbath.infer, "starts", [[0, 2]]),
        (heatbath.infer, "starts", [[0]]),
        (heatbath.fit, "samples", np.zeros((0, 2))),
        (heatbath.fit, "samples", np.zeros((4, 3))),
        (heatbath.fit, "samples", [[0, 5]]),
        (FactorGraph, "cardinalities", []),
        (FactorGraph, "factors", [(1, [1, 1])]),
        (FactorGraph, "factors", [(0, [[1], [1]])]),
        (FactorGraph, "factors", [(0, [1, -1])]),
        (FactorGraph.quadratic, "edges", [(0, 2)]),
        (FactorGraph.quadratic, "edges", [(0, 2**32 + 1)]),
        (FactorGraph.quadratic, "edges", [(0, 1), (1, 0)]),
        (FactorGraph.quadratic, "linear", [[0, 0]]),
        (FactorGraph.quadratic, "weights", []),
        (FactorGraph.read, "vartype", "spin"),
        (PAIR.independent, "given", 0),
    ],
)
def test_a_bad_value(function, name, value):
    with pytest.raises(InputError, match=name):
        function(**GOOD[function] | {name: value})


def test_a_masked_array_is_not_taken_for_a_plain_one():
    with pytest.raises(TypeError, match="picture is a masked array"):
        heatbath.denoise(np.ma.masked_equal(np.eye(8), 1))


def test_a_file_that_is_no_model_is_named(tmp_path):
    (tmp_path / "junk").write_bytes(b"MARKOV \xff\xfe")
    with pytest.raises(InputError, match="junk"):
        heatbath.infer(tmp_path / "junk")
    with pytest.raises(FileNotFoundError):
        heatbath.infer(tmp_path / "missing")


def test_a_job_too_large_for_memory():
    with pytest.raises(InputError, match="memory"):
        heatbath.ising((2**20, 2**20), [0.1] * 64)


def test_a_missing_gpu_is_an_error_but_not_one_of_input():
    script = "import heatbath; heatbath.ising(4, 0.1, device='cuda')"
    environment = os.environ | {"CUDA_VISIBLE_DEVICES": "-1"}
    done = subprocess.run(
        [sys.executable, "-c", script], env=environment, capture_output=True, check=False
    )
    assert b"heatbath.Error: cannot use CUDA" in done.stderr
