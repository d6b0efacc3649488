"""The lines of Figures 2 to 5: predictions of the pooled regressions, other predictors at 0."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from gazefit.data.trials import TOP_RATING
from gazefit.papers.fromer2022.intervals import confidence_interval, standard_error
from gazefit.papers.fromer2022.simulation_setup import SimulationSetup
from gazefit.papers.fromer2022.statistics import Pooled, statistic_name, term_columns

COLUMNS = ["source", "effect", "level", "x", "mean", "hdi_low", "hdi_high"]
_IN_RATING_POINTS = ("relative_value", "value_difference", "overall_value")
_FEWEST_IN_BIN = 20


@dataclass(frozen=True)
class Effect:
    response: str
    x: str
    moderator: str | None = None
    levels: tuple[float, ...] = (0,)

    @property
    def unit(self) -> int:
        return TOP_RATING if self.x in _IN_RATING_POINTS else 1

    def is_in(self, model: Pooled) -> bool:
        wanted = {self.x, self.moderator} - {None}
        has_term = any(set(term.split(":")) == wanted for term in model.terms)
        return model.response == self.response and has_term

    def natural(self, linear: np.ndarray) -> np.ndarray:
        """A probability, or seconds."""
        return expit(linear) if self.response == "choice" else np.exp(linear) / 1000


EFFECTS = {
    "choice_by_value": Effect("choice", "relative_value"),
    "rt_by_difference": Effect("log_rt", "value_difference"),
    "rt_by_overall_value": Effect("log_rt", "overall_value"),
    "duration_by_value": Effect("choice", "overall_value", "relative_duration", (-0.2, 0, 0.2)),
    "duration": Effect("choice", "relative_duration"),
    "consistency_by_confidence": Effect("choice", "relative_value", "set_confidence", (-1, 0, 1)),
    "rt_by_confidence": Effect("log_rt", "set_confidence"),
    "confidence_by_value": Effect("choice", "overall_value", "relative_confidence", (-2, 0, 2)),
    "consistency_by_bias": Effect("choice", "relative_value", "confidence_bias", (-0.5, 0, 0.5)),
    "rt_by_bias": Effect("log_rt", "confidence_bias"),
}


def curves(
    source: str,
    setup: SimulationSetup,
    estimates: pd.Series,
    resampled: pd.DataFrame | None = None,
) -> Iterator[pd.DataFrame]:
    """Each effect from the first regression that has it, over the range of people's trials."""
    regressions, participants = setup.statistics.regressions, setup.participants
    for label, effect in EFFECTS.items():
        name = next((name for name, model in regressions.items() if effect.is_in(model)), None)
        if name is None:
            continue
        terms = regressions[name].terms
        keys = [statistic_name(name, term) for term in terms]
        low, high = setup.frame[effect.x].quantile([0.01, 0.99])
        grid = np.linspace(low, high, 25)
        for level in effect.levels:
            values = defaultdict(lambda: np.zeros(1), {effect.x: grid})
            if effect.moderator:
                values[effect.moderator] = np.full(1, level)
            columns = np.array(np.broadcast_arrays(*term_columns(terms, values)))
            linear = estimates[keys].to_numpy() @ columns
            band = np.full((2, len(grid)), np.nan)
            if resampled is not None:
                error = standard_error(resampled[keys].to_numpy() @ columns, participants)
                band = effect.natural(confidence_interval(linear, error, participants))
            cells = (source, label, float(level), grid * effect.unit, effect.natural(linear), *band)
            yield pd.DataFrame(dict(zip(COLUMNS, cells, strict=True)))


def binned_means(frame: pd.DataFrame) -> pd.DataFrame:
    """People's observed choices and geometric mean response times, for Figure 2B."""
    parts = []
    for label in ("choice_by_value", "rt_by_difference", "rt_by_overall_value"):
        effect = EFFECTS[label]
        bins = frame.groupby(pd.cut(frame[effect.x], 9), observed=True)
        mean = bins[effect.response].mean()
        part = {
            "effect": label,
            "x": bins[effect.x].mean() * effect.unit,
            "mean": mean if effect.response == "choice" else effect.natural(mean),
            "trials": bins.size(),
        }
        parts.append(pd.DataFrame(part))
    table = pd.concat(parts, ignore_index=True)
    return table[table["trials"] >= _FEWEST_IN_BIN]
