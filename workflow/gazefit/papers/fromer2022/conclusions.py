"""A value-choice study's findings in sentences. None rests on a fit that has not converged."""

from collections.abc import Iterator, Mapping, Sequence

import pandas as pd

from gazefit.output.cells import number
from gazefit.papers.fromer2022.claims import rows_of_term
from gazefit.papers.fromer2022.config import PEOPLE, ValueChoiceStudy
from gazefit.papers.fromer2022.data_config import Replica
from gazefit.papers.fromer2022.statistics import statistic_name
from gazefit.wording import counted, listing

Tables = Mapping[str, pd.DataFrame]
SIDES = ("within the participants' 95% CI", "too high", "too low")
KEY_EFFECTS = {
    "relative_duration:overall_value": ("duration × overall value", "Longer presentation"),
    "relative_confidence:overall_value": ("confidence × overall value", "Higher confidence"),
}


def conclusions(study: ValueChoiceStudy, tables: Tables, skipped: Sequence[str]) -> list[str]:
    """At most five: the answers, and then how far to trust them."""
    topics = (
        _key_effects(study, tables),
        list(_matches(tables)) or _summaries(tables),
        _matched_effects(study, tables),
        _source(study, tables),
        _trust(tables, skipped),
    )
    return list(filter(None, map(" ".join, topics)))


def model_findings(study: ValueChoiceStudy, tables: Tables) -> list[str]:
    return [text for part in (_effect_sizes, _fits, _recovery) for text in part(study, tables)]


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


def _source(study: ValueChoiceStudy, tables: Tables) -> Iterator[str]:
    if study.data.is_simulated:
        yield "The data were simulated, so none of this is evidence about people."
    if len(agree := tables["claims"]["agrees"].dropna()):
        published = counted(len(agree), "published coefficient")
        yield f"Our 95% HDIs hold {agree.sum()} of {published}."
        if len(
            known := tables["claims"]
            .reindex(columns=["generating", "hdi_low", "hdi_high"])
            .dropna()
        ):
            held = known["generating"].astype(float).between(known["hdi_low"], known["hdi_high"])
            yield f"They hold {held.sum()} of the {len(known)} values that the simulation implies."


def _trust(tables: Tables, skipped: Sequence[str]) -> Iterator[str]:
    fits = pd.concat(
        [tables[name][["model", "converged"]] for name in ("simulations", "diagnostics")]
    )
    if len(failed := fits["model"][~fits["converged"].astype(bool)]):
        yield f"No conclusion rests on {listing(failed)}, which did not converge: see Warnings."
    elif len(tables["diagnostics"]) or len(tables["parameters"]):
        yield "Every fit converged."
    parameters = tables["parameters"]
    if len(rows := parameters[parameters["at_bound"].astype(bool)]):
        named = listing((f"{row.parameter} in {row.model}" for row in rows.itertuples()), 3)
        yield f"The estimate is at an end of its allowed range for {named}."
    if skipped:
        yield "Part of the analysis was not run: see Skipped."


def _matched_effects(study: ValueChoiceStudy, tables: Tables) -> Iterator[str]:
    table, (within, high, low) = tables["statistics"], SIDES
    for row, effect, _ in _key_rows(study, tables):
        rows = table[table["statistic"] == statistic_name(row["regression"], row["term"])]
        people = rows["value"][rows["source"] == PEOPLE].mean()
        ways: dict[str, list[str]] = {}
        for model in rows[rows["source"] != PEOPLE].dropna(subset="matches").itertuples():
            side = within if model.matches else high if model.value > people else low
            name = f"{model.source}{' (fitted to it)' * bool(model.target)}"
            ways.setdefault(side, []).append(name)
        if parts := [f"{way} in {listing(ways[way])}" for way in SIDES if way in ways]:
            yield f"The {effect} effect is {'; '.join(parts)}."


def _fitted(tables: Tables) -> Iterator[tuple[str, pd.DataFrame, pd.DataFrame]]:
    """Each converged fit, with its parameters and the statistics that it was fitted to."""
    statistics, parameters = tables["statistics"], tables["parameters"]
    for name, rows in parameters[parameters["converged"].astype(bool)].groupby("model", sort=False):
        targets = statistics[(statistics["source"] == name) & statistics["target"].fillna(False)]
        yield str(name), rows, targets


def _matches(tables: Tables) -> Iterator[str]:
    fits = {name: targets["matches"].astype(bool) for name, _, targets in _fitted(tables)}
    if good := [name for name, matches in fits.items() if matches.all()]:
        sizes = sorted({len(fits[name]) for name in good})
        count = " or ".join(map(str, sizes))
        yield f"The {count} statistics used for fitting are all reproduced by {listing(good)}."
    for name, matches in fits.items():
        if missed := (~matches).sum():
            yield f"{name} misses {missed} of the {len(matches)} statistics that it was fitted to."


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
    for name, rows, targets in _fitted(tables):
        missed = list(targets.loc[~targets["matches"].astype(bool), "statistic"])
        if not (missed or study.variants[name].match or len(study.variants) == 1):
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
    if not isinstance(study.data.simulate, Replica):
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
