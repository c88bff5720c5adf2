"""Times `infer`, `inspect`, `fit` and the diagnostics beside peers, in CPU time on one thread.

A peer's set-up is left out, and heatbath's is not. The script needs the program `jags`, and
`pip install . arviz igraph pillow pyagrum scipy`. Run it under `taskset -c 0`.
"""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import arviz
import igraph
import numpy as np
import pyagrum
from scipy.optimize import minimize

import heatbath as hb
from whole_inputs import Array, draws, grid_edges, sparse, spins, tables, tree


def seconds(work: Callable[[], object]) -> float:
    def clock() -> float:
        return time.process_time() + os.times().children_user + os.times().children_system

    start = clock()
    work()
    return clock() - start


def compare(work: str, peer: str, theirs: float, ours: float) -> None:
    print(f"{work}: {peer} {theirs:.3g} s, heatbath {ours:.3g} s, {theirs / ours:.3g} times")


def jags_seconds(model: hb.FactorGraph, sweeps: int) -> float:
    """JAGS takes only directed models, so each table is the chance of an observed 1."""
    states = model.cardinalities[0]
    scopes, weights = (np.array(part) for part in zip(*model.factors, strict=True))
    data = {"s": scopes + 1, "w": weights / weights.max(), "one": np.ones(len(scopes), int)}
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        (home / "data").write_text(
            f"even <- c({','.join('1' * states)})\n"
            + "".join(
                f"{name} <- structure(c({','.join(map(str, array.ravel('F')))}), "
                f".Dim = c({','.join(map(str, array.shape))}))\n"
                for name, array in data.items()
            )
        )
        (home / "model").write_text(
            f"model {{ for (v in 1:{model.variables}) {{ x[v] ~ dcat(even) }}\n"
            f"for (t in 1:{len(scopes)}) {{ one[t] ~ dbern(w[t, x[s[t, 1]], x[s[t, 2]]]) }} }}"
        )

        def run(count: int) -> float:
            script = f'model in "model"\ndata in "data"\ncompile\ninitialize\nupdate {count}\n'
            (home / "script").write_text(script)
            words = ["jags", "script"]
            return seconds(lambda: subprocess.run(words, cwd=home, capture_output=True, check=True))

        return run(sweeps + 1) - run(1)


def sampling(updates: int = 10**6) -> None:
    model = tables(100, grid_edges((10, 10)))
    start = time.process_time()
    run = hb.infer(model, method="gibbs", threads=1).run
    own = (time.process_time() - start) * updates / (100 * run.chains * (run.warmup + run.sweeps))
    compare("10^6 updates, 10 x 10 x 3", "JAGS", jags_seconds(model, updates // 100), own)


def elimination(name: str, model: hb.FactorGraph) -> None:
    with tempfile.NamedTemporaryFile("w", suffix=".uai") as file:
        file.write(model.text("uai"))
        file.flush()
        field = pyagrum.loadMRF(file.name)

    def marginals() -> list[object]:
        engine = pyagrum.ShaferShenoyMRFInference(field)
        engine.setNumberOfThreads(1)
        return [engine.posterior(v) for v in field.nodes()]

    compare(name, "pyAgrum", seconds(marginals), seconds(lambda: hb.infer(model, method="exact")))


def structure(n: int = 20_000) -> None:
    model = sparse(n)
    assert model.energy is not None
    graph = igraph.Graph(n, model.energy.edges.tolist())
    theirs = seconds(lambda: (graph.vertex_coloring_greedy("dsatur"), graph.maximal_cliques()))
    compare(
        f"Colours and cliques of {n} spins", "igraph", theirs, seconds(lambda: hb.inspect(model))
    )


def fitting(name: str, edges: Array, n: int = 100) -> None:
    """Beside the same pseudo-likelihood as products of dense matrices."""
    model = spins(n, edges)
    states = draws(model, 20_000)
    signs, (u, v) = 2.0 * states - 1, edges.T

    def loss(weights: Array) -> tuple[float, Array]:
        matrix = np.zeros((n, n))
        matrix[u, v] = matrix[v, u] = weights[n:]
        odds = np.exp(-2 * signs * (signs @ matrix + weights[:n]))
        slopes = -2 * signs * odds / (1 + odds)
        products = signs.T @ slopes
        slope = np.concatenate([slopes.sum(0), products[u, v] + products[v, u]])
        return np.log1p(odds).sum() + 0.05 * weights @ weights, slope + 0.1 * weights

    theirs = seconds(lambda: minimize(loss, np.zeros(n + len(edges)), jac=True, method="L-BFGS-B"))
    compare(
        name, "SciPy", theirs, seconds(lambda: hb.fit(states, model, method="pseudo", threads=1))
    )


def diagnostics() -> None:
    """Chains so short that nearly all of `mh` is its diagnostics."""
    results = []
    own = seconds(lambda: results.append(hb.mh("normal", chains=1000, steps=1000, threads=1)))
    theirs = seconds(lambda: arviz.summary(results[0].posterior))
    compare(f"Diagnostics of {results[0].draws.size} draws", "ArviZ", theirs, own)


if __name__ == "__main__":
    sampling()
    elimination("Exact marginals, a tree of 3,000", tree(3000))
    elimination("Exact marginals, 50 x 12 spins", spins(600, grid_edges((50, 12))))
    structure()
    fitting("20,000 samples of 10 x 10 spins", grid_edges((10, 10)))
    fitting("The same with all pairs joined", np.stack(np.triu_indices(100, 1), axis=1))
    diagnostics()
