"""A choice model on a study's trials: as a Stan program, as beliefs, and as a player."""

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from gazefit.data.looks import Index
from gazefit.data.trials import Trials
from gazefit.engine.program import Array, Program, StanData
from gazefit.errors import GazefitError
from gazefit.inference.hierarchical_fit import HierarchicalModel
from gazefit.inference.hierarchy import Hierarchy, inverse_link
from gazefit.model.catalogue import Model
from gazefit.model.cells import bias_name, on_model_scale, unit_starts
from gazefit.model.equations.algebra import (
    Tree,
    children,
    form,
    function_of,
    rewritten,
    simplified,
    substituted,
)
from gazefit.model.equations.games import Games
from gazefit.model.equations.learner import Moment, moments
from gazefit.model.equations.stan_program import ON_LINK, write_program
from gazefit.model.equations.system import LAPSE, System
from gazefit.model.inputs import named_data
from gazefit.model.responses import RESPONSES
from gazefit.model.responses.choices import Choice
from gazefit.model.responses.timed import ATTENTION, DELAY, FIXATED, UNFIXATED, Timed

STANLI_MOST_BRANCHED = 80_000  # trials × options
WORTH_COMPILING = 200_000  # trials × options: from here it saves more time than it takes
DELAY_DRAWS = 200
_INVERSE_LINKS = {
    "identity": "x",
    "log": "exp(x)",
    "probit": "Phi(x)",
    "logit": "logistic(x)",
    "tanh": "2 * logistic(2 * x) - 1",
}

Look = Callable[[Moment], Array]
"""Draws shares of gaze, as trial × option, at a moment of one replicate."""


class Played(NamedTuple):
    """Draw × trial."""

    choice: Index
    seconds: Array
    """NaN unless the model predicts them."""


def as_applied(system: System, model: Model, trials: Trials) -> System:
    """Without the terms that these data and the model's fixed values make idle."""
    fixed = {p.name: on_model_scale(p, trials).fixed for p in model.parameters}
    values = {name: value for name, value in fixed.items() if value in (0, 1)}
    if not trials.safe:
        values |= {"unknown": 1, "known_value": 0}
    return system.given({name: ast.Constant(value) for name, value in values.items()})


def _sum(terms: list[Tree]) -> Tree:
    """As a balanced tree, which stays shallow however many options there are."""
    half = len(terms) // 2
    return form("a + b", a=_sum(terms[:half]), b=_sum(terms[half:])) if half else terms[0]


@dataclass(frozen=True)
class Chooser:
    model: Model
    trials: Trials
    hierarchy: Hierarchy
    cell: Index

    @cached_property
    def response(self) -> Choice | Timed:
        assert self.model.equations is not None
        response = RESPONSES[self.model.equations.response]
        reads_looks = "looks" in self.model.needs and self.model.equations.response == "diffusion"
        return ATTENTION if reads_looks else response

    @cached_property
    def fixed(self) -> dict[str, float]:
        return {p.name: float(p.fixed) for p in self.hierarchy.parameters if p.fixed is not None}

    @cached_property
    def system(self) -> System:
        assert self.model.equations is not None
        system = as_applied(self.model.equations.parsed(), self.model, self.trials)
        if self.model.has("option_bias"):
            biases = [
                form(f"bias * (option == {position})", bias=ast.Name(bias_name(option)))
                for position, option in enumerate(self.trials.options, 1)
            ]
            system = system.given({"option_bias": _sum(biases)})
        if self.response is ATTENTION:
            utility, *others = system.outputs
            both = [
                utility._replace(
                    name=name,
                    value=simplified(substituted(utility.value, {FIXATED: ast.Constant(on)})),
                )
                for name, on in {"utility": 1, UNFIXATED: 0}.items()
            ]
            system = replace(system, outputs=[*both, *others])
        return system.mapped(lambda tree: rewritten(tree, self._unshifted))

    def _unshifted(self, tree: Tree) -> Tree:
        if function_of(tree) != "shifted":
            return tree
        name, amount = ast.unparse(children(tree)[0]), children(tree)[1]
        link = self.hierarchy.free[self.hierarchy.slot(name) - 1].link
        return form(_INVERSE_LINKS[link], x=form("a + b", a=ast.Name(name + ON_LINK), b=amount))

    @cached_property
    def games(self) -> Games:
        trials, unit = self.trials, self.hierarchy.cell_unit[self.cell]
        inputs = [*self.system.inputs, "available", "chosen", "observed"]
        names = [n for n in inputs if not self.hierarchy.slot(n.removesuffix(ON_LINK))]
        data = {name: named_data(trials, unit, name) for name in names}
        # Where nothing is learnt, all trials can be taken at once.
        apart = trials.ratings is not None and not self.system.state and "trial" not in names
        return Games(trials.step * (not apart), self.cell, trials.scored, data)

    def check_offers(self) -> None:
        trials, offered = self.trials, self.trials.available.sum(1)
        if isinstance(self.response, Timed) and self.response.pairs:
            for row in np.flatnonzero(trials.scored & (offered != 2))[:1]:
                raise GazefitError(
                    f"The model's response needs two options on offer, and {trials.place(row)} has "
                    f"{offered[row]}. A `race`, such as GLAM, takes any number."
                )

    def stan(self, engine: str, finer: int = 1) -> HierarchicalModel:
        self.check_offers()
        hierarchy, size = self.hierarchy, self.trials.available.size
        slots = {p.name: hierarchy.slot(p.name) for p in hierarchy.free}
        written = write_program(self.system, self.response, self.games, slots, self.fixed)
        if engine == "auto" and (size < WORTH_COMPILING or self.model.is_timed):
            engine = "stanli"  # compiled, the timed responses get Stan's slow memory layout
        program = Program.written(written.code, self.model.name, engine)
        careful = {"careful": int(program.engine == "stanli" and size > STANLI_MOST_BRANCHED)}
        data = written.data | careful | unit_starts(hierarchy, self.cell[self.trials.scored])
        if not isinstance(self.response, Timed):
            return HierarchicalModel(program, hierarchy, data)
        rows, trials = self.games.scored_rows, self.trials
        timed = partial(self.response.data, trials, rows, written.data["offer"], finer)
        delayed = any(x.name == DELAY and ast.unparse(x.value) != "0" for x in self.system.outputs)
        data |= timed(np.zeros(len(trials)) if delayed else None)
        data |= {"chance": _guess_density(trials)[rows]} if "chance" in data else {}

        def trim(group: Array, z: Array) -> StanData:
            return timed(self._least_delay(group, z))

        trims = delayed and self.response.follows_looks
        return HierarchicalModel(program, hierarchy, data, trim if trims else None)

    def _least_delay(self, group: Array, z: Array) -> Array:
        """By trial, a non-decision time well short of any in these draws."""
        every, least = -(-len(group) // DELAY_DRAWS), np.zeros(len(self.trials))
        for now, learn in self._moments(self.parameters(group[::every], z[::every])):
            delay = self._outputs(now)[0][DELAY].min(0)
            least[now.rows] = 0.95 * delay.min(0) - 2 * delay.std(0)
            learn()
        return least.clip(0)

    def parameters(self, group: Array, z: Array) -> dict[str, Any]:
        """Draw × cell, or a number, on the models' own natural scale."""
        free = enumerate(self.hierarchy.free)
        return self.from_link({p.name: self.hierarchy.on_link(group, z, i) for i, p in free})

    def from_link(self, on_link: dict[str, Array]) -> dict[str, Any]:
        values: dict[str, Any] = dict(self.fixed)
        for parameter in self.hierarchy.free:
            values[parameter.name + ON_LINK] = on_link[parameter.name]
            values[parameter.name] = inverse_link(on_link[parameter.name], parameter.link)
        return {name: x for name, x in values.items() if name in (*self.system.inputs, LAPSE)}

    def _moments(self, parameters: dict[str, Any]) -> Iterator[tuple[Moment, Callable[[], None]]]:
        draws = max((len(values) for values in parameters.values() if np.ndim(values)), default=1)
        return moments(self.system, self.games, parameters, draws)

    def _outputs(self, now: Moment) -> tuple[dict[str, Array], Any]:
        """The outputs, and what is on offer."""
        available = self.trials.available[now.rows].T[:, None]
        return {line.name: now.of(line.value) for line in self.system.outputs}, available

    def totals(self, parameters: dict[str, Any]) -> dict[str, Array]:
        """Trial × option, summed over draws, on the recorded trials: each state and any
        `uncertainty` before the choice, what `learn` then assigns, and the `probability` of
        choosing each option, which is NaN if the response has a time."""
        system, totals = self.system, {}
        for now, learn in self._moments(parameters):
            found, available = self._outputs(now)
            probability = np.full(now.shape, np.nan)
            if isinstance(self.response, Choice):
                probability = self.response.probabilities(found, available)
                probability += now.get(LAPSE, 0) * (available / available.sum(0) - probability)
            found = {n: found[n] for n in {"uncertainty"} & found.keys()} | {
                "probability": probability
            }
            found |= {name: now[name] for name in system.states}
            learn()
            found |= {name: np.where(now["observed"], now[name], np.nan) for name in system.learnt}
            for name, values in found.items():
                if name not in totals:
                    totals[name] = np.zeros(self.games.shape)
                totals[name][now.rows] = values.sum(1).T
        return totals

    def play(
        self, parameters: dict[str, Any], rng: np.random.Generator, look: Look | None = None
    ) -> Played:
        """Whole new games. The trials give what each option pays and what is on
        offer. Missed and unscored trials stay as they were, and so does gaze, unless `look`."""
        trials, choices, times = self.trials, [], []
        offered = replace(trials, complete_feedback=True)
        rewards = named_data(offered, self.cell, "reward")
        for now, learn in self._moments(parameters):
            rows = now.rows
            if look is not None:
                now["gaze"] = look(now).T[:, None]
            outputs, available = self._outputs(now)
            best, seconds = self._respond(now, outputs, available, rng)
            times.append(seconds)
            choices.append(choice := np.where(trials.scored[rows], best, trials.choice[rows]))
            chosen = choice == np.arange(len(available))[:, None, None]
            seen = offered.observed[rows].T[:, None] & (trials.complete_feedback | chosen)
            now.update(
                chosen=1.0 * chosen, observed=1.0 * seen, reward=seen * rewards[rows].T[:, None]
            )
            learn()
        place = np.argsort(self.games.by_step)
        return Played(np.hstack(choices)[:, place], np.hstack(times)[:, place])

    def _respond(
        self, now: Moment, outputs: dict[str, Array], available: Any, rng: np.random.Generator
    ) -> tuple[Index, Array]:
        if isinstance(self.response, Choice):
            sample = outputs["utility"] + self.response.noise(outputs, rng)
            if LAPSE in now:
                guesses = rng.random(now.shape[1:]) < now[LAPSE]
                sample = np.where(guesses, rng.random(now.shape), sample)
            best = np.where(available, sample, -np.inf).argmax(0)
            return best, np.full(best.shape, np.nan)
        assert self.trials.guess_range is not None
        best, seconds = self.response.draw(outputs, available, self.trials, rng)
        seconds = seconds + np.take_along_axis(outputs[DELAY], best[None], 0)[0]
        guesses = (rng.random(best.shape) < now.get(LAPSE, 0)) | np.isinf(seconds)
        guess = (available * rng.random(now.shape)).argmax(0)
        earliest, latest = self.trials.guess_range[now.rows].T
        guessed_at = rng.uniform(earliest, latest, best.shape)
        return np.where(guesses, guess, best), np.where(guesses, guessed_at, seconds)


def _guess_density(trials: Trials) -> Array:
    """Of each choice and its time. It is never quite 0, so that every score is finite."""
    assert trials.guess_range is not None and trials.response_time is not None
    low, high = trials.guess_range.T
    within = (low <= trials.response_time) & (trials.response_time <= high)
    return within / (high - low) / trials.available.sum(1) + 1e-100
