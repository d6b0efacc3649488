"""The time of the aDDM's gradient on `krajbich2010`, beside HSSM's on the same trials.

HSSM needs an older NumPy, so its part runs under the Python that $HSSM_PYTHON names.
"""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

from gazefit.inference.coordinates import plain_points
from gazefit.inference.hierarchical_fit import BY_UNIT
from gazefit.model.bound import bind
from gazefit.model.catalogue import resolve_model
from gazefit.model.entries import ModelEntry
from gazefit.model.settings import ModelSettings
from gazefit.papers.fromer2022.study_trials import study_trials
from gazefit.tasks import load_study

EXACT = -7105.496
PUBLISHED = {"drift_rate": np.log(0.2), "gaze_discount": 0.3, "noise": np.log(0.4) / 2}
GRADIENTS = 50


def ours(trials):
    """With each participant's own parameters, all at the published values."""
    entry = ModelEntry(extends="aDDM", parameters={"lapse": {"fixed": 0}})
    model = resolve_model("aDDM", {"aDDM": entry}, watching="fixations")
    stan = bind(model, trials, ModelSettings()).stan
    hierarchy, density = stan.hierarchy, stan.plain_density()
    group, z = np.ones((1, len(hierarchy.priors))), np.zeros((1, *hierarchy.z_shape))
    group[0, hierarchy.locations] = [PUBLISHED[parameter.name] for parameter in hierarchy.free]
    point, started = plain_points(group, z)[0], time.process_time()
    for _ in range(GRADIENTS):
        density.gradient(point)
    seconds = (time.process_time() - started) / GRADIENTS
    return seconds, next(stan.generate("unit_log_lik", BY_UNIT, group, z)).sum()


def theirs(trials):
    looks = trials.looks
    onsets = np.zeros((len(trials), looks.position.max() + 1))
    onsets[looks.trial, looks.position] = looks.opens
    with tempfile.TemporaryDirectory() as folder:
        np.savez(
            path := Path(folder) / "trials.npz",
            seconds=looks.total,
            choice=1 - 2 * trials.choice,
            ratings=trials.ratings.T,
            first=looks.item[looks.position == 0],
            onsets=onsets,
            count=np.bincount(looks.trial),
        )
        command = [os.environ["HSSM_PYTHON"], Path(__file__).with_name("hssm_addm.py"), path]
        return json.loads(subprocess.check_output(command, text=True).splitlines()[-1])


def compare_gradients():
    trials = study_trials(load_study("krajbich2010").config.trial_settings())
    rows = {"gazefit": ours(trials)} | theirs(trials)
    print("| Program | CPU milliseconds | Error of the log likelihood | × gazefit's time |")
    print("| --- | --- | --- | --- |")
    for name, (seconds, log_likelihood) in rows.items():
        ratio = seconds / rows["gazefit"][0]
        print(f"| {name} | {1000 * seconds:.0f} | {log_likelihood - EXACT:.2f} | {ratio:.0f} |")
