"""Job: the tables, figures and report of one check alone."""

from gazefit.files import read_pickle
from gazefit.jobs.checks.paths import check_file, own_layout
from gazefit.jobs.paths import trials_file
from gazefit.layout import Layout
from gazefit.output.content import Report
from gazefit.output.report import write_report
from gazefit.output.style import save_figures
from gazefit.output.tables import write_results
from gazefit.report.checks.presentation import plates, sections, verdicts


def report(layout: Layout, spec: dict, threads: int) -> None:
    check, trials = spec["check"], read_pickle(trials_file(layout))
    tables, own = read_pickle(check_file(layout, check)), own_layout(layout, check)
    simulated = trials.simulated or "simulated" in tables[check]
    for name, table in tables.items():
        write_results(table, own, name, simulated=simulated)
    save_figures(plates(tables), own, simulated=simulated)
    content = Report(
        title=spec["title"],
        simulated=simulated,
        conclusions=verdicts(tables),
        sections=sections(tables),
        provenance={"Checksum (SHA-256)": trials.checksum, "Seed": spec["seed"]},
    )
    write_report(content, own)
