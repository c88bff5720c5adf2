"""Lattices of spins or labels, in 1 to 3 dimensions."""

from collections.abc import Sequence
from typing import Literal, Unpack

from numpy.typing import ArrayLike

from heatbath import _core
from heatbath._errors import warn_unless_converged
from heatbath._inputs import floats
from heatbath._options import Effort
from heatbath._results import IsingResult, Labelling, PottsResult

_ADVICE = "run again with more warmup and sweeps, or with tempering over a close list of betas"


def ising(
    shape: int | Sequence[int],
    beta: ArrayLike,
    *,
    field: float = 0,
    couplings: Literal["ferromagnet", "glass"] | ArrayLike = "ferromagnet",
    boundary: Literal["periodic", "open"] = "periodic",
    algorithm: Literal["gibbs", "swendsen-wang"] = "gibbs",
    tempering: bool = False,
    start: Literal["random", "ordered"] | None = None,
    measure_every: int = 1,
    keep_state: bool = False,
    **effort: Unpack[Effort],
) -> IsingResult:
    """Samples p(s) ~ exp(beta (sum of J s s' over bonds + field x sum of s)), with s = +1 or -1.

    Args:
        shape: The length of each axis.
        beta: The inverse temperature, or a list of them to scan.
        field: The external field.
        couplings: J = 1, or +1 and -1 at random, or an array of (*shape, axis) with J from each
            site to the next along that axis.
        boundary: A periodic axis of length 2 has a double bond, and one of length 1 has none.
        algorithm: Redraw single sites, or a ferromagnet's clusters.
        tempering: Let the lattices trade betas.
        start: By default ordered for a plain ferromagnet, else random.
        measure_every: Sweeps from one measurement to the next.
        keep_state: Return the final spins too.
        **effort: seed, device, threads, time_limit, progress, chains, sweeps: see `Effort`.
    """
    result = _core.ising(
        shape=shape,
        beta=beta,
        field=field,
        couplings=_name_or_floats("couplings", couplings),
        boundary=boundary,
        algorithm=algorithm,
        tempering=tempering,
        start=start,
        measure_every=measure_every,
        keep_state=keep_state,
        **effort,
    )
    return warn_unless_converged(result, _ADVICE)


def potts(
    shape: int | Sequence[int] | None = None,
    *,
    beta: ArrayLike,
    states: int | None = None,
    unary: ArrayLike | None = None,
    pairwise: str | ArrayLike = "potts",
    neighbours: int | None = None,
    boundary: Literal["periodic", "open"] | None = None,
    algorithm: Literal["gibbs", "swendsen-wang"] = "gibbs",
    tempering: bool = False,
    start: Literal["random", "ordered"] | None = None,
    measure_every: int = 1,
    keep_state: bool = False,
    keep_marginals: bool = False,
    **effort: Unpack[Effort],
) -> PottsResult:
    """Samples p(x) ~ exp(-sum of unary[site, x] - beta x sum of V(x, x') over bonds).

    Give either `shape` and `states`, or `unary`. The other arguments are those of `ising`.

    Args:
        states: The number of labels, from 2 to 256.
        unary: Each site's cost for each label, which is the last axis. Infinity forbids a label.
        pairwise: V: "potts" (1 where labels differ), "linear:CAP", "quadratic:CAP", or a symmetric
            table.
        neighbours: The nearest by default, or 8 or 26 with the diagonal ones.
        boundary: By default periodic, or open with `unary`.
        keep_marginals: Return the probability of each label at each site too.
    """
    result = _core.potts(
        shape=shape,
        beta=beta,
        states=states,
        unary=None if unary is None else floats("unary", unary),
        pairwise=_name_or_floats("pairwise", pairwise),
        neighbours=neighbours,
        boundary=boundary,
        algorithm=algorithm,
        tempering=tempering,
        start=start,
        measure_every=measure_every,
        keep_state=keep_state,
        keep_marginals=keep_marginals,
        **effort,
    )
    return warn_unless_converged(result, _ADVICE)


def best_labelling(
    unary: ArrayLike,
    beta: float,
    *,
    pairwise: str | ArrayLike = "potts",
    neighbours: int | None = None,
    boundary: Literal["periodic", "open"] = "open",
    **effort: Unpack[Effort],
) -> Labelling:
    """Anneals to the labelling of least cost, as `heatbath potts --map` does.

    The arguments are those of `potts`. The chains are separate tries, and the sweeps the length of
    their schedule.
    """
    result = _core.best_labelling(
        unary=floats("unary", unary),
        beta=beta,
        pairwise=_name_or_floats("pairwise", pairwise),
        neighbours=neighbours,
        boundary=boundary,
        **effort,
    )
    return warn_unless_converged(result, "give it more time")


def _name_or_floats(name: str, value: str | ArrayLike) -> str | ArrayLike:
    return value if isinstance(value, str) else floats(name, value)
