"""Questions about factor graphs, and learning them from samples."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, Unpack

import numpy as np
from numpy.typing import ArrayLike

from heatbath import _core
from heatbath._errors import warn_unless_converged
from heatbath._factor_graph import FactorGraph, unwrap
from heatbath._inputs import FilePath, floats, index_rows, path_of
from heatbath._options import Effort
from heatbath._results import Fitted, Inference, Structure


def infer(
    model: FactorGraph | FilePath,
    *,
    task: Literal["mar", "pr", "map"] = "mar",
    evidence: Mapping[int, int] | FilePath | None = None,
    beta: float = 1,
    samples: int = 0,
    method: Literal["auto", "gibbs", "exact"] = "auto",
    tolerance: float | None = None,
    tempering: bool = True,
    blocks: bool | None = None,
    schedule: ArrayLike | None = None,
    starts: ArrayLike | None = None,
    keep_ends: bool = False,
    **effort: Unpack[Effort],
) -> Inference:
    """Gives a model's marginals and samples, its normaliser, or its best assignment.

    Args:
        model: Or the path of a UAI, dimod COO, qbsolv or Gset file.
        task: The marginals, log10 Z with the evidence applied, or the best assignment.
        evidence: The known state of some variables, or the path of a UAI evidence file.
        beta: Every weight is raised to this power.
        samples: How many assignments to draw along with the marginals.
        method: "auto" is exact where that takes a few seconds, or half of the time limit.
        tolerance: Sample until this standard error: by default 0.002, or for log10 Z 0.01.
        tempering: False runs plain chains at `beta` alone.
        blocks: Draw many variables at once; by default where they are tightly tied.
        schedule: For "map" by sampling: multiples of `beta`, each for an equal share of the sweeps.
            By default they suit the model's weights.
        starts: For the same: (assignment, variable), dealt out to the chains; by default random.
        keep_ends: For the same: return the last assignment of every chain too.
        **effort: seed, device, threads, time_limit, progress, chains, sweeps: see `Effort`.
    """
    result = _core.infer(
        unwrap("model", model),
        task=task,
        evidence=_dict_or_text(evidence),
        beta=beta,
        samples=samples,
        method=method,
        tolerance=tolerance,
        tempering=tempering,
        blocks=blocks,
        schedule=schedule,
        starts=None if starts is None else index_rows("starts", starts),
        keep_ends=keep_ends,
        **effort,
    )
    return warn_unless_converged(result, f"{result.doubt}; give it more time or more sweeps")


def inspect(model: FactorGraph | FilePath) -> Structure:
    """Gives a model's colour classes and maximal cliques. See also `FactorGraph.independent`."""
    return unwrap("model", model).structure()


def fit(
    samples: ArrayLike | FilePath,
    structure: FactorGraph | FilePath,
    *,
    method: Literal["auto", "pseudo", "exact", "chains"] = "auto",
    penalty: float | None = None,
    **effort: Unpack[Effort],
) -> Fitted:
    """Learns a model's tables, or its quadratic energy, from samples.

    Args:
        samples: (sample, variable), with states from 0, or -1 and +1 throughout. Or the path of a
            .csv or .npy file of them.
        structure: A model or its file, of which only the scopes or edges are used.
        method: The pseudo-likelihood, or the likelihood by elimination or by persistent chains. By
            default it is the likelihood where that is cheap.
        penalty: The fit loses this times half the square of each weight; 0.1 by default.
        **effort: seed, device, threads, time_limit, progress, chains, sweeps: see `Effort`.
    """
    graph = unwrap("structure", structure)
    result = _core.fit(_rows_or_text(samples), graph, method=method, penalty=penalty, **effort)
    return warn_unless_converged(result, "try another method, more sweeps or a greater penalty")


def _dict_or_text(evidence: Mapping[int, int] | FilePath | None) -> dict[int, int] | bytes:
    if evidence is None or isinstance(evidence, Mapping):
        return dict(evidence or {})
    return path_of("evidence", evidence, "a dict of states or a path").read_bytes()


def _rows_or_text(samples: ArrayLike | FilePath) -> ArrayLike | bytes:
    if not isinstance(samples, str | os.PathLike):
        return floats("samples", samples)
    path = Path(samples)
    return floats("samples", np.load(path)) if path.suffix.lower() == ".npy" else path.read_bytes()
