"""Each of a study's `published` results beside ours."""

from collections.abc import Iterator

import pandas as pd

from gazefit.output.claims import Claim, estimate_claim, statement_claim
from gazefit.report.findings.results import Results
from gazefit.report.findings.truth import true_models
from gazefit.wording import listing

NOT_FITTED = "not fitted"


def claims(results: Results) -> Iterator[Claim]:
    published = results.study.published
    for comparison, model in published.best.items():
        yield _best_model(results, comparison, model)
    for comparison, shares in published.prevalence.items():
        for model, share in shares.items():
            yield _prevalence(results, comparison, model, share)
    for fit, estimates in published.estimates.items():
        for name, value in estimates.items():
            yield _estimate(results, fit, name, value)


def _open(claim: str, published: float | str, ours: str, generating: str | None = None) -> Claim:
    return Claim(claim, published, ours, None, None, None, generating)


def _estimate(results: Results, fit: str, name: str, published: float) -> Claim:
    claim, row = f"{fit}: {name}", results.estimate(fit, name)
    if row is None:
        return _open(claim, published, NOT_FITTED)
    true = row.get("generating")
    return estimate_claim(
        claim,
        published,
        row["mean"],
        (row["hdi_low"], row["hdi_high"]),
        trusted=bool(row["converged"]),
        generating=None if pd.isna(true) else true,
    )


def _prevalence(results: Results, comparison: str, model: str, published: float) -> Claim:
    claim = f"Share of people: {model} in {comparison}"
    if (rows := results.rows("prevalence", comparison=comparison, model=model)).empty:
        return _open(claim, published, NOT_FITTED)
    row, complete = rows.iloc[0], not results.rankings[comparison].left_out
    return estimate_claim(
        claim, published, row["share"], (row["hdi_low"], row["hdi_high"]), trusted=complete
    )


def _best_model(results: Results, comparison: str, published: str) -> Claim:
    claim, study = f"Best model: {comparison}", results.study
    members = study.ranked.get(comparison, [])
    if published not in members or len(members) < 2:
        return _open(claim, published, NOT_FITTED)
    if absent := [m for m in study.comparisons.get(comparison) or [] if m not in members]:
        claim += f", without {listing(absent)}"
    generating = None
    if source := study.generating_models.get(study.fitted[published].kind):
        compared = {*true_models(study, source.kind)} & {*members}
        generating = source.name + ("" if compared else " (not compared)")
    ranking = results.rankings[comparison]
    complete = not ranking.left_out
    if complete and len(ranking.leaders) > 1:
        tie = f"tie of {listing(ranking.leaders)}"
        if published in ranking.leaders:
            return _open(claim, published, tie, generating)
        return statement_claim(claim, published, tie, trusted=True, generating=generating)
    winner = ranking.winner or ""
    trusted = complete and winner not in results.doubts
    return statement_claim(claim, published, winner, trusted=trusted, generating=generating)
