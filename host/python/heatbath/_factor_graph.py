"""Models of discrete variables, and their files."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from heatbath import _core
from heatbath._errors import InputError
from heatbath._inputs import FilePath, doubles, index_rows, path_of, require_shape, wrong_type
from heatbath._results import QuadraticEnergy

Vartype: TypeAlias = Literal["spin", "binary"]
Variables: TypeAlias = int | Sequence[int]


class FactorGraph:
    """Discrete variables with p(x) ~ the product of tables, or exp(-H(x)). It never changes.

    Args:
        cardinalities: The number of states of each variable.
        factors: Pairs of some variables, from 0, and their table of weights, which are 0 or more.
            A table has an axis for each of its variables, or is flat in row-major order.

    Example:
        FactorGraph([2, 3], [([0], [1, 4]), ([0, 1], [[1, 2, 3], [3, 2, 1]])])
    """

    def __init__(
        self, cardinalities: Sequence[int], factors: Iterable[tuple[Variables, ArrayLike]] = ()
    ) -> None:
        try:
            pairs = [(scope, table) for scope, table in factors]
        except (TypeError, ValueError) as error:
            raise TypeError(f"factors must be pairs of variables and a table: {error}") from error
        tables = [(v, doubles(f"the table of factors[{i}]", t)) for i, (v, t) in enumerate(pairs)]
        self._graph = _core.Graph.of_tables(cardinalities, tables)

    @staticmethod
    def quadratic(
        linear: ArrayLike, edges: ArrayLike, weights: ArrayLike, vartype: Vartype = "spin"
    ) -> "FactorGraph":
        """A model with H(x) = sum of linear[v] x[v] + sum of weights[i] x[u] x[v].

        Args:
            linear: One weight for each variable.
            edges: (edge, 2), with the variables u and v of each.
            weights: One for each edge. Those that join the same pair are summed.
            vartype: Whether the states 0 and 1 stand for -1 and +1, or for themselves.
        """
        return _of_energy(linear, edges, weights, vartype, max_cut=False)

    @staticmethod
    def read(path: FilePath, vartype: Vartype | None = None) -> "FactorGraph":
        """Reads a UAI, dimod COO, qbsolv or Gset file. `vartype` is for a COO file with none."""
        text = path_of("path", path).read_bytes()
        try:
            return wrap(_core.Graph.of_text(text, vartype=vartype))
        except InputError as error:
            raise InputError(f"'{path}', {error}") from None

    @staticmethod
    def parse(text: str, vartype: Vartype | None = None) -> "FactorGraph":
        """As `read`, from the text of the file."""
        if not isinstance(text, str):
            raise wrong_type("text", text, "a string")
        return wrap(_core.Graph.of_text(text.encode(), vartype=vartype))

    def text(self, format: Literal["uai", "coo", "qubo"] | None = None) -> str:
        """The text of a file: by default UAI for tables, and COO for a quadratic energy."""
        return self._graph.text(format=format)

    @property
    def kind(self) -> Literal["tables", "spin", "binary", "max-cut", "quadratic"]:
        """The last is for a COO file that does not say what its states stand for."""
        return self._graph.kind()

    @property
    def variables(self) -> int:
        return self._graph.variables()

    @property
    def cardinalities(self) -> list[int]:
        return self._graph.cardinalities()

    @property
    def factors(self) -> list[tuple[list[int], NDArray[np.float64]]]:
        """A copy of each factor's variables and table."""
        return self._graph.factors()

    @property
    def energy(self) -> QuadraticEnergy | None:
        """A copy of the quadratic energy, if the model is one."""
        return self._graph.energy()

    def independent(self, first: Variables, second: Variables, given: Variables = ()) -> bool:
        """Whether every path between two sets meets `given`, which makes them independent."""
        return self._graph.independent(first, second, given)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FactorGraph) and self._graph.equals(other._graph)

    def __repr__(self) -> str:
        return f"<FactorGraph of {self.variables} variables, {self.kind}>"

    def __reduce__(self) -> tuple[Callable[..., "FactorGraph"], tuple[object, ...]]:
        if (energy := self.energy) is None:
            return FactorGraph, (self.cardinalities, self.factors)
        max_cut = self.kind == "max-cut"
        return _of_energy, (energy.linear, energy.edges, energy.weights, energy.vartype, max_cut)


def wrap(graph: _core.Graph) -> FactorGraph:
    model = FactorGraph.__new__(FactorGraph)
    model._graph = graph
    return model


def unwrap(name: str, model: FactorGraph | FilePath) -> _core.Graph:
    """The library's model, from either a FactorGraph or a file."""
    if not isinstance(model, FactorGraph):
        model = FactorGraph.read(path_of(name, model, "a FactorGraph or a path"))
    return model._graph


def _of_energy(
    linear: ArrayLike, edges: ArrayLike, weights: ArrayLike, vartype: Vartype | None, max_cut: bool
) -> FactorGraph:
    linear, weights = doubles("linear", linear), doubles("weights", weights)
    require_shape("linear", linear, (linear.size,))
    require_shape("weights", weights, (weights.size,))
    ends = index_rows("edges", edges)
    if ends.size > 0 or weights.size > 0:
        require_shape("edges, with a row for each of weights,", ends, (weights.size, 2))
    return wrap(_core.Graph.of_energy(linear, ends, weights, vartype=vartype, max_cut=max_cut))
