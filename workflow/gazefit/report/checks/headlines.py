"""What a study's conclusions say of its checks: little, unless one of them finds a fault."""

from collections.abc import Iterator

from gazefit.inference.calibration import PASSED
from gazefit.report.checks import verdicts
from gazefit.report.checks.wording import Tables, present
from gazefit.report.labels import OBSERVATIONS
from gazefit.wording import listing


def commonest(tables: Tables, family: str, winner: str | None) -> Iterator[str]:
    if not present(tables, "prevalence"):
        return
    for first in tables["prevalence"].query("comparison == @family")[:1].to_dict("records"):
        share = f"about {first['share']:.0%} of people"
        if first["protected_exceedance"] < verdicts.COMMONEST:
            if family.startswith("choice"):  # said of every family, it would crowd out the answers
                yield "Person by person, no model is clearly the commonest."
        elif first["model"] == winner:
            yield f"It is also the commonest ({share})."
        else:
            yield f"Person by person, {first['model']} is the commonest ({share})."


def cautions(tables: Tables) -> Iterator[str]:
    for name, source in {
        "predictive": _predictive,
        "loo": _loo,
        "prior_sensitivity": _uninformed,
        "prior_width": _prior_width,
        "parameter_recovery": _parameter_recovery,
        "model_recovery": verdicts.confusions,
        "calibration": _calibration,
    }.items():
        if present(tables, name):
            yield from source(tables)


def _predictive(tables: Tables) -> Iterator[str]:
    checked = list(verdicts.misfits(tables))
    for family, model, missed in checked:
        if missed:
            yield f"As a model of {OBSERVATIONS[family]}, {model} fails to reproduce {missed}."
    if passed := [model for _, model, missed in checked if not missed]:
        rows = tables["predictive"]
        alike = rows["agrees"].all() and rows["model"].nunique() > len(passed)
        others = ", nor with any other model" * bool(alike)
        yield f"Predictive checks find no fault with {listing(passed)}{others}."


def _loo(tables: Tables) -> Iterator[str]:
    compared = tables["loo"].dropna(subset="difference")
    for _, rows in compared.groupby(["family", "held_out"], sort=False):
        first = rows.iloc[0]
        level = [first["model"], *verdicts.close_rivals(rows, first["sample_size"])]
        for favoured in rows["model"][rows["evidence_difference"] == 0]:
            if favoured not in level:
                yield f"Cross-validation prefers {first['model']} to {favoured}."
            elif rivals := [model for model in level if model != favoured]:
                yield f"Cross-validation does not separate {favoured} from {listing(rivals, 2)}."
    leading = compared.groupby(["family", "held_out"]).head(2)
    if len(doubtful := leading["model"][~leading["reliable"].astype(bool)]):
        shares = ", and so who uses which model," * present(tables, "prevalence")
        yield f"Cross-validation{shares} is partly unreliable for {listing(doubtful, 3)}."
    yield from verdicts.left_out_of_loo(tables)


def _uninformed(tables: Tables) -> Iterator[str]:
    if len(rows := verdicts.not_informed(tables)):
        yield (
            f"The data do not inform {listing(rows['parameter'].unique(), 3)} in "
            f"{listing(rows['model'].unique(), 3)}."
            if 1 in (rows["parameter"].nunique(), rows["model"].nunique())
            else f"In some models the data do not inform {listing(rows['parameter'].unique(), 3)}."
        )


def _prior_width(tables: Tables) -> Iterator[str]:
    table = tables["prior_width"]
    if not table["reliable"].all() or table.groupby("width")["model"].first().nunique() > 1:
        yield from verdicts.prior_width(tables)


def _parameter_recovery(tables: Tables) -> Iterator[str]:
    for model, rows in tables["parameter_recovery"].groupby("model", sort=False):
        if verdicts.recovered_poorly(rows):
            yield f"Not all parameters of {model} are recovered well from simulated data."


def _calibration(tables: Tables) -> Iterator[str]:
    table = tables["calibration"]
    yield from verdicts.calibration({"calibration": table[table["verdict"] != PASSED]})
