"""The names that figures and sentences give to what the checks measure."""

from collections.abc import Iterable, Mapping

import pandas as pd

Tables = Mapping[str, pd.DataFrame]

# In a sentence, on the x axis, and on the y axis.
STATISTICS = {
    "reward": ("the learning curve", "Trial", "Mean reward"),
    "switching": ("switching", "Trial", "Share of switches"),
    "gaze_on_choice": ("gaze on the chosen option", "Trial", "Gaze on chosen option"),
    "gaze_on_best": ("gaze on the most valued option", "Trial", "Gaze on most valued"),
    "options_fixated": ("the number of options looked at", "Trial", "Options looked at"),
    "gaze_distribution": ("the distribution of shares", "Share of gaze", "Proportion"),
    "feedback_gaze": ("its course over the game", "Trial", "Gaze on outcome (s)"),
    "feedback_gaze_distribution": ("its distribution", "Gaze on outcome (s)", "Proportion"),
    "response_time": ("response times over the game", "Trial", "Response time (s)"),
    "best_times": (
        "the times of choosing the best option",
        "Lead of the best option",
        "Time, best chosen (s)",
    ),
    "worse_times": (
        "the times of choosing a worse option",
        "Lead of the best option",
        "Time, worse chosen (s)",
    ),
    "time_by_value": ("time by overall value", "Mean rating", "Mean time (s)"),
    "choice_by_value": ("choice by value", "Item's lead in rating", "Item chosen"),
    "choice_by_dwell": ("choice by dwell advantage", "Item's lead in dwell (s)", "Item chosen"),
    "choice_by_gaze": ("choice by gaze advantage", "Item's lead in share of gaze", "Item chosen"),
    "choice_by_last_look": (
        "choice by last look",
        "Last-seen item's lead in rating",
        "Last-seen item chosen",
    ),
}
FIGURES = "checks-"


def quantity(parameter: str, level: str, term: str = "") -> str:
    """As in "the scale of laziness"."""
    return {
        "scale": f"the scale of {parameter}",
        "effect": f"the effect on {parameter} ({term})",
        "unit": f"a unit's {parameter}",
        "data": "the log likelihood",
    }.get(level, parameter)


def present(tables: Tables, name: str) -> bool:
    return name in tables and not tables[name].empty


def unreliable_participants(tables: Tables, models: Iterable[str]) -> set[str]:
    """Those with a high Pareto k under any of these models."""
    rows = tables["loo_pointwise"]
    return set(rows["participant"][rows["model"].isin(models) & ~rows["reliable"]])
