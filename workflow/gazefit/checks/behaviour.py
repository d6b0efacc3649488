"""The curves on which simulated and recorded behaviour are compared."""

import numpy as np
import pandas as pd

from gazefit.checks.timed_behaviour import timed_curves
from gazefit.data.blocks import block_of, trial_measures
from gazefit.data.trials import Trials
from gazefit.model.bound import Bound

POINTS = 10  # of a curve over the game
SHARE_EDGES = np.linspace(0, 1, 11)
DURATION_BINS = 12


def curves(bound: Bound, trials: Trials) -> dict[str, pd.Series]:
    """Those that `bound`'s family predicts, by name, in `trials` on its design."""
    family, timed = bound.model.family, {}
    if bound.model.is_timed:
        timed = timed_curves(bound.trials, trials, family == "choice_and_viewing")
    if trials.ratings is not None:
        return timed or {
            name: curve
            for name, curve in timed_curves(bound.trials, trials, False).items()
            if name.startswith("choice")
        }
    measures = trial_measures(trials)
    scored = np.isin(np.arange(len(trials)), bound.scored)
    if family == "absolute_fixation":
        seconds = measures["feedback_gaze"].where(scored)
        edges = np.linspace(0, bound.settings.feedback_gaze_bound, DURATION_BINS + 1)
        return {
            "feedback_gaze": _over_game(trials, seconds.to_numpy()),
            "feedback_gaze_distribution": _distribution(seconds.dropna().to_numpy(), edges),
        }
    if family == "relative_fixation":
        # Not gaze on the chosen option: gaze may cause the choice, which is not simulated anew.
        assert bound.beliefs is not None
        gaze, value = trials.gaze_on_offer, np.where(trials.available, bound.beliefs.value, -np.inf)
        on_best = gaze.mean(1, where=np.isclose(value, value.max(1, keepdims=True)))
        seen = (gaze >= (bound.settings.smallest_gaze_share or 0)).sum(1)
        shares = gaze[trials.available & scored[:, None]]
        return {
            "gaze_on_best": _over_game(trials, np.where(scored, on_best, np.nan)),
            "options_fixated": _over_game(trials, np.where(scored, seen, np.nan)),
            "gaze_distribution": _distribution(shares, SHARE_EDGES),
        }
    found = {
        name: _over_game(trials, measures[name].where(scored).to_numpy())
        for name in ("reward", "switching")
    }
    if trials.gaze is not None:
        both = trials.gaze.any(1) & trials.responded
        on_choice = np.where(both, (trials.gaze * trials.chosen).sum(1), np.nan)
        found["gaze_on_choice"] = _over_game(trials, on_choice)
    if timed and trials.response_time is not None:
        found["response_time"] = _over_game(trials, np.where(scored, trials.response_time, np.nan))
    return found | timed


def _over_game(trials: Trials, values: np.ndarray) -> pd.Series:
    """Means over equal parts of each game, indexed by their mean trial number."""
    part = block_of(trials, POINTS)
    table = pd.DataFrame({"trial": trials.step + 1, "value": values}).groupby(part).mean()
    return table.set_index("trial")["value"]


def _distribution(values: np.ndarray, edges: np.ndarray) -> pd.Series:
    return pd.Series(np.histogram(values, edges)[0] / len(values), (edges[1:] + edges[:-1]) / 2)
