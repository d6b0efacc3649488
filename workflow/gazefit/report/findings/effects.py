"""Each effect beside the evidence for it."""

import pandas as pd

from gazefit.report.findings.results import Results

ESTIMATE = ["mean", "sd", "hdi_low", "hdi_high", "p_positive"]


def effect_table(results: Results) -> pd.DataFrame:
    """A column of several levels has a row for each pair of them, and one Bayes factor."""
    parts = []
    for name, model in results.with_effects.items():
        rows = results.rows("parameters", model=name, level="effect")
        terms = results.rows("effect_terms", model=name)
        rows = rows.merge(terms[["parameter", "term", "by"]], on=["parameter", "term"])
        for (parameter, by), own in rows.groupby(["parameter", "by"], sort=False):
            twin = model.twins()[str(parameter).partition("[")[0], str(by)]
            margin = results.rankings[model.family].margin(name, twin.name)
            weighed = (
                {"log_bayes_factor": margin.log_factor, "mcse": margin.error} if margin else {}
            )
            parts.append(own.assign(**weighed))
    columns = [
        "model",
        "parameter",
        "by",
        "term",
        *ESTIMATE,
        "log_bayes_factor",
        "mcse",
        "converged",
    ]
    return pd.concat(parts or [pd.DataFrame()], ignore_index=True).reindex(columns=columns)
