"""What quantities are called in figures and reports, with their units."""

from gazefit.model.catalogue import Model
from gazefit.model.rules import GAZE_PRODUCT

NOT_CONVERGED = "not converged"
OBSERVATIONS = {
    "choice": "the choices",
    "choice_and_time": "the choices and their times",
    "choice_and_viewing": "the choices and viewing times",
    "relative_fixation": "the shares of gaze",
    "absolute_fixation": "gaze on the outcome",
}
MEASURES = {
    "chosen_rank": "Chosen rank (1 is best)",
    "reward": "Reward (reward units)",
    "switching": "Switches (share of choices)",
    "gaze_seconds": "Gaze before the choice (s)",
    "fixation_count": "Fixations (per trial)",
    "options_fixated": "Options fixated (per trial)",
    "feedback_gaze": "Gaze on the outcome (s)",
    "feedback_gaze_sd": "SD of gaze on the outcome (s)",
}
_BY_SCALING = {
    "none": "",
    "value": "reward units",
    "reward": "reward units",
    "variance": "reward units²",
    "per reward": "per reward unit",
    "per variance": "per reward unit²",
}
_BY_NAME = {
    **dict.fromkeys(("perseveration", "win_stay", "lose_shift", "option_bias"), "log odds"),
    **dict.fromkeys(("gaze_weight", GAZE_PRODUCT), "log odds per share"),
    **dict.fromkeys(("duration_location", "duration_scale"), "s"),
    "non_decision_time": "s",
    "laziness_slope": "per s",
    "uncertainty_slope": "per log variance",
}


def symbol_and_units(model: Model, name: str) -> tuple[str, str]:
    """Of a group or unit value. The units are empty for a pure number."""
    name = name.partition("[")[0]
    if name == GAZE_PRODUCT:
        return "τ(1 − ε)", _BY_NAME[name]
    parameter = next(p for p in model.parameters if p.name == name)
    units = _BY_NAME.get(name, _BY_SCALING[parameter.units])
    if model.family == "absolute_fixation" and name.endswith("_slope"):
        units = f"s {units}"
    return parameter.symbol, units
