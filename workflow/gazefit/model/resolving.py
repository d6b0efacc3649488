"""From what a model's entries say to its equations and parameters. Mistakes raise ValueError."""

import ast
from collections.abc import Collection
from typing import Any, get_args

from gazefit.config.parameters import IDEAL, Link, Parameter
from gazefit.errors import suggest
from gazefit.model.entries import default_parameters
from gazefit.model.equations.algebra import across_options, children, function_of, names_in
from gazefit.model.equations.system import BUILT_IN, LAPSE, Equations, System, mistakes
from gazefit.model.responses import RESPONSES
from gazefit.model.responses.timed import DELAY, FIXATED, TIMED
from gazefit.model.rules import Part, combined, rules

Changes = dict[str, dict[str, Any]]
"""By parameter, what the model and its ancestors say of it."""

LINKS_WITHIN = {
    "real": get_args(Link),
    "positive": ("log", "probit", "logit"),
    "share": ("probit", "logit"),
}
OF_THE_REWARDS = ("initial_variance", "innovation_variance", "decay")
# The other variables and axes of a stored fit, and the other columns of beliefs.csv.
NOT_FOR_PARAMETERS = """chain draw statistic location scale slope_scale coefficient partial z effect
    correlation parameter varying deviation unit cell participant game condition coding contrast
    effect_on term slope slope_on slope_of pair pairing correlation_of correlation_with"""
NOT_FOR_STATES = """model participant game prediction_error choice_probability probability converged
    simulated utility spread"""


def check_names(names: list[str], known: Collection[str], kind: str) -> None:
    for name in names:
        if name not in known:
            raise ValueError(f"there is no {kind} '{name}'. {suggest(name, known)}")
        if names.count(name) > 1:
            raise ValueError(f"the {kind} '{name}' is listed twice")


def with_equations(
    learning: str,
    choice: list[str],
    written: dict[str, Any],
    changes: Changes,
    fixations: bool = False,
) -> tuple[Equations, list[str], list[Parameter]]:
    """A choice model's equations, the parameters that it may set, and those that it has. Recorded
    `fixations` show the time on no item, which stands in for a diffusion's non-decision time."""
    own = Part(**{key: value for key, value in written.items() if key in Part.model_fields})
    named = _named_parts(learning, choice, own)
    response = written.get("response", "softmax")
    check_names([response], RESPONSES, "response")
    terms, known = _terms(response, written), default_parameters(response in TIMED)
    equations = combined([*named, own], response, terms)
    system, built_in = equations.parsed(), {name for part in named for name in part.inputs}
    if response in TIMED:
        _check_fixated(system, response)
        usual = Equations(outputs=TIMED[response].terms).parsed().inputs
        built_in, changes = built_in | {*usual}, {LAPSE: {}} | changes
        if fixations and response == "diffusion":
            known = known | {DELAY: known[DELAY].model_copy(update={"fixed": 0})}

    defaults = {name: p for name, p in known.items() if name in system.inputs}
    optional = {name for name in built_in & defaults.keys() if defaults[name].fixed == 0}
    for name in {LAPSE, *optional, *built_in & {"decay_centre"}}.intersection(own.inputs):
        owner = (
            "the response"
            if name == LAPSE or name not in default_parameters()
            else f"the {learning} rule"
        )
        raise ValueError(f"'{name}' already has a part in {owner}. Give yours another name")
    if learning != "none" and rules().learning[learning].counts and "uncertainty" in choice:
        changes = changes | {
            "uncertainty_bonus": {"units": "reward"} | changes.get("uncertainty_bonus", {})
        }
    for name in defaults.keys() - built_in:  # written into an equation, it is meant to be fitted
        defaults[name] = defaults[name].model_copy(update={"fixed": None})
    defaults |= {
        n: _new(n, changes[n]) for n in changes if n in system.inputs and n not in defaults
    }
    if LAPSE in changes:
        defaults[LAPSE] = known[LAPSE]
    _check_equations(system, {*defaults, *changes}, set(defaults) - built_in - {LAPSE})

    found = {p.name: p for p in resolve_parameters(defaults, changes)}
    absent = {n for n, p in found.items() if defaults[n].fixed == p.fixed == 0}
    if "decay_centre" in built_in and ("decay_centre" not in changes or "decay" in absent):
        absent.add("decay_centre")  # values then decay toward `initial_value`
    equations = equations.without(absent)
    for line in equations.parsed().lines:
        for call in (n for n in ast.walk(line.value) if isinstance(n, ast.Call)):
            name = ast.unparse(children(call)[0])
            if function_of(call) == "shifted" and (name in absent or found[name].fixed is not None):
                raise ValueError(f"`{ast.unparse(call)}` needs a `{name}` that is fitted")
    return equations, list(found), [p for name, p in found.items() if name not in absent]


def _terms(response: str, written: dict[str, Any]) -> dict[str, str]:
    terms = RESPONSES[response].terms
    own = written.get("process", {}) | {key: written[key] for key in {"spread"} & written.keys()}
    for name in own.keys() - terms.keys():
        hint = f". {suggest(name, terms)}" if terms else ""
        raise ValueError(f"the response `{response}` takes no `{name}`{hint}")
    return terms | own


def _check_fixated(system: System, response: str) -> None:
    for line in system.lines:
        allowed = response == "diffusion" and line.name == "utility"
        if FIXATED in names_in(*(across_options(line.value) if allowed else [line.value])):
            raise ValueError(
                line.fault(
                    f"only a diffusion's utility can read `{FIXATED}`, and not across options. "
                    "An option's share of the gaze is `gaze`"
                )
            )


def _named_parts(learning: str, choice: list[str], own: Part) -> list[Part]:
    check_names([learning], [*rules().learning, "none"], "learning rule")
    check_names(choice, rules().choice, "choice term")
    rule = rules().learning.get(learning)
    if not (choice or own.utility):
        raise ValueError("it needs a `utility`, `choice` terms, or a model to extend")
    has_value = bool(rule) or "value" in own.state
    if ("value" in choice and not has_value) or (
        rule and "value" not in choice and not own.utility
    ):
        raise ValueError("`value` in `choice` and a `learning` rule go together")
    if "uncertainty" in choice and not (
        (rule and rule.uncertainty) or {"variance", "uncertainty"} & own.state.keys()
    ):
        raise ValueError(
            f"the {learning} rule tracks no uncertainty" if rule else "it tracks no uncertainty"
        )
    return [*([rule] if rule else []), *(rules().choice[term] for term in choice)]


def _check_equations(system: System, parameters: set[str], own: set[str]) -> None:
    for mistake in mistakes(system, parameters, BUILT_IN):
        raise ValueError(mistake)
    for line in system.updates:
        if line.name in (*NOT_FOR_STATES.split(), *{"value", "uncertainty"} - {*system.states}):
            raise ValueError(
                line.fault(f"'{line.name}' has another meaning in beliefs.csv. Rename it")
            )
    for name in own - set(system.for_response().inputs):
        raise ValueError(
            f"the parameter '{name}' never reaches the utility, so no choice informs it"
        )


def _new(name: str, change: dict[str, Any]) -> Parameter:
    """A parameter that config/parameters.yaml does not list."""
    if name in NOT_FOR_PARAMETERS.split() or name in BUILT_IN:
        raise ValueError(f"'{name}' has another meaning, and cannot name a parameter. Rename it")
    if change.get("fixed") is None and not {"link", "location"} <= change.keys():
        raise ValueError(
            f"the parameter '{name}' needs a `link` and a `location`, as in "
            '{link: probit, location: "normal(0, 1)"}; or a `fixed` value'
        )
    priors: Any = {"link": "identity", "location": "normal(0, 1)", "scale": "half_normal(1)"}
    return Parameter(name=name, symbol=name, meaning="", range="real", **priors)


def resolve_parameters(defaults: dict[str, Parameter], changes: Changes) -> list[Parameter]:
    found = [p.model_copy(update=changes.get(name)) for name, p in defaults.items()]
    for parameter in found:
        _check_parameter(parameter, absent_at_zero=defaults[parameter.name].fixed == 0)
    return found


def _check_parameter(parameter: Parameter, absent_at_zero: bool) -> None:
    name, fixed, links = parameter.name, parameter.fixed, LINKS_WITHIN[parameter.range]
    if fixed is None:
        if parameter.link not in links:
            raise ValueError(f"`{name}` needs one of the links {', '.join(links)}")
    elif parameter.by:
        raise ValueError(f"`{name}` is fixed, so `by` can have no effect. Add `fixed: null`")
    elif isinstance(fixed, str):
        if name not in OF_THE_REWARDS:
            raise ValueError(f"`fixed: {IDEAL}` is only for {', '.join(OF_THE_REWARDS)}")
    elif parameter.range == "share" and not 0 <= fixed <= 1:
        raise ValueError(f"`{name}` must lie between 0 and 1")
    elif parameter.range == "positive" and fixed <= 0 and not (absent_at_zero and fixed == 0):
        raise ValueError(f"`{name}` must be above 0")
