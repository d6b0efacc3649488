"""The textbook Stan programs: their files, their data and their coordinates."""

from pathlib import Path

import numpy as np

from benchmarks.cases import REFERENCE
from gazefit.model.bound import as_scored

TEXTBOOK = Path(__file__).with_name("textbook")
PROGRAMS = {
    "KFL-UCB": REFERENCE / "textbook_kfl_ucb.stan",
    "KF-UCB-drift": TEXTBOOK / "kf_ucb_drift.stan",
    "KFL-aUCB": TEXTBOOK / "kfl_aucb.stan",
    "RF-Val-Unc": TEXTBOOK / "rf_val_unc.stan",
    "AF-uPE": TEXTBOOK / "af_upe.stan",
    "Delta-SM": TEXTBOOK / "delta_sm.stan",
    "Delta-Counterfactual": TEXTBOOK / "delta_counterfactual.stan",
    "Delta-DDM": TEXTBOOK / "delta_ddm.stan",
}


def textbook_data(case):
    """Game × trial arrays, with rewards standardised as the priors assume."""
    trials, beliefs, scale = case.trials, case.beliefs, case.trials.reward_scale
    games = len(trials.game_start)
    data = {"G": games, "T": len(trials) // games, "K": len(trials.options)}
    if case.model.program is None:
        data["noise"] = trials.reward_variance[trials.game_start] / scale**2
        data |= {"P": trials.person.max() + 1, "player": trials.person[trials.game_start] + 1}
        columns = {
            "choice": trials.choice + 1,
            "reward": (trials.rewards[trials.chosen] - trials.initial_value) / scale,
        }
        if case.model.is_timed:
            del data["noise"]
            timed = as_scored(trials, case.settings, case.model)
            columns["scored"] = timed.scored.astype(int)
            columns["seconds"] = np.nan_to_num(timed.response_time)
            columns["guess"] = 0.5 / np.diff(timed.guess_range)[:, 0]
    elif case.model.family == "relative_fixation":
        data["smallest"] = case.settings.smallest_gaze_share
        columns = {
            "value": (beliefs.value - trials.initial_value) / scale,
            "log_variance": beliefs.log_variance,
        }
    else:
        data["bound"] = case.settings.feedback_gaze_bound
        columns = {
            "duration": trials.feedback_gaze,
            "unsigned_error": abs(trials.rewards - beliefs.value)[trials.chosen] / scale,
        }
    if trials.gaze is not None:
        columns["gaze"] = trials.gaze
    return data | {name: c.reshape(games, -1, *c.shape[1:]) for name, c in columns.items()}


def textbook_points(location, scale, z):
    """Unconstrained points, from ... × parameter twice and ... × unit × parameter."""
    by_column = z.swapaxes(-1, -2).reshape(*z.shape[:-2], -1)
    return np.concatenate([location, np.log(scale), by_column], axis=-1)
