"""Equations as docs/equations.md describes them: one option of one trial at a time.

Shares no code with the product. Like plain_loop.py, it takes complex numbers.
"""

import ast
import operator

import numpy as np
from scipy.special import erfc

from plain_loop import INVERSE_LINK

ARITHMETIC = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: lambda a, b: 0j if a == 0 else a * a if b == 2 else a**b,
}
COMPARISONS = {
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
FUNCTIONS = {
    "exp": np.exp,
    "log": np.log,
    "sqrt": np.sqrt,
    "abs": lambda x: x * np.sign(x.real),
    "Phi": INVERSE_LINK["probit"],
    "logistic": INVERSE_LINK["logit"],
    "min": lambda *x: min(x, key=np.real),
    "max": lambda *x: max(x, key=np.real),
    "sum": lambda *x: sum(x),
    "mean": lambda *x: sum(x) / len(x),
}


def value_of(node, options, k, seen_only=()):
    """For option k. `options` holds a dict of names for each."""

    def inner(child):
        return value_of(child, options, k, seen_only)

    match node:
        case ast.Constant():
            return complex(node.value)
        case ast.Name():
            return complex(options[k][node.id])
        case ast.UnaryOp(op=ast.Not()):
            return complex(inner(node.operand).real == 0)
        case ast.UnaryOp():
            return -inner(node.operand)
        case ast.BinOp():
            return ARITHMETIC[type(node.op)](inner(node.left), inner(node.right))
        case ast.Compare(ops=[op], comparators=[right]):
            return complex(COMPARISONS[type(op)](inner(node.left).real, inner(right).real))
        case ast.BoolOp():
            together = all if isinstance(node.op, ast.And) else any
            return complex(together(inner(part).real for part in node.values))
    name, arguments = node.func.id, node.args
    if name == "if_else":
        return inner(arguments[1] if inner(arguments[0]).real else arguments[2])
    if name == "option_lead":
        values = [value_of(arguments[0], options, j, seen_only) for j in range(len(options))]
        return values.pop(k) - FUNCTIONS["max"](*values)
    if name.startswith("option_"):
        partial = any(isinstance(n, ast.Name) and n.id in seen_only for n in ast.walk(node))
        among = [j for j, names in enumerate(options) if names["observed"] or not partial]
        values = [value_of(arguments[0], options, j, seen_only) for j in among]
        return FUNCTIONS[name.removeprefix("option_")](*values)
    return FUNCTIONS[name](*map(inner, arguments))


def assign(line, options, which, seen_only=()):
    name, text = (part.strip() for part in line.split("=", 1))
    node = ast.parse(text, mode="eval").body
    for k, value in [(k, value_of(node, options, k, seen_only)) for k in which]:
        options[k][name] = value


def replay(entry, trials, parameters_at):
    """Yields each row's choice probabilities, and its options' names before and after it."""
    every = range(len(trials.options))
    learnt = {line.split("=")[0].strip() for line in entry.get("learn", [])} - {*entry["state"]}
    for row in range(len(trials)):
        options = [{} for _ in every] if trials.step[row] == 0 else options  # noqa: F821
        for k, names in enumerate(options):
            seen = trials.observed[row, k]
            reward = (trials.rewards[row, k] - trials.initial_value) / trials.reward_scale
            names |= parameters_at(row) | dict.fromkeys(learnt, 0)
            names |= {"reward": reward if seen else 0, "observed": seen, "option": k + 1}
            names |= {"chosen": k == trials.choice[row], "available": trials.available[row, k]}
            names |= {"gaze": trials.gaze[row, k], "trial": trials.step[row] + 1}
            names |= {"zero_reward": -trials.initial_value / trials.reward_scale}
            names |= {"age": trials.covariates["age"][row]}
        for name, start in entry["state"].items() if trials.step[row] == 0 else ():
            assign(f"{name} = {start}", options, every)
        assign(f"utility = {entry['utility']}", options, every)
        before = [dict(names) for names in options]
        utility, offered = np.array([names["utility"] for names in options]), trials.available[row]
        if entry.get("response") == "probit":  # of two options
            weight = erfc(-(2 * utility - utility.sum()) / np.sqrt(2)) * offered
        else:
            weight = np.exp(utility - utility.real.max()) * offered
        lapse = options[0].get("lapse", 0)
        probability = (1 - lapse) * weight / weight.sum() + lapse * offered / offered.sum()
        for line in entry.get("learn", []):
            assign(line, options, np.flatnonzero(trials.observed[row]), {"reward", *learnt})
        for line in entry.get("every_trial", []):
            assign(line, options, every)
        yield probability, before, [dict(names) for names in options]
