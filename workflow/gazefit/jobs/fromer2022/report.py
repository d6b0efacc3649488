"""Job: turn a study's fits into its tables, figures and report."""

import pandas as pd

from gazefit.files import read_pickle
from gazefit.inference.store import open_tree
from gazefit.jobs.fromer2022.match_moments import load_fit
from gazefit.jobs.paths import trials_file
from gazefit.layout import Layout
from gazefit.output.claims import claims_table
from gazefit.output.report import write_report
from gazefit.output.style import save_figures
from gazefit.output.tables import write_results
from gazefit.papers.fromer2022.claims import coefficient_claims
from gazefit.papers.fromer2022.comparison import Comparison
from gazefit.papers.fromer2022.config import ValueChoiceStudy
from gazefit.papers.fromer2022.curves import binned_means
from gazefit.papers.fromer2022.figures import Figures
from gazefit.papers.fromer2022.illustration import illustration
from gazefit.papers.fromer2022.report import report
from gazefit.papers.fromer2022.simulation_setup import SimulationSetup
from gazefit.papers.fromer2022.variants import Variant
from gazefit.regression.results import coefficient_table, diagnostics_table
from gazefit.wording import listing

_DIAGNOSTICS = [
    *("model", "max_r_hat", "min_ess_bulk", "min_ess_tail"),
    *("divergences", "seconds", "converged", "attempts"),
]


def write_all(layout: Layout, spec: dict, threads: int) -> None:
    """Job: `spec` is the whole study."""
    study, trials = ValueChoiceStudy(**spec), read_pickle(trials_file(layout))
    setup = SimulationSetup(trials, study.setup(study.formulas), threads)
    fits = {name: load_fit(layout, name) for name in study.variants}
    comparison = Comparison(setup, study.variants, fits)
    tables, skipped = _tables(study, comparison, layout)
    simulated = study.data.is_simulated
    for name, table in tables.items():
        write_results(table, layout, name, simulated=simulated)
    figures = save_figures(Figures(tables).plates(), layout, simulated=simulated)

    title = study.title or layout.folder.name
    write_report(report(title, study, comparison, tables, figures, skipped), layout)


def _tables(
    study: ValueChoiceStudy, comparison: Comparison, layout: Layout
) -> tuple[dict[str, pd.DataFrame], list[str]]:
    """The tables by name, and sentences on what they lack."""
    trees = [open_tree(layout.fit(name)) for name in study.formulas]
    regressions, parameters = coefficient_table(trees), comparison.parameters()
    generating = None
    if replica := study.data.simulate:
        generating = comparison.measure("generating", Variant(), replica.parameters)
        parameters["generating"] = parameters["parameter"].map(replica.parameters)
    claims, absent = coefficient_claims(study.published, regressions, generating)

    skipped = []
    if not study.formulas:
        skipped.append("Regressions, and the figures of their effects: the study lists none.")
    elif absent:
        terms = listing(absent, 20, quote=True)
        skipped.append(f"Published coefficients that no regression here estimates: {terms}.")
    tables = {
        "regressions": regressions,
        "diagnostics": diagnostics_table(trees).reindex(columns=_DIAGNOSTICS),
        "claims": claims_table(claims, simulated=replica is not None),
        "simulations": comparison.simulations(),
        "parameters": parameters,
        "statistics": comparison.statistics(),
        "curves": comparison.curves(),
        "binned": binned_means(comparison.setup.frame),
        "illustration": illustration(),
    }
    return tables, skipped
