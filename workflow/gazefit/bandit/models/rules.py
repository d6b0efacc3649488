"""The registry of learning rules, choice terms and predictors, with the parameters each needs."""

from dataclasses import dataclass

from gazefit.bundle import STAN

RULE_FILES = [STAN / "choice/learn.stan", STAN / "functions/choice.stanfunctions"]
DRIFT = ("innovation_variance", "decay", "decay_centre")


@dataclass(frozen=True)
class LearningRule:
    number: int
    """Its branch in stan/choice/learning_rules.stan."""
    rates: tuple[str, ...]
    """The columns of `rate` there."""
    others: tuple[str, ...]
    """Parameters that act outside it."""
    keeps_surprise: bool = False


KALMAN_OTHERS = ("laziness_slope", "initial_variance", *DRIFT)
LEARNING_RULES = {
    "kalman": LearningRule(1, ("laziness",), KALMAN_OTHERS),
    "kalman_surprise": LearningRule(2, ("laziness", "surprise_rate"), KALMAN_OTHERS, True),
    "k2": LearningRule(3, ("meta_rate",), ("initial_variance",)),
    "delta": LearningRule(4, ("learning_rate",), ("decay", "decay_centre")),
    "decay": LearningRule(5, (), ("decay", "decay_centre")),
}

CHOICE_TERMS = {
    "value": ("inverse_temperature",),
    "uncertainty": ("uncertainty_bonus",),
    "perseveration": ("perseveration",),
    "win_stay": ("win_stay",),
    "lose_shift": ("lose_shift",),
    "option_bias": ("option_bias",),
    "gaze": ("gaze_weight", "gaze_floor"),
}
GAZE_PRODUCT = "effective_gaze_weight"  # τ(1 - ε), which is reported beside those two

PREDICTORS = {
    "relative_fixation": ("value", "uncertainty"),
    "absolute_fixation": ("value", "uncertainty", "prediction_error", "unsigned_error"),
}
FAMILY_PARAMETERS = {
    "relative_fixation": ("gaze_precision",),
    "absolute_fixation": ("duration_location", "duration_scale", "duration_shape"),
}
