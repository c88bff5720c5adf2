"""Times heatbath's Metropolis-Hastings chains beside the same chains in JAX, in one run.

Pin it to a core, as in `taskset -c 0 python bench/mh_jax.py build/heatbath`, since JAX otherwise
takes them all. JAX gets single precision, the better of its generators, and no time for compiling.
"""

import argparse
import json
import subprocess
import time
from collections.abc import Callable

import jax
import jax.numpy as jnp

CHAINS = 4096
GENERATORS = ("threefry2x32", "rbg", "unsafe_rbg")

# From a key and the chains' points to a proposal and its log acceptance ratio.
Move = Callable[[jax.Array, jax.Array], tuple[jax.Array, jax.Array]]


def cauchy(key: jax.Array, x: jax.Array) -> tuple[jax.Array, jax.Array]:
    y = x + jax.random.uniform(key, x.shape, minval=-1, maxval=1)
    return y, jnp.log((1 + x * x) / (1 + y * y))


def rayleigh(key: jax.Array, x: jax.Array) -> tuple[jax.Array, jax.Array]:
    y = jax.random.chisquare(key, x)
    hastings = jax.scipy.stats.chi2.logpdf(x, y) - jax.scipy.stats.chi2.logpdf(y, x)
    return y, jnp.log(y / x) + (x * x - y * y) / 32 + hastings


def jax_rate(move: Move, steps: int, generator: str, chains: int) -> float:
    def step(x: jax.Array, key: jax.Array) -> tuple[jax.Array, None]:
        move_key, accept_key = jax.random.split(key)
        y, log_ratio = move(move_key, x)
        return jnp.where(jnp.log(jax.random.uniform(accept_key, x.shape)) < log_ratio, y, x), None

    run = jax.jit(lambda keys: jax.lax.scan(step, jnp.full(chains, 3.0), keys)[0])
    keys = jax.random.split(jax.random.key(1, impl=generator), steps)
    seconds = []
    for _ in range(4):
        start = time.perf_counter()
        run(keys).block_until_ready()
        seconds.append(time.perf_counter() - start)
    return 1e-9 * chains * steps / min(seconds)


def heatbath_rate(command: list[str]) -> float:
    runs = (subprocess.run(command, capture_output=True, check=False) for _ in range(3))
    return max(float(json.loads(run.stdout)["steps_per_ns"]) for run in runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("heatbath", help="the program")
    arguments, options = parser.parse_known_args()
    common = [arguments.heatbath, "mh", "--json", "--chains", str(CHAINS), *options]

    print(f"{'steps/ns':<12}{'JAX':>9}{'built in':>10}{'ratio':>7}{'typed':>9}{'ratio':>7}")
    for target, typed, proposal, move, steps in (
        ("cauchy", "-log(1 + x^2)", "uniform:1", cauchy, 4000),
        ("rayleigh:4", "log(x) - x^2/32", "chi-square", rayleigh, 100),
    ):
        peer = max(jax_rate(move, steps, name, CHAINS) for name in GENERATORS)
        row = f"{target:<12}{peer:>9.4f}"
        for density in (["--target", target], ["--log-density", typed]):
            rate = heatbath_rate([*common, *density, "--proposal", proposal])
            row += f"{rate:>10.3f}{rate / peer:>6.1f}"
        print(row, flush=True)


if __name__ == "__main__":
    main()
