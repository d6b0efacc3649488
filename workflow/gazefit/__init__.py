"""Hierarchical Bayesian models of learning, choice and gaze. See docs/python.md."""

import importlib
from typing import TYPE_CHECKING, Any

from gazefit.errors import GazefitError

if TYPE_CHECKING:
    from gazefit.api import compare, fit, load, open_results, run, simulate, summarise

__all__ = ["GazefitError", "compare", "fit", "load", "open_results", "run", "simulate", "summarise"]


def __getattr__(name: str) -> Any:
    """Every job imports this package, so the API's imports wait until it is used."""
    if name in __all__:
        return getattr(importlib.import_module("gazefit.api"), name)
    raise AttributeError(f"module 'gazefit' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
