"""From the parts that many jobs made to each check's tables."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

import pandas as pd

from gazefit.inference.calibration import calibration_table, rank_curves
from gazefit.inference.comparison import evidence_table
from gazefit.inference.loo import loo_table, paired_totals
from gazefit.inference.posterior import LABELS
from gazefit.inference.prevalence import participants_table, prevalence_table
from gazefit.inference.recovery import recovery_table
from gazefit.inference.selection import detections, wins
from gazefit.seeds import derive_seed

Tables = dict[str, pd.DataFrame]
FIT_COLUMNS = ["simulation", "model", "converged", "log_evidence", "mcse", "reliable", "note"]


def joined(parts: Iterable[Tables]) -> Tables:
    parts = list(parts)
    names = dict.fromkeys(name for part in parts for name in part)
    return {name: pd.concat([part[name] for part in parts if name in part]) for name in names}


def _each(table: pd.DataFrame, by: str, make: Callable[[Any, Any], pd.DataFrame]) -> pd.DataFrame:
    """What `make` gives for each value of a column and its rows, under that column."""
    made = {key: make(key, rows) for key, rows in table.groupby(by, sort=False)}
    return pd.concat(made, names=[by]).reset_index(level=0).reset_index(drop=True)


def _of(parts: Tables, name: str, model: str, columns: list[str]) -> pd.DataFrame:
    """A model's rows; there are none if all its fits failed."""
    rows = parts.get(name, pd.DataFrame(columns=["model", *columns]))
    return rows[rows["model"] == model].reset_index(drop=True)


def every_run(
    parts: Tables, comparisons: Mapping[str, list[str]], seed: int, own: Collection[str] = ()
) -> Tables:
    """`comparisons` names the models of each, every family among them. `own` are the users' own
    programs."""
    if "loo_pointwise" not in parts:
        return {}
    evidence = parts.pop("evidence")
    ranked = evidence[evidence["reliable"]].set_index("model")["log_evidence"]
    pointwise = parts["loo_pointwise"]
    loo = _each(pointwise, "family", lambda family, rows: _loo(rows, comparisons[family], own))
    loo["log_evidence"] = loo["model"].map(ranked)
    apart = loo["elpd_loo"].notna() & loo["difference"].isna()
    weighed = loo["log_evidence"].mask(apart | (loo["model"].isin(own) & loo["elpd_loo"].isna()))
    best = weighed.groupby([loo["family"], loo["held_out"]]).transform("max")
    loo["evidence_difference"] = weighed - best
    by_person = loo["model"][weighed.notna() & (loo["held_out"] == "participant")]
    usable = pointwise[pointwise["model"].isin(by_person)]
    people = (_who_uses_which(name, usable, models, seed) for name, models in comparisons.items())
    return parts | {"loo": loo} | joined(people)


def _loo(pointwise: pd.DataFrame, models: list[str], own: Collection[str]) -> pd.DataFrame:
    """Differences are taken only between models that hold out the same thing. A user's program
    that holds out more than a trial need not have integrated out anyone's own parameters, which
    flatters it, so it is set beside others only if all its estimates are reliable."""
    rows = pointwise.iloc[pointwise["model"].isin(own).argsort(kind="stable")]
    doubtful = rows["model"][~rows["reliable"] & (rows["held_out"] != "trial")]
    alone = rows["model"].where(rows["model"].isin(own) & rows["model"].isin(doubtful), "")
    absent, tables = {*models} - {*rows["model"]}, []
    for _, alike in rows.groupby([rows["held_out"], alone], sort=False):
        present = {*alike["model"]}
        table = loo_table(alike, [name for name in models if name in present | absent])
        if present <= {*own} and table["elpd_loo"].count() < 2:
            table[["difference", "difference_se"]] = float("nan")
        tables.append(table)
        absent = set()
    return pd.concat(tables)


def _who_uses_which(
    comparison: str, pointwise: pd.DataFrame, models: list[str], seed: int
) -> Tables:
    rows = pointwise[pointwise["model"].isin(models)]
    if rows["participant"].nunique() < 2:
        return {}
    evidence = rows.pivot(index="participant", columns="model", values="elpd")
    evidence = evidence.loc[rows["participant"].unique(), rows["model"].unique()].dropna(axis=1)
    if len(evidence.columns) < 2:
        return {}
    tables = {
        "participants": participants_table(evidence),
        "prevalence": prevalence_table(evidence, derive_seed(seed, "prevalence", comparison)),
    }
    for table in tables.values():
        table.insert(0, "comparison", comparison)
    return tables


def parameter_recovery(parts: Tables, spec: dict) -> Tables:
    def summary(model: str, fits: pd.DataFrame) -> pd.DataFrame:
        values = _of(parts, "estimates", model, [*LABELS, "converged"]).query("converged == True")
        table = recovery_table(values, groups_vary=spec["truth"] == "prior")
        table = table if len(table) else pd.DataFrame([dict.fromkeys(LABELS, "")])
        failed = int((~fits["converged"]).sum())
        return table.assign(simulations=len(fits), failed_fits=failed, truth=spec["truth"])

    tables = {"parameter_recovery": _each(parts["fits"], "model", summary)}
    if "estimates" in parts:
        columns = ["model", "simulation", *LABELS, "true", "mean", "hdi_low", "hdi_high"]
        tables["recovered_values"] = parts["estimates"][[*columns, "converged"]]
    return tables


def model_recovery(parts: Tables, spec: dict) -> Tables:
    table = _each(parts["fits"], "generating", lambda _, fits: wins(fits))
    return {
        "model_recovery": table.assign(truth=spec["truth"]),
        "model_recovery_fits": parts["fits"][["generating", *FIT_COLUMNS]],
    }


def calibration(parts: Tables, spec: dict) -> Tables:
    def ranks(model: str) -> pd.DataFrame:
        return _of(parts, "ranks", model, [*LABELS, "position"])

    fits = parts["fits"]
    tests = _each(fits, "model", lambda m, rows: calibration_table(ranks(m), rows["converged"]))
    tables = {"calibration": tests}
    if "ranks" in parts:
        columns = ["model", "simulation", *LABELS, "rank", "draws", "position", "converged"]
        tables["calibration_ranks"] = parts["ranks"][columns]
        tables["calibration_curves"] = _each(parts["ranks"], "model", lambda _, r: rank_curves(r))
    return tables


def design_analysis(parts: Tables, spec: dict) -> Tables:
    def outcomes(size: str, fits: pd.DataFrame) -> pd.DataFrame:
        won = wins(fits).rename(columns={"selected": "model"})
        found = [won.assign(outcome="wins", true_model=won["model"] == spec["true_model"])]
        if len(effects := parts.get("estimates", pd.DataFrame())):
            effects = effects[effects["experiment"] == size]
            detected = detections(effects, spec["simulations"])
            found.append(detected.assign(outcome="detects", true_model=False))
        return pd.concat(found)

    def sized(table: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
        sizes = pd.DataFrame(spec["sizes"], index=["participants", "trials"]).T
        return table.join(sizes, on="experiment").filter([*sizes, *columns])

    columns = ["outcome", "model", "true_model", "parameter", "term", "count", "simulations"]
    columns += ["share", "hdi_low", "hdi_high", "strong", "opposite_sign"]
    table = sized(_each(parts["fits"], "experiment", outcomes), columns)
    counts = table.filter(["strong", "opposite_sign"]).astype("Int64")
    return {
        "design_analysis": table.assign(**counts),
        "design_analysis_fits": sized(parts["fits"], FIT_COLUMNS),
    }


def prior_width(comparison: str, fits: Mapping[float, list[dict]]) -> Tables:
    """`fits` holds the fits' attributes under each multiple of the priors' width."""
    tables = {width: evidence_table(comparison, found) for width, found in sorted(fits.items())}
    for table in tables.values():
        usable = table["log_evidence"].where(table["reliable"])
        table.insert(3, "difference", usable - usable.max())
    table = pd.concat(tables, names=["width"]).reset_index(level=0)
    return {"prior_width": table.drop(columns="overlap")}


def later_trials(comparison: str, scores: list[pd.DataFrame]) -> Tables:
    """From each model's scores by participant."""
    rows = pd.concat(scores)[["model", "participant", "trials", "elpd"]]
    table = paired_totals(rows.pivot(index="participant", columns="model", values="elpd"))
    table.insert(0, "participants", len(scores[0]))
    table.insert(1, "trials", scores[0]["trials"].sum())
    table = table.assign(converged=table["elpd"].notna()).reset_index()
    table.insert(0, "comparison", comparison)
    return {"later_trials": table, "later_trials_pointwise": rows}


FROM_REFITS = {
    check.__name__: check
    for check in (parameter_recovery, model_recovery, calibration, design_analysis)
}
