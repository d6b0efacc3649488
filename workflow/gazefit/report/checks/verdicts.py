"""Each check's result in plain sentences."""

from collections.abc import Iterator

import pandas as pd
from scipy.special import stdtrit

from gazefit.inference.calibration import FAILED, PASSED
from gazefit.inference.selection import UNDECIDED
from gazefit.inference.sensitivity import NOT_INFORMED, PRIOR_MATTERS
from gazefit.report.checks.wording import STATISTICS, Tables, quantity, unreliable_participants
from gazefit.report.labels import OBSERVATIONS
from gazefit.wording import counted, listing

WELL_RECOVERED = 0.7  # correlation
LOW_COVERAGE = 0.85
OFTEN = 0.8  # share of simulations
COMMONEST = 0.95  # protected exceedance probability
ALL = 1000  # items of a listing that must be complete


def misfits(tables: Tables) -> Iterator[tuple[str, str, str]]:
    """Each family, its model with the best evidence, and what that fails to reproduce."""
    checked = tables["loo"][tables["loo"]["model"].isin(tables["predictive"]["model"])]
    checked = checked.dropna(subset="log_evidence")
    best = checked.loc[checked.groupby("family", sort=False)["log_evidence"].idxmax()]
    for family, model in zip(best["family"], best["model"], strict=True):
        missed = tables["predictive"].query("model == @model and not agrees")["statistic"]
        yield family, model, listing(STATISTICS[name][0] for name in missed)


def predictive(tables: Tables) -> Iterator[str]:
    parts = []
    for family, model, missed in misfits(tables):
        result = f"fails to reproduce {missed}" if missed else "passes"
        parts.append(f"for {OBSERVATIONS[family]}, {model} {result}")
    if parts:
        yield f"Predictive checks of the model with the highest evidence: {'; '.join(parts)}."


def close_rivals(rows: pd.DataFrame, count: int) -> list[str]:
    """Those whose difference from the first has zero in its 95% interval over `count` people."""
    behind = -rows["difference"] > stdtrit(count - 1, 0.975) * rows["difference_se"]
    return list(rows["model"][~behind])[1:]


def _not_clearly_ahead(close: list[str]) -> str:
    return f", though not clearly ahead of {listing(close, 3)}" if close else ""


def loo(tables: Tables) -> Iterator[str]:
    table = tables["loo"]
    contested = table[table.duplicated("family", keep=False)]
    if len(contested) and (contested["observations"] < 2).all():
        yield "There is no cross-validation: it needs two or more participants."
        return
    for unit, rows in contested.dropna(subset="difference").groupby("held_out", sort=False):
        if parts := list(_loo_by_family(rows)):
            yield f"Cross-validation that holds out each {unit}: {'; '.join(parts)}."
    for row in table[table["elpd_loo"].notna() & table["difference"].isna()].to_dict("records"):
        error = f" (standard error {row['se']:.1f})" if pd.notna(row["se"]) else ""
        high = counted(row["high_pareto_k"], row["held_out"])
        doubt = "" if row["reliable"] else f", which is unreliable for {high}"
        yield (
            f"Holding out each {row['held_out']}, {row['model']} has an elpd of "
            f"{row['elpd_loo']:.1f}{error}{doubt}. It is not compared with any other model's."
        )
    yield from left_out_of_loo(tables)


def left_out_of_loo(tables: Tables) -> Iterator[str]:
    contested = tables["loo"][tables["loo"].duplicated("family", keep=False)]
    if len(left_out := contested["model"][contested["elpd_loo"].isna()]):
        yield f"Left out of cross-validation: {listing(left_out, ALL)}."


def _loo_by_family(scored: pd.DataFrame) -> Iterator[str]:
    """Of models that hold out the same thing."""
    for family, rows in scored.groupby("family", sort=False):
        first, favoured = rows.iloc[0], rows.query("evidence_difference == 0")
        if len(rows) < 2:
            continue
        other = first if favoured.empty else favoured.iloc[0]
        close = close_rivals(rows, first["sample_size"])
        if other["model"] == first["model"]:
            result = "puts" if favoured.empty else "also puts"
            result += f" {first['model']} first{_not_clearly_ahead(close)}"
            other = rows.iloc[1]
        elif other["model"] in close:
            result = f"does not separate {other['model']} from {first['model']}"
        else:
            result = f"prefers {first['model']}, where the evidence prefers {other['model']}"
        if high := max(first["high_pareto_k"], other["high_pareto_k"]):
            result += f" (its estimate is unreliable for {counted(high, first['held_out'])})"
        among = f", among {listing(rows['model'], ALL)}," * (first["held_out"] == "trial")
        yield f"for {OBSERVATIONS[str(family)]}{among} it {result}"


def prevalence(tables: Tables) -> Iterator[str]:
    """Of the families."""
    parts = []
    for family, rows in tables["prevalence"].groupby("comparison", sort=False):
        if family not in OBSERVATIONS:
            continue
        first = rows.iloc[0]
        share = f"{first['share']:.0%} of people (95% HDI {first['hdi_low']:.0%} to "
        share += f"{first['hdi_high']:.0%})"
        result = f"no model is clearly the commonest, and {first['model']} best describes {share}"
        if first["protected_exceedance"] >= COMMONEST:
            result = f"{first['model']} is the commonest model, and best describes {share}"
        everyone = tables["loo"].query("family == @family")["model"]
        if len(absent := everyone[~everyone.isin(rows["model"])]):
            result += f", leaving out {listing(absent)}"
        if doubtful := len(unreliable_participants(tables, rows["model"])):
            result += f", with unreliable estimates for {counted(doubtful, 'participant')}"
        parts.append(f"for {OBSERVATIONS[str(family)]}, {result}")
    if parts:
        yield f"Person by person: {'; '.join(parts)}."


def _named(rows: pd.DataFrame, everywhere: pd.DataFrame) -> str:
    """Each quantity once, with its symbol and the models in which it is so."""
    keys, names = ["parameter", "level", "term"], []
    having = everywhere.groupby(keys).size()
    for (parameter, level, term), found in rows.groupby(keys, sort=False):
        named = f"{parameter} ({found['symbol'].iloc[0]})" if level == "location" else parameter
        in_all = len(found) == having[parameter, level, term] > 2
        models = f"all {len(found)} models that have it" if in_all else listing(found["model"], ALL)
        names.append(f"{quantity(named, level, term)} in {models}")
    return "; ".join(names)


def not_informed(tables: Tables) -> pd.DataFrame:
    table = tables["prior_sensitivity"]
    return table[(table["diagnosis"] == NOT_INFORMED) & (table["level"] != "scale")]


def uninformed(tables: Tables) -> Iterator[str]:
    table = tables["prior_sensitivity"]
    if len(rows := not_informed(tables)):
        yield (
            f"Not informed by the data: {_named(rows, table)}. Such an estimate only repeats its "
            "prior, and should not be reported as a finding."
        )
    else:
        yield "The data inform the group-level value of every parameter that was checked."


def prior_details(tables: Tables) -> Iterator[str]:
    table = tables["prior_sensitivity"]
    is_scale = table["level"] == "scale"
    if len(rows := table[(table["diagnosis"] == NOT_INFORMED) & is_scale]):
        yield f"These spreads between units are not informed by the data: {_named(rows, table)}."
    if len(rows := table[(table["diagnosis"] == PRIOR_MATTERS) & ~is_scale]):
        yield f"Informed, but sensitive to the priors: {_named(rows, table)}."


def _failures(first: pd.Series) -> str:
    failed = first["failed_fits"]
    return f" Of its {first['simulations']} fits, {failed} failed." if failed else ""


def recovered_poorly(rows: pd.DataFrame) -> bool:
    """Of one model's rows."""
    if (rows["failed_fits"] == rows["simulations"]).all():
        return True
    is_unit = rows["level"] == "unit"
    weak = (rows["correlation"][is_unit] < WELL_RECOVERED).any()
    return bool(weak or rows["coverage"][~is_unit].mean() < LOW_COVERAGE)


def parameter_recovery(tables: Tables) -> Iterator[str]:
    for model, rows in tables["parameter_recovery"].groupby("model", sort=False):
        first = rows.iloc[0]
        if first["failed_fits"] == first["simulations"]:
            yield f"Parameter recovery of {model} has no result: no fit converged."
            continue
        units, parts = rows[rows["level"] == "unit"].dropna(subset="correlation"), []
        good = units["correlation"] >= WELL_RECOVERED
        for how, found in (("well", units[good]), ("poorly", units[~good])):
            named = [f"{row.parameter} (r = {row.correlation:.2f})" for row in found.itertuples()]
            if named:
                parts.append(
                    f"differences between units are recovered {how} for {listing(named, ALL)}"
                )
        coverage = rows["coverage"][rows["level"] != "unit"].mean()
        warning = ", which is too few" if coverage < LOW_COVERAGE else ""
        parts.append(f"{coverage:.0%} of group-level 95% HDIs hold the truth{warning}")
        yield f"Parameter recovery of {model}: {'; '.join(parts)}.{_failures(first)}"


def confusions(tables: Tables) -> Iterator[str]:
    table = tables["model_recovery"]
    rivals = table[(table["generating"] != table["selected"]) & (table["selected"] != UNDECIDED)]
    confused = rivals[rivals["share"] > 1 - OFTEN + 1e-9]
    pairs = dict.fromkeys(tuple(sorted(p)) for p in confused[["generating", "selected"]].to_numpy())
    if pairs:
        named = listing([f"{a} from {b}" for a, b in pairs], ALL)
        yield f"This design does not reliably tell {named}."


def model_recovery(tables: Tables) -> Iterator[str]:
    table = tables["model_recovery"]
    own = table[table["generating"] == table["selected"]]
    counts = listing([f"{row.generating} {row.count}" for row in own.itertuples()], ALL)
    sentence = (
        f"Model recovery, in wins on {own['simulations'].iloc[0]} data sets of its own: {counts}."
    )
    if confused := "".join(confusions(tables)):
        sentence += f" {confused}"
    elif (own["share"] >= OFTEN).all():
        sentence += (
            f" Each won at least {OFTEN:.0%} of them, though the 95% HDI of one such rate reaches "
            f"down to {own['hdi_low'].min():.0%}."
        )
    yield sentence + _undecided(table[table["selected"] == UNDECIDED])


def _undecided(rows: pd.DataFrame) -> str:
    if not (count := rows["count"].sum()):
        return ""
    return (
        f" No model counts as the winner of {count} of the {rows['simulations'].sum()} data sets, "
        "for want of a converged fit or a reliable evidence."
    )


def calibration(tables: Tables) -> Iterator[str]:
    for model, rows in tables["calibration"].groupby("model", sort=False):
        first = rows.iloc[0]
        result = "is inconclusive: too many fits did not converge"
        if first["verdict"] == PASSED:
            result = f"passed in {first['simulations']} simulations"
        elif first["verdict"] == FAILED:
            skewed = rows.loc[~rows["uniform"], ["parameter", "level", "term"]].to_numpy()
            named = listing(quantity(*labels) for labels in skewed)
            result = f"FAILED: ranks are not uniform for {named}. Do not trust its posterior"
        yield f"Calibration of {model} {result}.{_failures(first)}"


def design_analysis(tables: Tables) -> Iterator[str]:
    table = tables["design_analysis"]
    for model, rows in table[table["true_model"]].groupby("model"):
        yield f"Design analysis: the true model, {model}, wins {_sizes(rows)}."
    effects = table[table["outcome"] == "detects"]
    for (model, parameter, term), rows in (
        effects.groupby(["model", "parameter", "term"]) if len(effects) else ()
    ):
        effect = quantity(parameter, "effect", term)
        yield f"Design analysis: {model} detects {effect} {_sizes(rows)}."
    if not table["true_model"].any():
        yield "Design analysis: no model of the comparison is the one that generates the data."
    if undecided := _undecided(table[table["model"] == UNDECIDED]):
        yield undecided.strip()


def _sizes(rows: pd.DataFrame) -> str:
    """The smallest size that suffices, or else the best one."""
    enough = rows[rows["share"] >= OFTEN]
    if len(enough):
        row = enough.iloc[(enough["participants"] * enough["trials"]).argmin()]
        remark = f"the smallest size tried that reaches {OFTEN:.0%}"
    else:
        row, remark = rows.iloc[rows["share"].argmax()], f"and no size tried reaches {OFTEN:.0%}"
    if row["outcome"] == "wins":
        remark += f"; {row['strong']} of those wins have a Bayes factor of 10 or more"
    return (
        f"in {row['count']} of {row['simulations']} simulations (95% HDI {row['hdi_low']:.0%} to "
        f"{row['hdi_high']:.0%}) with {counted(row['participants'], 'participant')} and "
        f"{counted(row['trials'], 'trial')} a game, {remark}"
    )


def prior_width(tables: Tables) -> Iterator[str]:
    table = tables["prior_width"]
    start = f"With priors half and twice as wide, the ranking of '{table['comparison'].iloc[0]}'"
    if not table["reliable"].all():
        lacking = listing(table["model"][~table["reliable"]].unique())
        yield f"{start} cannot be checked: {lacking} did not always give a reliable evidence."
        return
    half, stated, twice = (list(rows["model"]) for _, rows in table.groupby("width"))
    if half == stated == twice:
        yield f"{start} stays the same."
    elif half[0] == stated[0] == twice[0]:
        yield f"{start} changes, but {stated[0]} stays first."
    else:
        yield (
            f"{start} depends on the priors: {half[0]} is first at half the width, {stated[0]} as "
            f"stated, and {twice[0]} at twice the width."
        )


def later_trials(tables: Tables) -> Iterator[str]:
    table = tables["later_trials"]
    rows, first = table[table["converged"]], table.iloc[0]
    start = f"Predicting the last {counted(first['trials'], 'trial')} of "
    start += f"{counted(first['participants'], 'participant')} from their earlier ones"
    if len(rows) < 2:
        yield f"{start} gives no ranking."
    else:
        close = close_rivals(rows, first["participants"])
        yield f"{start} puts {first['model']} first{_not_clearly_ahead(close)}."
    if len(failed := table["model"][~table["converged"]]):
        yield f"Left out, for want of a converged refit: {listing(failed, ALL)}."
