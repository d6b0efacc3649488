"""Job: one model's prediction of each participant's later trials."""

from gazefit.bandit.checks.later_trials import score_later_trials
from gazefit.bandit.checks.paths import later_file
from gazefit.bandit.models.catalogue import Model
from gazefit.bandit.models.settings import ModelSettings
from gazefit.bandit.paths import trials_file
from gazefit.files import read_pickle, write_pickle
from gazefit.layout import Layout


def predict(layout: Layout, spec: dict, threads: int) -> None:
    model, settings = Model(**spec["model"]), ModelSettings(**spec["settings"])
    trials = read_pickle(trials_file(layout))
    scores = score_later_trials(model, trials, settings, spec["share"], threads)
    write_pickle(scores, later_file(layout, model.name))
