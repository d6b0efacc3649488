"""Figures made of lettered panels."""

import math
import textwrap
from collections.abc import Callable
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gazefit.output.panels import title
from gazefit.output.style import FULL_WIDTH, Plate, new_figure

PANEL_HEIGHT = 2.3  # inches


@dataclass(frozen=True)
class Panel:
    title: str
    caption: str
    draw: Callable[[Axes], None]
    key: str = ""
    """What the marks mean. A figure says it once for all its panels."""


def grid(
    count: int, columns: int, row_height: float, aligned: bool = True
) -> tuple[Figure, list[Axes]]:
    """A figure of `count` axes, each as wide as if the figure had all its `columns`.

    Axes that are not `aligned` leave no room for their neighbours' legends and labels.
    """
    used, rows = min(count, columns), math.ceil(count / columns)
    figure = new_figure(rows * row_height, max(FULL_WIDTH * used / columns, FULL_WIDTH / 2))
    cells = figure.add_gridspec(rows, used)
    if aligned:
        return figure, [figure.add_subplot(cells[index]) for index in range(count)]
    return figure, [figure.add_subfigure(cells[index]).add_subplot() for index in range(count)]


def compose(name: str, heading: str, panels: dict[str, Panel | None]) -> list[Plate]:
    """The figure of those panels that can be drawn, by letter; nothing if none can."""
    present = {letter: panel for letter, panel in panels.items() if panel}
    if not present:
        return []
    figure, cells = grid(len(present), 2, PANEL_HEIGHT, aligned=False)
    captions = [heading]
    for axes, (letter, panel) in zip(cells, present.items(), strict=True):
        panel.draw(axes)
        lettered = len(panels) > 1
        title(axes, letter * lettered, panel.title)
        captions.append(f"({letter}) " * lettered + panel.caption)
    captions += filter(None, dict.fromkeys(panel.key for panel in present.values()))
    if absent := [letter for letter in panels if letter not in present]:
        captions.append(f"Left out for want of their data or models: {', '.join(absent)}.")
    return [Plate(name, " ".join(captions), figure)]


def legend_beside(axes: Axes, heading: str | None = None) -> None:
    """Outside the axes, where it can cover nothing."""
    axes.legend(
        axes.lines,
        [str(line.get_label()) for line in axes.lines],
        title=heading,
        loc="upper left",
        bbox_to_anchor=(1, 1),
        handlelength=1.6,
        borderaxespad=0.2,
        alignment="left",
    )


def whole_ticks(axes: Axes) -> None:
    axes.locator_params(axis="x", integer=True, nbins=7)


def wrapped(text: str, width: int, most_lines: int = 4) -> str:
    lines = textwrap.wrap(str(text), width)
    return "\n".join(lines[:most_lines]) + ("…" if len(lines) > most_lines else "")
