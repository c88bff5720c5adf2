"""Any layout goes in, and neither direction makes a copy that it need not."""

import gc
import pickle
import tracemalloc

import numpy as np
import pytest

import heatbath

pytestmark = pytest.mark.filterwarnings("ignore::heatbath.ConvergenceWarning")


def unaligned(array):
    return np.frombuffer(b"." + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


layouts = pytest.mark.parametrize(
    "layout",
    [
        np.asfortranarray,
        lambda array: np.repeat(array, 2, axis=1)[:, ::2],
        lambda array: array[::-1].copy()[::-1],
        lambda array: array.astype(array.dtype.newbyteorder()),
        unaligned,
    ],
    ids=["fortran", "strided", "reversed", "big-endian", "unaligned"],
)


@layouts
def test_a_picture_may_have_any_layout(noisy, layout):
    picture = noisy.astype(np.uint16) * 256
    picture[:4] = 65535  # Only 16 bits are taken to be clipped there.
    means = [
        heatbath.denoise(each, quality="fast", seed=1).mean for each in (picture, layout(picture))
    ]
    assert np.array_equal(*means)


@layouts
@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.int16])
def test_costs_may_have_any_layout_and_type(layout, dtype):
    costs = np.random.default_rng(1).integers(5, size=(5, 7, 3))
    best = heatbath.best_labelling(layout(costs.astype(dtype)), 0.5, sweeps=20, seed=1)
    wanted = heatbath.best_labelling(costs.tolist(), 0.5, sweeps=20, seed=1)
    assert np.array_equal(best.labels, wanted.labels)
    assert best.cost == wanted.cost


def test_numpy_allocates_nothing_for_large_inputs_or_results():
    costs = np.zeros((256, 256, 8), np.float32)
    picture = np.random.default_rng(1).random((512, 1024))[:, ::2]
    tracemalloc.start()
    marginals = heatbath.potts(unary=costs[::-1], beta=1, sweeps=1, keep_marginals=True).marginals
    del marginals
    _, with_one_copy = tracemalloc.get_traced_memory()
    tracemalloc.reset_peak()
    for lent in (costs, costs[:, ::2], costs.transpose(1, 0, 2)):
        heatbath.potts(unary=lent, beta=1, sweeps=1, warmup=0, keep_marginals=True)
    heatbath.denoise(picture, sigma=0.1, chains=1, warmup=0, sweeps=1)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert costs.nbytes < with_one_copy < 1.2 * costs.nbytes
    assert peak < 0.1 * costs.nbytes


def test_an_array_outlives_its_result_and_can_be_written():
    result = heatbath.ising((64, 64), 0.3, sweeps=2, keep_state=True, seed=1)
    state, copy = result.state, result.state.copy()
    del result
    gc.collect()
    heatbath.ising((64, 64), 0.3, sweeps=2, keep_state=True, seed=2)
    state *= -1
    assert np.array_equal(state, -copy)


def test_numpy_scalars_and_arrays_serve_as_options():
    result = heatbath.ising(
        np.array([4, 6]),
        np.linspace(0.1, 0.3, 3, dtype=np.float32),
        field=np.float32(0),
        keep_state=np.True_,
        sweeps=np.int8(5),
        seed=np.uint64(2**64 - 1),
    )
    assert (result.state.shape, len(result.scan)) == ((4, 6), 3)
    assert (result.run.sweeps, result.run.seed) == (5, 2**64 - 1)


def test_results_can_be_sent_to_another_process(noisy):
    result = heatbath.denoise(noisy, quality="fast")
    copy = pickle.loads(pickle.dumps(result))
    assert np.array_equal(copy.std, result.std)
    assert copy.run == result.run
