"""The one style of every figure, and how figures are saved."""

from collections.abc import Iterable
from dataclasses import dataclass

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import LogFormatterMathtext, NullFormatter, StrMethodFormatter

from gazefit.files import published, write_text
from gazefit.layout import Layout

# Okabe and Ito's palette, which stays distinct under the common colour-vision deficiencies.
BLUE, VERMILION, GREEN, PURPLE = "#0072B2", "#D55E00", "#009E73", "#CC79A7"
ORANGE, SKY, INK, GREY = "#E69F00", "#56B4E9", "#222222", "#8A8A8A"
COLOURS = (BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, INK, GREY)

FULL_WIDTH = 7.2  # inches: two journal columns
SIMULATED_STAMP = "Simulated data"
_STAMP_HEIGHT = 0.2  # inches

_STYLE: dict = {
    "axes.axisbelow": True,
    "axes.edgecolor": INK,
    "axes.formatter.useoffset": False,
    "axes.linewidth": 0.7,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 9,
    "axes.titleweight": "bold",
    "figure.constrained_layout.h_pad": 0.06,
    "figure.constrained_layout.w_pad": 0.06,
    "figure.labelsize": 8.5,
    "figure.titlesize": 10,
    "font.family": "DejaVu Sans",  # ships with Matplotlib, so every machine draws the same
    "font.size": 8.5,
    "image.cmap": "viridis",
    "legend.fontsize": 7.5,
    "legend.frameon": False,
    "legend.title_fontsize": 7.5,
    "lines.linewidth": 1.4,
    "lines.markersize": 4,
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "savefig.dpi": 300,
    "text.parse_math": False,  # a user's "$" is a dollar sign
    "xtick.labelsize": 7.5,
    "ytick.labelsize": 7.5,
}


@dataclass(frozen=True)
class Plate:
    """A finished figure. `name` is the stem of its files."""

    name: str
    caption: str
    figure: Figure
    simulated: bool = False
    """Whether it shows simulated data even in a study of real data."""


def new_figure(height: float, width: float = FULL_WIDTH) -> Figure:
    """An empty figure, in inches. Sets the style for the process, over any matplotlibrc."""
    mpl.rcdefaults()
    mpl.rcParams.update(_STYLE)
    return Figure(figsize=(width, height), layout="constrained")


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def save_figures(plates: Iterable[Plate], layout: Layout, *, simulated: bool) -> list[str]:
    """Write each plate as PDF and PNG, with its caption in a text file. Returns their names."""
    names = []
    for plate in plates:
        finish(plate.figure, stamped := simulated or plate.simulated)
        for kind, metadata in (("pdf", {"CreationDate": None}), ("png", {})):
            with published(layout.figures / f"{plate.name}.{kind}") as scratch:
                plate.figure.savefig(scratch, format=kind, metadata=metadata)
            plate.figure.set_layout_engine("none")  # laying out once halves the time
        caption = f"{plate.caption} {SIMULATED_STAMP}." if stamped else plate.caption
        write_text(caption + "\n", layout.figures / f"{plate.name}.txt")
        names.append(plate.name)
    return names


def finish(figure: Figure, simulated: bool) -> None:
    _plain_log_ticks(figure)
    if simulated:
        _stamp(figure)


def _plain_log_ticks(figure: Figure) -> None:
    """Matplotlib labels log axes in mathtext, which the style turns off."""
    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            if isinstance(axis.get_major_formatter(), LogFormatterMathtext):
                axis.set_major_formatter(StrMethodFormatter("{x:g}"))
                low, high = sorted(axis.get_view_interval())
                narrow = high < 10 * low
                axis.set_minor_formatter(StrMethodFormatter("{x:g}") if narrow else NullFormatter())


def _stamp(figure: Figure) -> None:
    """Add a strip below the figure, so that the stamp can cover nothing."""
    width, height = figure.get_size_inches()
    figure.set_size_inches(width, height + _STAMP_HEIGHT)
    strip = _STAMP_HEIGHT / (height + _STAMP_HEIGHT)
    figure.set_layout_engine("constrained", rect=(0, strip, 1, 1 - strip))
    figure.text(
        0.99, strip / 2, SIMULATED_STAMP, ha="right", va="center", color=VERMILION, weight="bold"
    )
