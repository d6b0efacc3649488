"""Job: read or simulate the trials."""

import logging

from gazefit.bandit.data.describe import describe
from gazefit.bandit.paths import trials_file
from gazefit.bandit.preparing import prepare_trials
from gazefit.files import write_pickle
from gazefit.layout import Layout

log = logging.getLogger(__name__)


def prepare(layout: Layout, spec: dict, threads: int) -> None:
    trials = prepare_trials(spec, layout.folder.absolute() / "data")
    log.info("Read these trials.\n%s", describe(trials))
    write_pickle(trials, trials_file(layout))
