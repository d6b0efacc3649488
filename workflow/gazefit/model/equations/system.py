"""A model's equations: as text, as trees, and the mistakes that can be made in them."""

import ast
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from gazefit.config.base import Section
from gazefit.config.expressions import (
    FUNCTIONS,
    OPTION_FUNCTIONS,
    parse_assignment,
    parse_expression,
)
from gazefit.model.equations.algebra import (
    Tree,
    children,
    form,
    function_of,
    names_in,
    rewritten,
    simplified,
    substituted,
)

MOST_LINES = 200
MODEL_FUNCTIONS = FUNCTIONS | OPTION_FUNCTIONS | {"shifted": 2}
LAPSE = "lapse"
OUTCOMES = ("reward", "chosen", "observed", "feedback_gaze")
"""The data that come with or after a trial's choice."""
BUILT_IN = (
    *OUTCOMES,
    *("reward_variance", "zero_reward", "known_value", "unknown"),
    *("available", "gaze", "trial", "option"),
)
"""The data that need no column of the user's."""
_AMONG_SEEN = {
    "option_sum": "option_sum(if_else(observed, x, 0))",
    "option_mean": "option_sum(if_else(observed, x, 0)) / max(option_sum(observed), 1)",
    "option_min": "option_min(if_else(observed, x, 1e30))",
    "option_max": "option_max(if_else(observed, x, -1e30))",
    "option_lead": "option_lead(if_else(observed, x, -1e30))",
}


class Equations(Section):
    """As text. docs/equations.md says what each part means."""

    state: dict[str, str] = {}
    learn: list[str] = []
    every_trial: list[str] = []
    outputs: dict[str, str] = {}
    """The `utility`, the response's terms, and any `uncertainty` to report."""
    response: str = "softmax"

    def parsed(self) -> System:
        if len(self.state) + len(self.learn) + len(self.every_trial) > MOST_LINES:
            raise ValueError(f"it may have up to {MOST_LINES} states and equations")
        return System(
            [_line(f"`state.{name}`", f"{name} = {text}") for name, text in self.state.items()],
            [_line(f"`learn` line {n}", text) for n, text in enumerate(self.learn, 1)],
            [_line(f"`every_trial` line {n}", text) for n, text in enumerate(self.every_trial, 1)],
            [_line(f"`{name}`", text, name) for name, text in self.outputs.items()],
        )

    def without(self, names: Collection[str]) -> Equations:
        """With these parameters at zero, and so gone."""
        system = self.parsed().given(dict.fromkeys(names, ast.Constant(0)))
        return Equations(
            state={line.name: ast.unparse(line.value) for line in system.state},
            learn=[line.text for line in system.learn],
            every_trial=[line.text for line in system.every_trial],
            outputs={line.name: ast.unparse(line.value) for line in system.outputs},
            response=self.response,
        )


class Line(NamedTuple):
    name: str
    value: Tree
    place: str = ""

    @property
    def text(self) -> str:
        return f"{self.name} = {ast.unparse(self.value)}"

    def fault(self, problem: str) -> str:
        return f"{self.place}, `{self.text}`: {problem}"


def _line(place: str, text: str, name: str | None = None) -> Line:
    try:
        if name:
            return Line(name, parse_expression(text, MODEL_FUNCTIONS).tree, place)
        name, expression = parse_assignment(text, MODEL_FUNCTIONS)
    except ValueError as error:
        hint = ". `lambda` cannot be a name" * bool(re.search(r"\blambda\b", text))
        raise ValueError(f"{place}: {error}{hint}") from None
    return Line(name, expression.tree, place)


@dataclass(frozen=True)
class System:
    state: list[Line]
    learn: list[Line]
    every_trial: list[Line]
    outputs: list[Line]

    @property
    def parts(self) -> tuple[list[Line], ...]:
        return self.state, self.learn, self.every_trial, self.outputs

    @property
    def lines(self) -> list[Line]:
        return [line for part in self.parts for line in part]

    @property
    def states(self) -> list[str]:
        return [line.name for line in self.state]

    @property
    def learnt(self) -> list[str]:
        """The names that `learn` assigns and that are not states."""
        return [n for n in dict.fromkeys(line.name for line in self.learn) if n not in self.states]

    @property
    def updates(self) -> list[Line]:
        return [*self.state, *self.learn, *self.every_trial]

    @property
    def inputs(self) -> list[str]:
        """The names that it reads and never assigns: parameters and data."""
        assigned = {line.name for line in self.updates}
        return [n for n in names_in(*(line.value for line in self.lines)) if n not in assigned]

    def mapped(self, change: Callable[[Tree], Tree]) -> System:
        return System(*([x._replace(value=change(x.value)) for x in part] for part in self.parts))

    def given(self, values: Mapping[str, Tree]) -> System:
        """With these in place of names, less the lines that then change nothing."""
        system = self.mapped(lambda tree: simplified(substituted(tree, values)))
        learn, every_trial = (
            [x for x in part if not (isinstance(x.value, ast.Name) and x.value.id == x.name)]
            for part in (system.learn, system.every_trial)
        )
        return replace(system, learn=learn, every_trial=every_trial)

    def needed_for(self, outputs: Collection[str]) -> System:
        """Only these outputs, and the lines that can affect them."""
        kept = [line for line in self.outputs if line.name in outputs]
        needed = set(names_in(*(line.value for line in kept)))
        for _ in self.updates:
            needed.update(names_in(*(x.value for x in self.updates if x.name in needed)))
        state, learn, every_trial = ([x for x in p if x.name in needed] for p in self.parts[:3])
        return System(state, learn, every_trial, kept)

    def for_response(self) -> System:
        """Without what is only reported."""
        return self.needed_for([line.name for line in self.outputs if line.name != "uncertainty"])

    def depending_on(self, names: Collection[str]) -> set[str]:
        """These names, and all that they can affect."""
        found, reads = set(names), [(x.name, names_in(x.value)) for x in self.updates]
        for _ in reads:
            found.update([name for name, read in reads if not found.isdisjoint(read)])
        return found

    def for_all_options(self) -> System:
        """The same, with `learn` written as the first lines of `every_trial`. What it assigns is 0
        for an unseen option, which takes no part in a function across options of such a name."""
        seen_only = {"reward", *self.learnt}

        def among_seen(tree: Tree) -> Tree:
            if function_of(tree) in _AMONG_SEEN and not seen_only.isdisjoint(names_in(tree)):
                return form(_AMONG_SEEN[str(function_of(tree))], x=children(tree)[0])
            return tree

        def masked(line: Line) -> Line:
            old = ast.Name(line.name) if line.name in self.states else ast.Constant(0)
            new = rewritten(line.value, among_seen)
            return line._replace(value=form("if_else(observed, new, old)", new=new, old=old))

        return replace(self, learn=[], every_trial=[*map(masked, self.learn), *self.every_trial])


def mistakes(system: System, parameters: Collection[str], data: Collection[str]) -> Iterator[str]:
    """Those that show without the data. A name that is none of these may still be a column."""
    passing = {line.name for line in system.updates} - set(system.states)
    for line in system.updates:
        if line.name in parameters or line.name in data:
            kind = "a parameter" if line.name in parameters else "data"
            yield line.fault(f"'{line.name}' is {kind}, and cannot be assigned. Use another name")
    for line in [*system.state, *system.outputs]:
        for name in names_in(line.value):
            if name in OUTCOMES or name in passing:
                remedy = "list it under" if name in passing else "keep what you need of it in a"
                yield line.fault(
                    f"'{name}' is known only after this trial's choice. To use it on later "
                    f"trials, {remedy} `state`"
                )
    for line in system.state:
        for name in set(names_in(line.value)) & set(system.states):
            yield line.fault(f"a state's start may use parameters, but not the state '{name}'")
    for line in [*system.learn, *system.every_trial]:
        for name in set(names_in(line.value)) & passing:
            yield line.fault(
                f"'{name}' is read before it is assigned. To keep it between trials, list it "
                "under `state`"
            )
        passing.discard(line.name)
    for line in system.lines:
        for call in ast.walk(line.value):
            if isinstance(call, ast.Call) and function_of(call) == "shifted":
                first = call.args[0]
                if not (isinstance(first, ast.Name) and first.id in parameters):
                    yield line.fault("the first argument of `shifted` must be a parameter")
