"""Job: gather every model's rows into the study's tables."""

from collections import defaultdict
from pathlib import Path

import pandas as pd

from gazefit.data.carried import with_carried_columns
from gazefit.data.trials import Trials
from gazefit.files import read_pickle, write_pickle
from gazefit.inference.comparison import evidence_table
from gazefit.inference.store import open_tree
from gazefit.jobs.paths import tables_file, trials_file
from gazefit.layout import Layout
from gazefit.output.claims import claims_table
from gazefit.output.tables import write_results
from gazefit.report.findings.claims import claims
from gazefit.report.findings.descriptives import descriptive_tables
from gazefit.report.findings.effects import effect_table
from gazefit.report.findings.results import Results
from gazefit.report.findings.truth import with_generating_values
from gazefit.study.bandit import BanditStudy
from gazefit.study.modelled import ModelledStudy

# Read by the figures and the report alone.
UNPUBLISHED = (
    "posterior_curves",
    "effect_terms",
    "skipped",
    "reward_densities",
    "gaze_densities",
    "regression_trials",
    "fits",
)


def gather(layout: Layout, spec: dict, threads: int) -> None:
    """`spec` holds the `study`, and `parts`: files in its folder, each a dict of tables."""
    study, trials = BanditStudy(**spec["study"]), read_pickle(trials_file(layout))
    publish(gathered(study, trials, layout, spec["parts"]), layout, trials.simulated)


def gathered(
    study: ModelledStudy, trials: Trials, layout: Layout, files: list[str]
) -> dict[str, pd.DataFrame]:
    parts = defaultdict(list)
    for path in files:
        for name, rows in read_pickle(layout.folder / Path(path)).items():
            if len(rows):
                parts[name].append(rows)
    fits: dict[str, dict] = {name: open_tree(layout.fit(name)).attrs for name in study.fitted}
    parts["evidence"] = [
        evidence_table(comparison, [fits[name] for name in members])
        for comparison, members in study.ranked.items()
    ]
    parts["fits"].insert(0, pd.DataFrame(fits.values()))
    tables = {name: pd.concat(parts.pop(name), ignore_index=True) for name in list(parts)}
    tables["parameters"] = with_generating_values(tables["parameters"], study)
    if "beliefs" in tables:
        tables["beliefs"] = with_carried_columns(tables["beliefs"], trials, study.belief_columns)
    if isinstance(study, BanditStudy):
        tables |= descriptive_tables(trials, study)
    if len(effects := effect_table(Results(study, tables))):
        tables["effects"] = effects
    if published := list(claims(Results(study, tables))):
        tables["claims"] = claims_table(published, simulated=study.design is not None)
    return tables


def publish(
    tables: dict[str, pd.DataFrame],
    layout: Layout,
    simulated: bool,
    others: dict[str, pd.DataFrame] | None = None,
) -> None:
    """`others` join the tables of their names in the CSV files only."""
    others = others or {}
    for name in tables | others:
        if name not in UNPUBLISHED:
            both = [part[name] for part in (tables, others) if name in part]
            rows = [part for part in both if len(part)] or both[:1]
            whole = pd.concat(rows, ignore_index=True) if len(rows) > 1 else rows[0]
            write_results(whole, layout, name, simulated=simulated)
    write_pickle({name: t for name, t in tables.items() if name != "beliefs"}, tables_file(layout))
