"""Job: read the trials, or simulate them."""

import logging

from gazefit.files import write_pickle
from gazefit.jobs.paths import trials_file
from gazefit.layout import Layout
from gazefit.papers.fromer2022.study_trials import study_trials
from gazefit.wording import counted

log = logging.getLogger(__name__)


def prepare(layout: Layout, spec: dict, threads: int) -> None:
    trials = study_trials(spec)
    log.info("Read %s.", counted(len(trials), "choice"))
    write_pickle(trials, trials_file(layout))
