"""The named learning rules and choice terms, and how a model's equations are put together."""

import ast
from functools import cache

from gazefit.bundle import CONFIG
from gazefit.config.base import Section
from gazefit.config.yaml_files import read_yaml, validated
from gazefit.model.equations.algebra import substituted
from gazefit.model.equations.system import Equations

RULES = CONFIG / "equations.yaml"
GAZE_PRODUCT = "effective_gaze_weight"  # τ(1 - ε), which is reported beside those two

PREDICTORS = {
    "relative_fixation": ("value", "uncertainty"),
    "absolute_fixation": ("value", "uncertainty", "prediction_error", "unsigned_error"),
}
FAMILY_PARAMETERS = {
    "relative_fixation": ("gaze_precision",),
    "absolute_fixation": ("duration_location", "duration_scale", "duration_shape"),
}


class Part(Section):
    """A learning rule, a choice term, or what a model writes itself."""

    state: dict[str, str] = {}
    learn: list[str] = []
    every_trial: list[str] = []
    utility: str | None = None
    uncertainty: str | None = None
    """What earns a bonus, and is reported under that name."""
    counts: bool = False
    """Whether that is a function of a count, and not in the rewards' units."""

    @property
    def inputs(self) -> list[str]:
        return combined([self], "softmax", {}).parsed().inputs


class Rules(Section):
    learning: dict[str, Part]
    choice: dict[str, Part]


@cache
def rules() -> Rules:
    return validated(Rules, read_yaml(RULES), RULES)


def combined(parts: list[Part], response: str, terms: dict[str, str]) -> Equations:
    """The parts' states and lines, the sum of their utilities, and the response's terms."""
    distinct = [*{(*part.learn, "", *part.every_trial): part for part in parts}.values()]
    state = {name: start for part in parts for name, start in part.state.items()}
    uncertainty = next((part.uncertainty for part in parts if part.uncertainty), None)
    if "uncertainty" in state:
        uncertainty = "uncertainty"
    elif "variance" in state:
        uncertainty = uncertainty or "sqrt(variance)"
    own = [part.utility for part in parts if part.utility]
    utility = own[0] if len(own) == 1 else " + ".join(f"({term})" for term in own)
    outputs = {"utility": utility, **terms, "uncertainty": uncertainty}
    equations = Equations(
        state=state,
        learn=[line for part in distinct for line in part.learn],
        every_trial=[line for part in distinct for line in part.every_trial],
        outputs={name: text for name, text in outputs.items() if text},
        response=response,
    )
    found = {line.name: line.value for line in equations.parsed().outputs}
    meant = {name: tree for name, tree in found.items() if name == "uncertainty"}
    written_out = {name: ast.unparse(substituted(tree, meant)) for name, tree in found.items()}
    return equations.model_copy(update={"outputs": written_out})
