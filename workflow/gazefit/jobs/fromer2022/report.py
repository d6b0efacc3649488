"""Job: turn a study's fits into its tables, figures and report."""

from functools import reduce

import pandas as pd

from gazefit.files import read_pickle
from gazefit.inference.store import open_tree
from gazefit.jobs.fromer2022.joining import joined_report
from gazefit.jobs.fromer2022.match_moments import load_fit
from gazefit.jobs.paths import trials_file
from gazefit.jobs.tables import gathered, publish
from gazefit.layout import Layout
from gazefit.output.claims import claims_table
from gazefit.output.report import write_report
from gazefit.output.style import save_figures
from gazefit.papers.fromer2022.claims import coefficient_claims
from gazefit.papers.fromer2022.comparison import Comparison
from gazefit.papers.fromer2022.config import ValueChoiceStudy
from gazefit.papers.fromer2022.curves import binned_means
from gazefit.papers.fromer2022.data_config import Replica
from gazefit.papers.fromer2022.figures import Figures
from gazefit.papers.fromer2022.illustration import illustration
from gazefit.papers.fromer2022.report import report
from gazefit.papers.fromer2022.simulation_setup import SimulationSetup
from gazefit.papers.fromer2022.variants import Variant
from gazefit.regression.results import coefficient_table, diagnostics_table
from gazefit.report.contents import Contents
from gazefit.report.figures.plates import plates
from gazefit.report.findings.results import Results
from gazefit.wording import listing


def write_all(layout: Layout, spec: dict, threads: int) -> None:
    """Job: `spec` holds the `study`, and the `parts` of its hierarchical models' tables."""
    study, trials = ValueChoiceStudy(**spec["study"]), read_pickle(trials_file(layout))
    simulated, name = study.data.is_simulated, layout.folder.name
    reports, paper = [], dict[str, pd.DataFrame]()
    if study.follows_paper:
        setup = SimulationSetup(trials, study.setup(study.formulas), threads)
        fits = {model: load_fit(layout, model) for model in study.variants}
        comparison = Comparison(setup, study.variants, fits)
        paper, skipped = _tables(study, comparison, layout)
        drawn = save_figures(Figures(paper).plates(), layout, simulated=simulated)
        skipped += study.not_fitted
        reports.append(report(study.title or name, study, comparison, paper, drawn, skipped))
    tables = gathered(study.modelled, trials, layout, spec["parts"]) if study.modelled else {}
    publish(tables, layout, simulated, paper)
    if study.modelled:
        results = Results(study.modelled, tables)
        drawn = save_figures(plates(results), layout, simulated=simulated)
        reports.insert(0, Contents(results, trials, set(drawn)).report(name))
    write_report(reduce(joined_report, reports), layout)


def _tables(
    study: ValueChoiceStudy, comparison: Comparison, layout: Layout
) -> tuple[dict[str, pd.DataFrame], list[str]]:
    """The tables by name, and sentences on what they lack."""
    trees = [open_tree(layout.fit(name)) for name in study.formulas]
    regressions, parameters = coefficient_table(trees), comparison.parameters()
    generating = None
    if isinstance(replica := study.data.simulate, Replica):
        generating = comparison.measure("generating", Variant(), replica.parameters)
        parameters["generating"] = parameters["parameter"].map(replica.parameters)
    claims, absent = coefficient_claims(study.published_coefficients, regressions, generating)

    skipped = []
    if not study.formulas:
        skipped.append("Regressions, and the figures of their effects: the study lists none.")
    elif absent:
        terms = listing(absent, 20, quote=True)
        skipped.append(f"Published coefficients that no regression here estimates: {terms}.")
    tables = {
        "regressions": regressions,
        "diagnostics": diagnostics_table(trees),
        "claims": claims_table(claims, simulated=replica is not None),
        "simulations": comparison.simulations(),
        "parameters": parameters,
        "statistics": comparison.statistics(),
        "curves": comparison.curves(),
        "binned": binned_means(comparison.setup.frame),
        "illustration": illustration(),
    }
    return tables, skipped
