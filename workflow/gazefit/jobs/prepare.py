"""Job: read the trials."""

import logging

from gazefit.data.config import TrialSettings
from gazefit.data.describe import describe
from gazefit.data.read import read_trials
from gazefit.data.trials import Trials
from gazefit.files import write_pickle
from gazefit.jobs.paths import trials_file
from gazefit.layout import Layout

log = logging.getLogger(__name__)


def prepare(layout: Layout, spec: dict, threads: int) -> None:
    keep(read_trials(TrialSettings(**spec["trials"])), layout)


def keep(trials: Trials, layout: Layout) -> None:
    log.info("Read these trials.\n%s", describe(trials))
    write_pickle(trials, trials_file(layout))
