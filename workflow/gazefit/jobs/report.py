"""Job: write the report."""

from gazefit.files import read_json, read_pickle
from gazefit.jobs.paths import figures_file, tables_file, trials_file
from gazefit.layout import Layout
from gazefit.output.report import write_report
from gazefit.report.contents import Contents
from gazefit.report.findings.results import Results
from gazefit.study.bandit import BanditStudy


def report(layout: Layout, spec: dict, threads: int) -> None:
    results = Results(BanditStudy(**spec["study"]), read_pickle(tables_file(layout)))
    figures = set(read_json(figures_file(layout)))
    contents = Contents(results, read_pickle(trials_file(layout)), figures)
    write_report(contents.report(spec["name"]), layout)
