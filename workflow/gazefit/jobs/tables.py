"""Job: gather every model's rows into the study's tables."""

from collections import defaultdict
from pathlib import Path

import pandas as pd

from gazefit.data.carried import with_carried_columns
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
    parts = defaultdict(list)
    for path in spec["parts"]:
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
    tables |= descriptive_tables(trials, study)
    if len(effects := effect_table(Results(study, tables))):
        tables["effects"] = effects
    if published := list(claims(Results(study, tables))):
        tables["claims"] = claims_table(published, simulated=study.design is not None)

    for name, table in tables.items():
        if name not in UNPUBLISHED:
            write_results(table, layout, name, simulated=trials.simulated)
    tables.pop("beliefs", None)
    write_pickle(tables, tables_file(layout))
