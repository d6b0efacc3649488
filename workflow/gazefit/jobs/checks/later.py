"""Job: one model's prediction of each participant's later trials."""

from gazefit.checks.later_trials import score_later_trials
from gazefit.files import read_pickle, write_pickle
from gazefit.jobs.checks.paths import later_file
from gazefit.jobs.paths import trials_file
from gazefit.layout import Layout
from gazefit.model.catalogue import Model
from gazefit.model.settings import ModelSettings


def predict(layout: Layout, spec: dict, threads: int) -> None:
    model, settings = Model(**spec["model"]), ModelSettings(**spec["settings"])
    trials = read_pickle(trials_file(layout))
    scores = score_later_trials(model, trials, settings, spec["share"], threads)
    write_pickle(scores, later_file(layout, model.name))
