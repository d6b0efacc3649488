"""The Stan program of a model's equations, with its data."""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from jinja2 import Environment, StrictUndefined, Template

from gazefit.bundle import STAN_TEMPLATE
from gazefit.model.equations.algebra import across_options, names_in
from gazefit.model.equations.games import Games
from gazefit.model.equations.givens import Given, split
from gazefit.model.equations.indices import Indices, by_observation, by_trial
from gazefit.model.equations.response import Response
from gazefit.model.equations.stan_block import Block, Code, Level, Names
from gazefit.model.equations.system import LAPSE, System

ON_LINK = " on its link scale"
"""Added to a parameter's name."""
_CELL, _BELIEF, _ROW = Level.CELL, Level.BELIEF, Level.ROW


@dataclass(frozen=True)
class Written:
    code: str
    """With its includes still to be written out."""
    data: dict[str, Any]


@cache
def _template() -> Template:
    environment = Environment(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    return environment.from_string(STAN_TEMPLATE.read_text(encoding="utf-8"))


def write_program(
    system: System,
    response: Response,
    games: Games,
    slots: Mapping[str, int],
    fixed: Mapping[str, float],
) -> Written:
    """`slots` holds each fitted parameter's column in Stan's `parameter`, and `fixed` the others'
    values. Priors, links and fixed values are data, so they do not change the program."""
    system = system.for_response()
    linked = [name for name in system.inputs if name.endswith(ON_LINK)]
    used = [name for name in [*slots, *linked] if name in (*system.inputs, LAPSE)]
    fitted, givens = split(system, games, used, fixed)
    writer = _Writer(fitted, givens, games, used)
    parts = writer.by_trial() if fitted.every_trial else writer.by_observation()

    lapse = writer.known[LAPSE].text + "[choice_cell]" if LAPSE in used else None
    if fixed.get(LAPSE):
        lapse = "rep_vector(fixed_lapse, size(choice_cell))"
    parameters = [
        (writer.known[name].text, "on_link" if name in linked else "parameter") for name in used
    ]
    context = {
        **parts,
        "system": system,
        "response": response,
        "outputs": [line.name for line in fitted.outputs],
        "lapse": lapse,
        "by_cell": writer.by_cell,
        "parameters": parameters,
        "givens": writer.declarations,
    }
    module: Any = _template().make_module(context | {"arguments": None})
    mentioned = set(re.findall(r"\w+", module.body()))
    arguments = [
        (kind, name, declared, remark)
        for kind, name, declared, remark in _declarations(module.indices())
        if name in mentioned or declared == "int"
    ]
    code = _template().render(context | {"arguments": arguments, "mentioned": mentioned})
    data = writer.indices.data | {"fixed_lapse": fixed.get(LAPSE, 0)}
    data = {name: data[name] for _, name, _, _ in arguments if name in data} | writer.data
    slot = [slots[name.removesuffix(ON_LINK)] for name in used]
    return Written(
        code, data | {"slot": slot, "scored_choice": writer.indices.data["scored_choice"]}
    )


def _declarations(text: str) -> list[tuple[str, str, str, str]]:
    """From lines of a data block: the type as an argument, the name, the type, and the comment."""
    return [
        (
            re.sub(r"(?<=vector|matrix)\[.*?\]|(?<=[\[,])[^\],]+", "", declared),
            name,
            declared,
            remark,
        )
        for declared, name, remark in re.findall(r"^\s*(.+) (\w+);(.*)$", text, re.MULTILINE)
    ]


class _Writer:
    indices: Indices

    def __init__(
        self, system: System, givens: dict[str, Given], games: Games, parameters: list[str]
    ) -> None:
        self.system, self.givens, self.games, self.names = system, givens, games, Names()
        self.known = {name: Code(self.names.new(name, "by_cell"), _CELL) for name in parameters}
        self.held = {name: self.names.new(name, "held") for name in system.states}
        self.by_cell: list[str] = []
        self.declarations: list[tuple[str, str, str, str]] = []
        self.data: dict[str, Any] = {}

    def by_trial(self) -> dict[str, Any]:
        """States that can change without an observation are followed through every trial."""
        system, self.indices = self.system, by_trial(self.games)
        now = self._block("n", "now", {(_CELL, _ROW): "view_cell[first : last]"})
        for name, held in self.held.items():
            now.hold(name, f"{held}[1 : n]")
        self._offer(now, 3, "view", "[first : last]")
        for line in system.outputs:
            now.statements.append(f"{line.name}[first : last] = {now.vector(line.value)};")
        before, now.statements = now.statements, []

        rows = "[first_seen : last_seen]"
        seen = self._block("m", "seen", {(_CELL, _ROW): f"observation_cell{rows}"})
        assigned = [line.name for line in system.learn]
        for name in self.held:
            if name in (*assigned, *names_in(*(line.value for line in system.learn))):
                seen.hold(name, f"{now.known[name].text}[observation_track{rows}]")
        self._offer(seen, 1, "observation", rows)
        for line in system.learn:
            seen.assign(line)
        for old, new in (
            (now.known[n].text, seen.known[n].text) for n in self.held if n in assigned
        ):
            seen.statements.append(f"{old} = with_seen({old}, {new}, view_source[first : last]);")

        self._offer(now, 2, "view", "[first : last]")
        for line in system.every_trial:
            now.assign(line)
        now.statements += [f"{held}[1 : n] = {now.known[n].text};" for n, held in self.held.items()]
        parts = {"choose": before, "learn": seen.statements, "every_trial": now.statements}
        return {"recursion": "trial", "start": self._start("n_tracks"), **parts}

    def by_observation(self) -> dict[str, Any]:
        """States that change only with an observation are followed from one to the next."""
        system, games = self.system, self.games
        features = [g.values for g in self.givens.values() if g.part == 3 and np.ndim(g.values)]
        across = any(across_options(line.value) for line in system.outputs)
        self.indices = by_observation(games, bool(self.held), None if across else features)

        seen = self._block("n", "seen", {(_CELL, _ROW): "observation_cell[first : last]"})
        for name, held in self.held.items():
            seen.hold(name, f"{held}[before + 1 : before + n]")
        self._offer(seen, 1, "observation", "[first : last]")
        for line in system.learn:
            seen.assign(line)
        for name, held in self.held.items():
            text = seen.known[name].text
            seen.statements.append(f"{held}[n_tracks + first : n_tracks + last] = {text};")

        spread = {(_CELL, _BELIEF): "belief_cell", (_CELL, _ROW): "view_cell"}
        views = self._block("n_views", "by_view", spread | {(_BELIEF, _ROW): "view_belief"})
        for name, held in self.held.items():
            if games.cells_last_a_game:
                views.known[name] = Code(held, _BELIEF)
            else:
                views.known[name] = Code(f"{held}[view_belief]", _ROW)
        self._offer(views, 3, "view", "")
        views_are_beliefs = self.held and games.cells_last_a_game and not (features or across)
        for line in system.outputs:
            text = views.vector(line.value, _BELIEF if views_are_beliefs else _ROW)
            views.statements.append(f"vector[n_views] {line.name} = {text};")
        parts = {"choose": views.statements, "learn": seen.statements}
        return {"recursion": "observation", "start": self._start("n_beliefs"), **parts}

    def _start(self, size: str) -> list[str]:
        block = self._block("n_tracks", "at_start", {(_CELL, _ROW): "track_cell"})
        self._offer(block, 0, "track", "")
        for line in self.system.state:
            text, held = block.vector(line.value), self.held[line.name]
            block.statements += [f"vector[{size}] {held};", f"{held}[1 : n_tracks] = {text};"]
        return block.statements

    def _block(self, size: str, suffix: str, spread: dict[tuple[Level, Level], str]) -> Block:
        return Block(size, suffix, spread, self.known, self.names, self.by_cell)

    def _offer(self, block: Block, part: int, kind: str, rows: str) -> None:
        """Declares the givens of a part of the system, by track, observation or view."""
        for name, given in self.givens.items():
            if given.part != part:
                continue
            identifier = self.names.new(" ".join(names_in(given.source)[:3]), "given")
            remark = f" // {ast.unparse(given.source)}"
            if np.ndim(given.values):
                block.known[name] = Code(identifier + rows, _ROW)
                self.data[identifier] = given.values[getattr(self.indices, f"{kind}s")]
                self.declarations.append(("vector", identifier, f"vector[n_{kind}s]", remark))
            else:
                block.known[name] = Code(identifier, Level.NUMBER)
                self.data[identifier] = float(given.values)
                self.declarations.append(("real", identifier, "real", remark))
