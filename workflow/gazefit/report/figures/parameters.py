"""Figures of estimates: posteriors of parameters, effects on them, and regression coefficients."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gazefit.model.catalogue import Model
from gazefit.output.panels import intervals, posterior
from gazefit.output.style import BLUE, GREY, INK, VERMILION, Plate, new_figure
from gazefit.regression.config import INTERCEPT
from gazefit.report.figures.panels import Panel, grid, wrapped
from gazefit.report.findings.results import Results
from gazefit.report.labels import MEASURES, NOT_CONVERGED, symbol_and_units

MOST_INTERVALS = 45  # in one panel
MOST_PANELS = 12
LABEL_WIDTH = 44  # characters
MEANS = "Posterior means and 95% HDIs."
FAILED = " This fit has not converged: do not use these values."


def _posterior_key(results: Results, rows: pd.DataFrame) -> str:
    """What the marks mean, for these rows of the table of parameters."""
    key = "A shaded curve is a group-level posterior, above its mean and 95% HDI."
    if (units := rows[rows["level"] == "unit"])["term"].any():
        key += f" Dots are the posterior means of each {results.study.unit} in each condition."
    elif len(units):
        key += f" Dots are the posterior means of each {results.study.unit}."
    return key


def _remarks(rows: pd.DataFrame) -> str:
    true = "generating" in rows and rows.loc[rows["level"] == "group", "generating"].notna().any()
    return " Dashed: the generating value." * bool(true) + FAILED * (not rows["converged"].all())


def posterior_panel(results: Results, model: str, parameter: str) -> Panel | None:
    group = results.estimate(model, parameter)
    curve = results.rows("posterior_curves", model=model, parameter=parameter, level="group")
    if group is None or curve.empty:
        return None
    rows = results.rows("parameters", model=model, parameter=parameter)
    each = rows.loc[rows["level"] == "unit", "mean"]
    symbol, units = symbol_and_units(results.study.fitted[model], parameter)

    def draw(axes: Axes) -> None:
        true = group.get("generating")
        posterior(
            axes,
            curve["x"],
            curve["density"],
            (group["hdi_low"], group["hdi_high"]),
            mean=group["mean"],
            units=each if len(each) else None,
            generating=None if pd.isna(true) else true,
            color=BLUE if group["converged"] else GREY,
        )
        axes.set_xlabel(f"{symbol} ({units})" if units else symbol)
        axes.set_ylabel("Posterior density")

    failed = f", {NOT_CONVERGED}" * (not group["converged"])
    caption = f"{parameter} in {model}.{_remarks(rows)}"
    return Panel(f"{symbol} in {model}{failed}", caption, draw, _posterior_key(results, rows))


def _head(figure: Figure, text: str, converged: bool) -> None:
    """A heading, for which the figure grows."""
    width, height = figure.get_size_inches()
    text = wrapped(text if converged else f"{text} ({NOT_CONVERGED})", int(width * 9), 6)
    figure.set_size_inches(width, height + 0.1 + 0.17 * len(text.splitlines()))
    figure.suptitle(text, x=0.01, ha="left", weight="bold", color=INK if converged else VERMILION)


def posterior_plates(results: Results) -> Iterator[Plate]:
    for name, model in results.listed.items():
        rows = results.rows("parameters", model=name)
        figure, caption = (_own_program if model.stan else _hierarchy)(results, model, rows)
        _head(figure, name, name not in results.unconverged)
        described = f"{name}: {model.description}" if model.description else name
        yield Plate(f"posterior-{name}", f"{described.rstrip('.')}. {caption}", figure)


def _hierarchy(results: Results, model: Model, rows: pd.DataFrame) -> tuple[Figure, str]:
    names = rows.loc[rows["level"] == "group", "parameter"]
    figure, cells = grid(len(names), 4 if len(names) in (4, 7, 8) or len(names) > 9 else 3, 1.4)
    for axes, name in zip(cells, names, strict=True):
        if panel := posterior_panel(results, model.name, name):
            panel.draw(axes)
        else:
            axes.set_axis_off()
            axes.text(0, 0.5, "All draws are equal.")
        axes.set_title(wrapped(name, 24, 2), fontsize=8, fontweight="normal")
        axes.set_ylabel("Density" if axes.get_subplotspec().is_first_col() else "")  # type: ignore[union-attr]
        axes.xaxis.label.set_fontsize(8)
    return figure, _posterior_key(results, rows) + _remarks(rows)


def _own_program(results: Results, model: Model, rows: pd.DataFrame) -> tuple[Figure, str]:
    rows = rows.dropna(subset="mean")
    index = rows["term"].map(lambda term: term and f"[{term}]")
    labelled = rows.assign(term=rows["parameter"] + index).groupby("parameter", sort=False)
    return _forests([("", f"{name} (the program's own units)", r) for name, r in labelled], None)


def _forests(
    panels: list[tuple[str, str, pd.DataFrame]], reference: float | None = 0
) -> tuple[Figure, str]:
    """Stacked forest plots, each from a title, an axis label and rows with a `term`."""
    shown = [(top, label, rows.head(MOST_INTERVALS)) for top, label, rows in panels[:MOST_PANELS]]
    heights = [
        len(rows) * (0.19 + 0.12 * max(wrapped(t, LABEL_WIDTH).count("\n") for t in rows["term"]))
        for *_, rows in shown
    ]
    margins = sum(0.75 if heading else 0.55 for heading, *_ in shown)
    figure = new_figure(sum(heights) + margins)
    cells = figure.subplots(len(shown), squeeze=False, height_ratios=heights)[:, 0]
    marked = False
    for axes, (heading, label, rows) in zip(cells, shown, strict=True):
        intervals(axes, rows, [wrapped(term, LABEL_WIDTH) for term in rows["term"]], reference)
        if "generating" in rows and rows["generating"].notna().any():
            axes.plot(rows["generating"], range(len(rows)), "x", color=INK)
            marked = True
        axes.set_title(wrapped(heading, 50, 2), color=INK if rows["converged"].all() else VERMILION)
        axes.set_xlabel(wrapped(label, 70, 2))
    caption = MEANS + " Crosses mark the generating values." * marked
    if sum(len(rows) for *_, rows in shown) < sum(len(rows) for *_, rows in panels):
        caption += " Only the first are shown; the table has them all."
    if not all(rows["converged"].all() for *_, rows in shown):
        caption += f" Do not use the values of a fit marked as {NOT_CONVERGED}."
    return figure, caption


def effect_plates(results: Results) -> Iterator[Plate]:
    for name, model in results.with_effects.items():
        # Slopes and differences are in other units, so each column has its own axis.
        keys = ["parameter", "by"]
        effects = results.rows("parameters", model=name, level="effect")
        effects = effects.merge(results.rows("effects", model=name)[[*keys, "term"]])
        links = {parameter.name: parameter.link for parameter in model.parameters}
        figure, caption = _forests(
            [
                (f"{by} on {on}", f"Effect ({links[str(on).partition('[')[0]]} link scale)", rows)
                for (on, by), rows in effects.groupby(keys, sort=False)
            ]
        )
        _head(figure, f"Effects in {name}", name not in results.unconverged)
        meaning = "differences between two levels, or slopes per unit of a column of numbers"
        yield Plate(f"effects-{name}", f"Effects in {name}: {meaning}. {caption}", figure)

        panels = []
        for on, rows in results.rows("parameters", model=name, level="group mean").groupby(
            "parameter", sort=False
        ):
            symbol, units = symbol_and_units(model, str(on))
            panels.append((str(on), f"{symbol} ({units})" if units else symbol, rows))
        if panels:
            figure, caption = _forests(panels, None)
            _head(figure, f"Groups in {name}", name not in results.unconverged)
            yield Plate(
                f"groups-{name}", f"The typical value in each group, in {name}. {caption}", figure
            )


def regression_plates(results: Results) -> Iterator[Plate]:
    panels = []
    for name, regression in results.study.formulas.items():
        rows = results.rows("regressions", regression=name)
        if len(rows) and len(slopes := rows[rows["term"] != INTERCEPT]):
            outcome = MEASURES.get(regression.outcome, regression.outcome)
            units = "log odds" if regression.family == "bernoulli" else outcome
            failed = f" ({NOT_CONVERGED})" * (name in results.unconverged)
            panels.append((name + failed, f"Coefficient: {units}", slopes))
    if panels:
        figure, caption = _forests(panels)
        yield Plate(
            "regressions", f"Regression coefficients, but for intercepts. {caption}", figure
        )
