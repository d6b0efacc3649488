"""What the operators and functions of config/expressions.py do to arrays."""

import ast
from collections.abc import Callable

import numpy as np
from scipy.special import expit, ndtr

OPERATIONS: dict[object, Callable] = {
    **{ast.UAdd: np.positive, ast.USub: np.negative, ast.Not: np.logical_not},
    **{ast.Add: np.add, ast.Sub: np.subtract, ast.Mult: np.multiply, ast.Div: np.divide},
    **{ast.Pow: np.power, ast.Eq: np.equal, ast.NotEq: np.not_equal, ast.Lt: np.less},
    **{ast.LtE: np.less_equal, ast.Gt: np.greater, ast.GtE: np.greater_equal},
    **{"exp": np.exp, "log": np.log, "sqrt": np.sqrt, "abs": np.abs},
    **{"min": np.minimum, "max": np.maximum, "Phi": ndtr, "logistic": expit},
}
