"""Small panels that draw ready-made numbers on one Matplotlib axes."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from gazefit.output.style import BLUE, GREY, INK

DOTTED: dict = {"color": GREY, "linewidth": 0.7, "linestyle": ":", "zorder": 0}  # a reference line
_MANY_UNITS = 200


def title(axes: Axes, letter: str, text: str = "") -> None:
    axes.set_title(f"{letter}  {text}".strip())


def intervals(axes: Axes, table: pd.DataFrame, labels: list[str], reference: float | None) -> None:
    """A forest plot of `mean`, `hdi_low` and `hdi_high`: one labelled line for each row."""
    rows = range(len(table))
    axes.hlines(rows, table["hdi_low"], table["hdi_high"], color=BLUE)
    axes.plot(table["mean"], rows, "o", color=BLUE)
    if reference is not None:
        axes.axvline(reference, **DOTTED)
    label_rows(axes, labels)


def label_rows(axes: Axes, labels: list[str]) -> None:
    """Name the lines at 0, 1 and so on, from the top down."""
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)


def posterior(
    axes: Axes,
    grid: ArrayLike,
    density: ArrayLike,
    hdi: tuple[float, float],
    *,
    mean: float | None = None,
    units: ArrayLike | None = None,
    generating: float | None = None,
    color: str = BLUE,
) -> None:
    """A density with its HDI as a bar below it, and under that one dot for each unit's estimate."""
    height = np.asarray(density, float) / np.max(np.asarray(density, float))
    axes.fill_between(grid, height, color=color, alpha=0.25, linewidth=0)
    axes.plot(grid, height, color=color, linewidth=1)
    axes.plot(hdi, [-0.07, -0.07], color=INK, linewidth=2.2, solid_capstyle="butt", label="95% HDI")
    if mean is not None:
        axes.plot(mean, -0.07, "o", color=INK, markerfacecolor="white")
    if units is not None:
        values = np.asarray(units, float)
        jitter = np.arange(values.size) * 0.618034 % 1  # evenly spread, with no random numbers
        size = 2.5 if values.size <= _MANY_UNITS else 1.2
        axes.plot(values, -0.17 - 0.12 * jitter, "o", color=color, alpha=0.5, ms=size, mew=0)
    if generating is not None:
        axes.axvline(generating, color=INK, linewidth=0.9, linestyle="--", label="generating value")
    axes.set_ylim(-0.15 if units is None else -0.35, 1.05)
    axes.set_yticks([])
    axes.spines["left"].set_visible(False)
    axes.locator_params(axis="x", nbins=4)


def line_with_band(axes: Axes, table: pd.DataFrame, x: str, y: str = "mean", **line: Any) -> None:
    """A line through the columns `x` and `y`, shaded between `hdi_low` and `hdi_high`."""
    rows = table.sort_values(x)
    (drawn,) = axes.plot(rows[x], rows[y], **line)
    low, high = rows["hdi_low"], rows["hdi_high"]
    axes.fill_between(rows[x], low, high, color=drawn.get_color(), alpha=0.2, linewidth=0)
