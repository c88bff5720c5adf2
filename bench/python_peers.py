"""Times the Python package beside THRML, dwave-samplers, JAX, scikit-image and OpenCV, in one run.

    pip install . thrml dwave-samplers jax scikit-image opencv-python-headless
    taskset -c 0 python bench/python_peers.py

Each figure is the best of three. heatbath's are of whole calls, with their set-up and estimates.
The peers' leave out set-up and compiling. With --device cuda, THRML and JAX use the GPU too, which
needs jax[cuda13]; the others stay on the CPU.
"""

import argparse
import os
import timeit
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

import heatbath

PEERS = ["thrml", "dwave", "jax", "skimage", "opencv"]
SIGMA = 25


@dataclass
class Setting:
    device: Literal["cpu", "cuda"]
    peers: list[str]

    @property
    def chains(self) -> int:
        """Enough to fill the device."""
        return 4096 if self.device == "cuda" else 64


def seconds_of(call: Callable[[], object]) -> float:
    return min(timeit.repeat(call, number=1, repeat=3))


def print_rates(title: str, rates: dict[str, float]) -> None:
    print(f"\n{title:<52}{'a ns':>10}{'heatbath is':>14}")
    for name, rate in rates.items():
        print(f"  {name:<50}{1e-9 * rate:>10.4g}{rates['heatbath'] / rate:>13.1f}x", flush=True)


def energy_of(model: heatbath.FactorGraph) -> heatbath.QuadraticEnergy:
    assert model.energy is not None
    return model.energy


def thrml_rate(model: heatbath.FactorGraph, chains: int, sweeps: int) -> float:
    import jax
    import thrml
    from thrml import models

    energy = energy_of(model)
    nodes = [thrml.SpinNode() for _ in energy.linear]
    edges = [(nodes[u], nodes[v]) for u, v in energy.edges]
    weights = (jax.numpy.array(each) for each in (-energy.linear, -energy.weights, 1.0))
    ebm = models.IsingEBM(nodes, edges, *weights)
    classes = heatbath.inspect(model).colour_classes
    blocks = [thrml.Block([nodes[v] for v in members]) for members in classes]
    program = models.IsingSamplingProgram(ebm, blocks, [])
    schedule = thrml.SamplingSchedule(n_warmup=sweeps, n_samples=1, steps_per_sample=1)
    run = jax.jit(
        jax.vmap(lambda key, state: thrml.sample_states(key, program, schedule, state, [], blocks))
    )
    keys = jax.random.split(jax.random.key(1), chains)
    states = models.hinton_init(jax.random.key(2), ebm, blocks, (chains,))
    return (
        len(nodes) * chains * sweeps / seconds_of(lambda: jax.block_until_ready(run(keys, states)))
    )


def dwave_rate(model: heatbath.FactorGraph, sweeps: int) -> float:
    import dimod
    from dwave.samplers import SimulatedAnnealingSampler

    energy = energy_of(model)
    quadratic = (*energy.edges.T, energy.weights)
    bqm = dimod.BQM.from_numpy_vectors(energy.linear, quadratic, 0, "SPIN")
    runs = (SimulatedAnnealingSampler().sample(bqm, (1, 1), num_sweeps=sweeps) for _ in range(3))
    return (
        model.variables
        * sweeps
        / min(1e-9 * float(run.info["timing"]["sampling_ns"]) for run in runs)
    )


def peer_rates(setting: Setting, model: heatbath.FactorGraph) -> dict[str, float]:
    rates = {}
    if "thrml" in setting.peers:
        rates["THRML"] = thrml_rate(model, setting.chains, sweeps=10**6 // model.variables)
    if "dwave" in setting.peers:
        rates["dwave-samplers"] = dwave_rate(model, sweeps=3 * 10**7 // model.variables)
    return rates


def compare_on_a_lattice(setting: Setting) -> None:
    side, beta, sweeps = 256, 0.44, 2000
    sites = np.arange(side**2).reshape(side, side)
    edges = np.vstack([np.c_[sites.ravel(), np.roll(sites, 1, axis).ravel()] for axis in (0, 1)])
    model = heatbath.FactorGraph.quadratic(np.zeros(side**2), edges, np.full(len(edges), -beta))
    seconds = seconds_of(
        lambda: heatbath.ising(
            (side, side),
            beta,
            chains=setting.chains,
            warmup=0,
            sweeps=sweeps,
            device=setting.device,
        )
    )
    own = side**2 * setting.chains * sweeps / seconds
    title = f"Ising {side} x {side}, {setting.chains} chains: updates"
    print_rates(title, {"heatbath": own} | peer_rates(setting, model))


def compare_on_a_graph(setting: Setting) -> None:
    nodes, degree, sweeps = 5000, 15, 4000
    random = np.random.default_rng(1)
    edges = random.integers(nodes, size=(nodes * degree // 2, 2))
    edges = edges[edges[:, 0] != edges[:, 1]]
    model = heatbath.FactorGraph.quadratic(
        np.zeros(nodes), edges, random.uniform(-0.5, 0.5, len(edges))
    )
    seconds = seconds_of(
        lambda: heatbath.infer(
            model,
            task="map",
            method="gibbs",
            blocks=False,
            schedule=[1],
            chains=setting.chains,
            sweeps=sweeps,
            device=setting.device,
        )
    )
    own = nodes * setting.chains * sweeps / seconds
    title = f"{nodes} spins of degree {degree}, {setting.chains} chains: updates"
    print_rates(title, {"heatbath": own} | peer_rates(setting, model))


def compare_on_a_density(setting: Setting) -> None:
    chains, steps = 64 * setting.chains, 200_000
    seconds = seconds_of(
        lambda: heatbath.mh(
            "cauchy",
            proposal="uniform:1",
            chains=chains,
            warmup=0,
            steps=steps,
            device=setting.device,
        )
    )
    rates = {"heatbath": chains * steps / seconds}
    if "jax" in setting.peers:
        import mh_jax

        rates["JAX"] = 1e9 * max(
            mh_jax.jax_rate(mh_jax.cauchy, 4000, name, chains) for name in mh_jax.GENERATORS
        )
    print_rates(f"Cauchy density, {chains} chains: steps", rates)


def compare_on_a_photo(setting: Setting) -> None:
    """The peers are told the noise, and have settings tuned on this picture."""
    from skimage import data, restoration

    clean = data.camera()
    noise = SIGMA * np.random.default_rng(1).standard_normal(clean.shape)
    noisy = np.rint(clean + noise).clip(0, 255).astype(np.uint8)
    tools: dict[str, Callable[[], NDArray[np.floating]]] = {
        "heatbath": lambda: heatbath.denoise(noisy, seed=1, device=setting.device).mean,
        "heatbath, fast": lambda: (
            heatbath.denoise(noisy, quality="fast", seed=1, device=setting.device).mean
        ),
        "scikit-image, non-local means": lambda: restoration.denoise_nl_means(
            noisy, 5, 6, 0.6 * SIGMA, sigma=SIGMA, preserve_range=True
        ),
        "scikit-image, total variation": lambda: (
            255 * restoration.denoise_tv_chambolle(noisy, 0.07)
        ),
    }
    if "opencv" in setting.peers:
        import cv2

        tools["OpenCV, non-local means"] = lambda: (
            cv2.fastNlMeansDenoising(noisy, None, 1.2 * SIGMA, 3, 13) * 1.0
        )
    print(f"\n{f'The camera picture, sigma {SIGMA}':<52}{'seconds':>10}{'PSNR':>14}")
    for name, tool in tools.items():
        psnr = 10 * np.log10(255**2 / np.mean((tool() - clean) ** 2))
        print(f"  {name:<50}{seconds_of(tool):>10.3f}{psnr:>11.2f} dB", flush=True)


def time_tiny_calls() -> None:
    pair = heatbath.FactorGraph([2, 2], [((0, 1), [2, 1, 1, 2])])
    picture = np.random.default_rng(1).random((8, 8))
    costs = picture.reshape(4, 4, 4)
    calls: dict[str, Callable[[], object]] = {
        "ising, 8 x 8": lambda: heatbath.ising((8, 8), 0.3, chains=1, warmup=0, sweeps=1),
        "potts, 4 x 4": lambda: heatbath.potts(unary=costs, beta=1, chains=1, warmup=0, sweeps=1),
        "denoise, 8 x 8": lambda: heatbath.denoise(
            picture, sigma=0.1, chains=1, warmup=0, sweeps=1
        ),
        "mh": lambda: heatbath.mh(
            "normal", proposal="normal:1", start=0, chains=1, warmup=0, steps=1
        ),
        "infer, 2 variables": lambda: heatbath.infer(pair),
        "fit, 2 variables": lambda: heatbath.fit([[0, 1], [1, 1]], pair),
    }
    print(f"\n{'Tiny calls, of one sweep':<52}{'µs':>10}")
    for name, call in calls.items():
        print(f"  {name:<50}{1e6 * min(timeit.repeat(call, number=1, repeat=200)):>10.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument(
        "--peers",
        nargs="*",
        choices=PEERS,
        default=PEERS,
        help="default: all. The photo comes from skimage",
    )
    setting = Setting(**vars(parser.parse_args()))
    os.environ["JAX_PLATFORMS"] = setting.device
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    warnings.simplefilter("ignore", heatbath.ConvergenceWarning)

    # This also wakes a GPU, so that no timing has to.
    hardware = heatbath.ising((2048, 2048), 0.3, sweeps=1, device=setting.device).run.hardware
    print(f"heatbath {heatbath.__version__} on {hardware}")
    compare_on_a_lattice(setting)
    compare_on_a_graph(setting)
    compare_on_a_density(setting)
    if "skimage" in setting.peers:
        compare_on_a_photo(setting)
    time_tiny_calls()


if __name__ == "__main__":
    main()
