"""One figure for each check."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gazefit.inference.selection import UNDECIDED
from gazefit.inference.sensitivity import LEAST_INFORMATION, NOT_INFORMED, SENSITIVE
from gazefit.output.panels import DOTTED, intervals, label_rows, line_with_band
from gazefit.output.style import BLUE, FULL_WIDTH, INK, VERMILION, colour, new_figure
from gazefit.report.checks.wording import STATISTICS, Tables, unreliable_participants
from gazefit.report.labels import OBSERVATIONS

MODELS_SHOWN = 3  # in each panel of the predictive checks
MOST_NAMES = 50  # of participants along an axis
MOST_POINTS = 1500  # in each scatter plot


def _grid(count: int, columns: int, height: float) -> tuple[Figure, Iterator[Axes]]:
    rows, shown = -(-count // columns), min(count, columns)
    figure = new_figure(rows * height, FULL_WIDTH * max(shown / columns, 0.55))
    return figure, (figure.add_subplot(rows, shown, index + 1) for index in range(count))


def predictive(tables: Tables) -> Figure:
    table = tables["predictive_curves"]
    table = table.assign(series=table["series"].fillna("") if "series" in table else "")
    families = list(table.groupby("family", sort=False))
    heights = [0.25 + 1.85 * -(-rows["statistic"].nunique() // 3) for _, rows in families]
    figure = new_figure(sum(heights))
    parts = figure.subfigures(len(families), squeeze=False, height_ratios=heights)
    for part, (_, rows) in zip(parts.flat, families, strict=True):
        order = tables["loo"].sort_values("log_evidence", ascending=False, kind="stable")
        ranked = list(order["model"][order["model"].isin(rows["model"])])
        shown = dict.fromkeys([*ranked[: MODELS_SHOWN - 1], ranked[-1]])
        curves = list(rows.groupby("statistic", sort=False))
        shape = -(-len(curves) // 3), min(len(curves), 3)
        panels = [part.add_subplot(*shape, index + 1) for index in range(len(curves))]
        for axes, (statistic, points) in zip(panels, curves, strict=True):
            for index, model in enumerate(shown):
                mine = points[points["model"] == model]
                for n, (_, line) in enumerate(mine.groupby("series")):
                    label = model if n == 0 else None
                    line_with_band(axes, line, "x", color=colour(index), label=label, linewidth=1)
            observed = points.drop_duplicates(["series", "x"])
            axes.plot(observed["x"], observed["observed"], "o", color=INK, ms=3, label="data")
            _, x, y = STATISTICS[str(statistic)]
            axes.set(xlabel=x, ylabel=y)
        part.legend(*panels[0].get_legend_handles_labels(), loc="outside upper right", ncols=4)
    return figure


def loo(tables: Tables) -> Figure:
    compared = tables["loo"].dropna(subset="difference")
    families = list(compared.groupby(["family", "held_out"], sort=False))
    heights = [0.75 + 0.16 * len(rows) for _, rows in families]
    figure = new_figure(sum(heights) + 0.3, 5.5)
    panels = figure.subplots(len(families), squeeze=False, height_ratios=heights)[:, 0]
    for axes, ((family, held_out), rows) in zip(panels, families, strict=True):
        y = np.arange(len(rows))
        axes.errorbar(rows["difference"], y, xerr=rows["difference_se"], fmt="o", label="held out")
        axes.plot(rows["evidence_difference"], y + 0.3, "x", color=VERMILION, label="log evidence")
        marks = np.where(rows["reliable"], "", " *")
        label_rows(axes, list(rows["model"] + marks))
        axes.axvline(0, **DOTTED)
        axes.set_title(f"{OBSERVATIONS[str(family)].capitalize()}, by {held_out}")
    panels[-1].set_xlabel("Log probability less the best model's (nats)")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper right", ncols=2)
    return figure


def prevalence(tables: Tables) -> Figure:
    comparisons = list(tables["prevalence"].groupby("comparison", sort=False))
    heights = [0.95 + 0.18 * len(rows) for _, rows in comparisons]
    figure = new_figure(sum(heights) + 0.2)
    grid = figure.subplots(
        len(heights), 2, squeeze=False, sharey="row", height_ratios=heights, width_ratios=[1, 3]
    )
    for (left, right), (name, rows) in zip(grid, comparisons, strict=True):
        models = list(rows["model"])
        people = tables["participants"].query("comparison == @name")
        chance = people.pivot(index="participant", columns="model", values="probability")[models]
        chance = chance.iloc[np.lexsort([-chance.max(axis=1), chance.to_numpy().argmax(1)])]
        image = right.imshow(
            chance.T, cmap="Blues", vmin=0, vmax=1, aspect="auto", interpolation="nearest"
        )
        doubtful = unreliable_participants(tables, models)
        names = [f"{who} *" if who in doubtful else who for who in chance.index]
        names = names if len(names) <= MOST_NAMES else []
        right.set_xticks(range(len(names)), names, rotation=90, fontsize=6)
        right.tick_params(length=0)
        right.set_xlabel("Participants")
        intervals(left, rows.rename(columns={"share": "mean"}), models, 1 / len(models))
        left.set(xlim=(0, 1), xlabel="Share of people")
        left.set_title(OBSERVATIONS.get(str(name), "").capitalize() or str(name))
    figure.colorbar(image, ax=grid[0, 1], label="Probability", aspect=10)
    return figure


def prior_sensitivity(tables: Tables) -> Figure:
    table = tables["prior_sensitivity"].query("level != 'scale'")
    label = table["parameter"].str.replace(r"\[.*", "", regex=True)
    y, labels = pd.factorize(label.where(table["term"] == "", "effect on " + label))
    figure = new_figure(0.9 + 0.18 * len(labels))
    left, right = figure.subplots(1, 2, sharey=True)
    shades = np.where(table["diagnosis"] == NOT_INFORMED, VERMILION, BLUE)
    for axes, values, limit, name in (
        (left, table["prior_sensitivity"], SENSITIVE, "Sensitivity to power-scaling the priors"),
        (right, table["information"], LEAST_INFORMATION, "Information from the data (nats)"),
    ):
        axes.scatter(values.clip(lower=1e-3), y, 16, shades, alpha=0.6, linewidths=0)
        axes.axvline(limit, **DOTTED)
        axes.set(xscale="log", xlabel=name)
        label_rows(axes, list(labels))
    return figure


def parameter_recovery(tables: Tables) -> Figure:
    values = tables["recovered_values"].query("converged and level in ['unit', 'location']")
    groups = list(values.groupby(["model", "parameter"], sort=False))
    figure, panels = _grid(len(groups), 4, 1.75)
    for axes, ((model, parameter), rows) in zip(panels, groups, strict=True):
        units, group = (rows[rows["level"] == level] for level in ("unit", "location"))
        units = units.iloc[:: len(units) // MOST_POINTS + 1]
        axes.plot(units["true"], units["mean"], "o", color=BLUE, ms=2, alpha=0.35, mew=0)
        axes.vlines(group["true"], group["hdi_low"], group["hdi_high"], VERMILION, linewidth=0.6)
        axes.plot(group["true"], group["mean"], "o", color=VERMILION, ms=2.5)
        axes.axline((rows["true"].iloc[0],) * 2, slope=1, **DOTTED)
        axes.set_title(f"{model}\n{parameter}", fontsize=7.5)
    figure.supxlabel("True value (link scale)")
    figure.supylabel("Posterior mean")
    return figure


def model_recovery(tables: Tables) -> Figure:
    table = tables["model_recovery"]
    generating, selected = list(table["generating"].unique()), list(table["selected"].unique())
    cells = table.pivot(index="generating", columns="selected").loc[generating]
    shares, counts = (cells[name][selected].to_numpy(float) for name in ("share", "count"))
    figure = new_figure(1.4 + 0.36 * len(generating), 2 + 0.48 * len(selected))
    axes = figure.subplots()
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    for (row, column), count in np.ndenumerate(counts):
        ink = "white" if shares[row, column] > 0.55 else INK
        axes.text(column, row, f"{count:.0f}", ha="center", va="center", color=ink)
    axes.set_xticks(range(len(selected)), selected, rotation=35, ha="right")
    label_rows(axes, generating)
    axes.spines[:].set_visible(False)
    axes.set(xlabel="Model with the highest evidence", ylabel="Generating model")
    return figure


def calibration(tables: Tables) -> Figure:
    keys = ["parameter", "level", "term"]
    curves = tables["calibration_curves"].merge(tables["calibration"], on=["model", *keys])
    models = list(curves.groupby("model", sort=False))
    figure, panels = _grid(len(models), 2, 2.0)
    for axes, (model, rows) in zip(panels, models, strict=True):
        band = rows.drop_duplicates("position")
        axes.fill_between(band["position"], band["band_low"], band["band_high"], color="#E8E8E8")
        for (_, level, _), curve in rows.groupby(keys, sort=False):
            shade = VERMILION if not curve["uniform"].all() else INK if level == "data" else BLUE
            width, alpha = (1.2, 1) if level == "data" else (0.6, 0.6)
            axes.plot(curve["position"], curve["excess"], color=shade, lw=width, alpha=alpha)
        axes.set_title(f"{model}: {rows['verdict'].iloc[0]}")
        axes.set(xlabel="Rank of the true value (share of draws)", ylabel="Excess over uniform")
    return figure


def design_analysis(tables: Tables) -> Figure:
    table = tables["design_analysis"]
    table = table[table["model"] != UNDECIDED]
    if table["true_model"].any():
        table = table[table["true_model"] | (table["outcome"] == "detects")]
    effect = table.reindex(columns=["parameter", "term"]).fillna("").agg("\n".join, axis=1)
    heading = (table["model"] + " " + table["outcome"] + " " + effect).str.strip()
    x, series = "participants", "trials"
    if table[x].nunique() == 1:
        x, series = series, x
    outcomes = list(table.groupby(heading, sort=False))
    figure, panels = _grid(len(outcomes), 2, 2.3)
    for axes, (name, rows) in zip(panels, outcomes, strict=True):
        for size, line in rows.groupby(series):
            line_with_band(axes, line, x, "share", marker="o", label=f"{size} {series}")
        axes.set(xlabel=x.capitalize(), ylabel="Share of simulations", ylim=(-0.03, 1.03))
        axes.set_xticks(rows[x].unique())
        axes.set_title(str(name), fontsize=8)
        axes.legend()
    return figure


def prior_width(tables: Tables) -> Figure:
    table = tables["prior_width"]
    models = list(table["model"][table["width"] == 1])
    figure = new_figure(1.1 + 0.22 * len(models), 5.5)
    axes = figure.subplots()
    for index, (width, rows) in enumerate(table.groupby("width")):
        y = rows["model"].map(models.index) + 0.22 * (index - 1)
        axes.errorbar(
            rows["difference"], y, xerr=rows["mcse"], fmt="vo^"[index], label=f"× {width:g}"
        )
    label_rows(axes, models)
    axes.axvline(0, **DOTTED)
    axes.set_xlabel("Log evidence, less the best model's")
    figure.legend(title="Width of priors", loc="outside right upper")
    return figure


def later_trials(tables: Tables) -> Figure:
    rows = tables["later_trials"].query("converged")
    figure = new_figure(0.9 + 0.2 * len(rows), 5.5)
    axes = figure.subplots()
    axes.errorbar(rows["difference"], range(len(rows)), xerr=rows["difference_se"], fmt="o")
    label_rows(axes, list(rows["model"]))
    axes.axvline(0, **DOTTED)
    axes.set_xlabel("Log probability of later choices, less the best model's")
    return figure
