"""What can go wrong, besides Python's own TypeError, OSError and MemoryError."""

import warnings
from typing import TypeVar

from heatbath._results import Judged


class Error(RuntimeError):
    """A failure at run time, such as no GPU for device="cuda"."""


class InputError(Error, ValueError):
    """An argument's value or shape cannot be used. The message names it."""


class ConvergenceWarning(UserWarning):
    """The chains do not support a result, so its `converged` is False."""


# Tracebacks then show the names that callers use.
Error.__module__ = InputError.__module__ = ConvergenceWarning.__module__ = "heatbath"

Result = TypeVar("Result", bound=Judged)


def warn_unless_converged(result: Result, advice: str) -> Result:
    """Warns from the line that called the caller, and returns `result`."""
    if not result.converged and result.run.ending != "cancelled":
        remedy = "raise time_limit" if result.run.ending == "time_limit" else advice
        if result.run.resumable:
            remedy = "the run is saved, so make the same call again"
        warnings.warn(f"the result has not converged; {remedy}", ConvergenceWarning, stacklevel=3)
    return result
