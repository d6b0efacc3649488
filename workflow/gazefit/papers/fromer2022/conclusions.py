"""The sentences that open a value-choice report. None rests on a fit that has not converged."""

from collections.abc import Iterator, Mapping

import pandas as pd

from gazefit.output.cells import number
from gazefit.papers.fromer2022.claims import rows_of_term
from gazefit.papers.fromer2022.config import PEOPLE, ValueChoiceStudy
from gazefit.papers.fromer2022.statistics import statistic_name
from gazefit.wording import listing

Tables = Mapping[str, pd.DataFrame]
KEY_EFFECTS = {
    "relative_duration:overall_value": ("duration × overall value", "Longer presentation"),
    "relative_confidence:overall_value": ("confidence × overall value", "Higher confidence"),
}


def conclusions(study: ValueChoiceStudy, tables: Tables) -> list[str]:
    parts = (_key_effects, _claims, _effect_sizes, _fits, _recovery)
    sentences = [sentence for part in parts for sentence in part(study, tables)]
    return sentences or list(_summaries(tables))


def _summaries(tables: Tables) -> Iterator[str]:
    for model in tables["simulations"].itertuples():
        if model.converged:
            yield (
                f"{model.model} chooses the better item in {model.accuracy:.1%} of trials, with a "
                f"median response time of {number(model.rt_median)} s."
            )


def _estimate(row: pd.Series, centre: str = "mean", kind: str = "CI") -> str:
    low, high = number(row["hdi_low"]), number(row["hdi_high"])
    return f"{number(row[centre])} [95% {kind} {low} to {high}]"


def _key_rows(study: ValueChoiceStudy, tables: Tables) -> Iterator[tuple[pd.Series, str, str]]:
    """Each key effect in the first regression of choice that has it."""
    of_choice = [name for name, entry in study.formulas.items() if entry.outcome == "choice"]
    table = tables["regressions"]
    for term, words in KEY_EFFECTS.items():
        for _, row in rows_of_term(table[table["regression"].isin(of_choice)], term)[:1].iterrows():
            yield row, *words


def _key_effects(study: ValueChoiceStudy, tables: Tables) -> Iterator[str]:
    for row, effect, cause in _key_rows(study, tables):
        if not row["converged"]:
            continue
        finding = "has no clearly different effect on choice for good items and for poor ones"
        if row["hdi_low"] > 0:
            finding = "favours an item more when both items are good than when both are poor"
        elif row["hdi_high"] < 0:
            finding = "favours an item less when both items are good than when both are poor"
        yield f"{cause} {finding} ({effect}: {_estimate(row, kind='HDI')})."


def _claims(study: ValueChoiceStudy, tables: Tables) -> Iterator[str]:
    verdicts = tables["claims"]["agrees"].dropna()
    if len(verdicts):
        yield f"Published coefficients inside our 95% HDIs: {verdicts.sum()} of {len(verdicts)}."


def _effect_sizes(study: ValueChoiceStudy, tables: Tables) -> Iterator[str]:
    table = tables["statistics"]
    for row, effect, _ in _key_rows(study, tables):
        rows = table[table["statistic"] == statistic_name(row["regression"], row["term"])]
        models = rows[rows["converged"].fillna(False)]
        sizes = [f"{model.source} {number(model.value)}" for model in models.itertuples()]
        if sizes:
            people = _estimate(rows[rows["source"] == PEOPLE].iloc[0], "value")
            yield (
                f"Pooled over participants, {effect} is {people}. "
                f"The models give: {listing(sizes, 10)}."
            )


def _fits(study: ValueChoiceStudy, tables: Tables) -> Iterator[str]:
    statistics, parameters = tables["statistics"], tables["parameters"]
    for name, rows in parameters[parameters["converged"].astype(bool)].groupby("model", sort=False):
        targets = statistics[(statistics["source"] == name) & statistics["target"].fillna(False)]
        missed = list(targets.loc[~targets["matches"].astype(bool), "statistic"])
        if not (missed or study.variants[str(name)].match or len(study.variants) == 1):
            continue
        estimates = [f"{row['parameter']} {_estimate(row)}" for _, row in rows.iterrows()]
        yield (
            f"{name} comes inside the participants' 95% CI on {len(targets) - len(missed)} of "
            f"its {len(targets)} targets"
            + (f", and misses {listing(missed, quote=True)}" if missed else "")
            + f". Its estimates are {listing(estimates)}."
        )


def _recovery(study: ValueChoiceStudy, tables: Tables) -> Iterator[str]:
    """For each model whose fixed values and structure are those that generated the data."""
    if not study.data.simulate:
        return
    truth, table = study.data.simulate.parameters, tables["parameters"]
    for name, rows in table[table["converged"].astype(bool)].groupby("model", sort=False):
        variant = study.variants[str(name)]
        entries = variant.parameters.items()
        holds_truth = all(entry.fitted or entry.fixed == truth[key] for key, entry in entries)
        if holds_truth and (variant.prior, variant.confidence) == ("empirical", "item"):
            inside = rows["generating"].between(rows["hdi_low"], rows["hdi_high"])
            yield (
                f"Generating parameters inside the 95% CIs of {name}: "
                f"{inside.sum()} of {len(inside)}."
            )
