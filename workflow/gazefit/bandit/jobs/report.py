"""Job: write the report."""

from gazefit.bandit.findings.results import Results
from gazefit.bandit.paths import figures_file, tables_file, trials_file
from gazefit.bandit.report.contents import Contents
from gazefit.bandit.study import BanditStudy
from gazefit.files import read_json, read_pickle
from gazefit.layout import Layout
from gazefit.output.report import write_report


def report(layout: Layout, spec: dict, threads: int) -> None:
    results = Results(BanditStudy(**spec["study"]), read_pickle(tables_file(layout)))
    figures = set(read_json(figures_file(layout)))
    contents = Contents(results, read_pickle(trials_file(layout)), figures)
    write_report(contents.report(spec["name"]), layout)
