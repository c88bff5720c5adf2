"""A sampler for D-Wave's Ocean tools, to use in place of dwave-samplers' annealer.

    from heatbath.dimod import SimulatedAnnealingSampler

It needs `pip install dimod`.
"""

from collections.abc import Callable, Sequence
from time import perf_counter_ns
from typing import Any, Literal

import dimod
import numpy as np
from numpy.typing import ArrayLike, NDArray

from heatbath._errors import InputError
from heatbath._factor_graph import FactorGraph
from heatbath._graphs import infer
from heatbath._inputs import doubles, require_shape, whole, wrong_type

__all__ = ["SimulatedAnnealingSampler"]

_USUAL_SWEEPS = 1000
_MOST_READS = 2**16


class SimulatedAnnealingSampler(dimod.Sampler, dimod.Initialized):  # type: ignore[misc]
    """Anneals a binary quadratic model, with each read in a SIMD lane or a GPU thread.

    Reads are made at least 64 at a time, so fewer take as long. Variables are redrawn by the
    heat-bath rule in the order of a colouring, which leaves no `randomize_order` or
    `proposal_acceptance_criteria` to choose.
    """

    @property
    def parameters(self) -> dict[str, list[str]]:
        names = "beta_range beta_schedule num_reads num_sweeps num_sweeps_per_beta seed"
        names += " interrupt_function initial_states initial_states_generator device threads"
        return {"beta_schedule_type": ["beta_schedule_options"]} | {n: [] for n in names.split()}

    @property
    def properties(self) -> dict[str, Any]:
        return {"beta_schedule_options": ("linear", "geometric", "custom")}

    def sample(
        self,
        bqm: dimod.BinaryQuadraticModel,
        beta_range: Sequence[float] | None = None,
        num_reads: int | None = None,
        num_sweeps: int | None = None,
        num_sweeps_per_beta: int = 1,
        beta_schedule_type: Literal["geometric", "linear", "custom"] = "geometric",
        seed: int | None = None,
        interrupt_function: Callable[[], bool] | None = None,
        beta_schedule: ArrayLike | None = None,
        initial_states: object = None,
        initial_states_generator: Literal["none", "tile", "random"] = "random",
        *,
        device: Literal["auto", "cpu", "cuda"] = "auto",
        threads: int | None = None,
        **unknown: object,
    ) -> dimod.SampleSet:
        """Returns the last state of each of `num_reads` independent anneals.

        Args:
            bqm: The model.
            beta_range: The first beta and the last. By default the schedule suits the model's
                weights, and ends in a quench.
            num_reads: By default one, or one for each of `initial_states`.
            num_sweeps: 1,000 by default.
            num_sweeps_per_beta: How long each beta lasts.
            beta_schedule_type: How `beta_range` is filled in, or "custom" for `beta_schedule`.
            seed: 0 to 2^64 - 1. The one used is in the result's `info`.
            interrupt_function: Called while the reads go on. True ends them where they are.
            beta_schedule: Each beta in turn.
            initial_states: Anything that `dimod.as_samples` takes.
            initial_states_generator: What makes up for too few of those.
            device: As for `heatbath.infer`.
            threads: As for `heatbath.infer`.
            **unknown: Ignored, with a warning.
        """
        start = perf_counter_ns()
        self.remove_unknown_kwargs(**unknown)
        if not isinstance(bqm, dimod.BinaryQuadraticModel):
            raise wrong_type("bqm", bqm, "a BinaryQuadraticModel")
        if interrupt_function is not None and not callable(interrupt_function):
            raise wrong_type("interrupt_function", interrupt_function, "a function")
        schedule, sweeps = _schedule(
            beta_schedule_type, beta_range, beta_schedule, num_sweeps, num_sweeps_per_beta
        )
        reads = 1 if num_reads is None else whole("num_reads", num_reads)
        if reads > _MOST_READS:
            raise InputError(f"num_reads must be at most {_MOST_READS}, not {reads}")
        if seed is not None and not isinstance(seed, int | np.integer):
            raise wrong_type("seed", seed, "a whole number")
        labels, starts = list(bqm.variables), None
        if initial_states is not None:
            given = self.parse_initial_states(
                bqm,
                initial_states,
                initial_states_generator,
                num_reads,
                seed=None if seed is None else seed % 2**32,
            ).initial_states
            labels, starts, reads = list(given.variables), given.record.sample > 0, len(given)
        if not labels:
            return dimod.SampleSet.from_samples_bqm((np.empty((reads, 0), np.int8), labels), bqm)

        linear, (rows, columns, weights), _ = bqm.to_numpy_vectors(labels)
        is_spin = bqm.vartype is dimod.SPIN
        model = FactorGraph.quadratic(
            linear.astype(np.float64),
            np.column_stack((rows, columns)),
            weights.astype(np.float64),
            "spin" if is_spin else "binary",
        )
        prepared = perf_counter_ns()
        result = infer(
            model,
            task="map",
            method="gibbs",
            blocks=False,
            schedule=schedule,
            starts=starts,
            keep_ends=True,
            chains=reads,
            sweeps=sweeps,
            seed=seed,
            device=device,
            threads=threads,
            progress=None if interrupt_function is None else lambda _: not interrupt_function(),
        )
        sampled = perf_counter_ns()

        states = np.asarray(result.ends)[:reads].astype(np.int8)
        samples = dimod.SampleSet.from_samples_bqm(
            (2 * states - 1 if is_spin else states, labels), bqm
        )
        samples.info.update(
            beta_range=None if schedule is None else [schedule[0], schedule[-1]],
            beta_schedule_type=beta_schedule_type,
            seed=result.run.seed,
            timing={
                "preprocessing_ns": prepared - start,
                "sampling_ns": sampled - prepared,
                "postprocessing_ns": perf_counter_ns() - sampled,
            },
        )
        return samples


def _schedule(
    kind: str,
    ends: Sequence[float] | None,
    custom: ArrayLike | None,
    sweeps: int | None,
    sweeps_a_beta: int,
) -> tuple[NDArray[np.float64] | None, int]:
    """The betas, if the caller chose any, and the sweeps that they share."""
    sweeps_a_beta = whole("num_sweeps_per_beta", sweeps_a_beta)
    sweeps = None if sweeps is None else whole("num_sweeps", sweeps)
    if kind not in ("geometric", "linear", "custom"):
        raise InputError(f"beta_schedule_type must be geometric, linear or custom, not {kind!r}")
    if (kind == "custom") != (custom is not None):
        raise InputError("beta_schedule and beta_schedule_type='custom' go together")
    if custom is not None:
        betas = doubles("beta_schedule", custom)
        require_shape("beta_schedule", betas, (max(betas.size, 1),))
        return betas, sweeps or betas.size * sweeps_a_beta

    sweeps = sweeps or _USUAL_SWEEPS
    if ends is None:
        if kind == "linear":
            raise InputError("beta_schedule_type='linear' needs a beta_range")
        return None, sweeps
    betas = doubles("beta_range", ends)
    require_shape("beta_range", betas, (2,))
    if kind == "geometric" and not betas.min() > 0:
        raise InputError(f"a geometric beta_range must be above 0, not {ends}")
    # Spaced backwards, so that a single beta is the last.
    space = np.geomspace if kind == "geometric" else np.linspace
    return space(betas[1], betas[0], max(sweeps // sweeps_a_beta, 1))[::-1], sweeps
