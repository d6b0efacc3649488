"""Figure 1: how sampling and confidence move a belief away from the prior."""

import pandas as pd

from gazefit.output.panels import title
from gazefit.output.style import BLUE, GREY, INK, VERMILION, Plate, new_figure


def updating(table: pd.DataFrame) -> Plate:
    figure = new_figure(4.2)
    layout: list = [
        ["sampling above", "confidence above", "bias"],
        ["sampling below", "confidence below", "choice"],
    ]
    panels = figure.subplot_mosaic(layout)
    for panel, rows in table.groupby("panel"):
        axes = panels[str(panel)]
        shades = (
            (BLUE, GREY, VERMILION) if panel == "choice" else (GREY, "#9ECAE1", BLUE, "#08306B")
        )
        for shade, (curve, part) in zip(shades, rows.groupby("curve", sort=False), strict=False):
            axes.plot(part["x"], part["y"], color=shade, label=curve)
        if pd.notna(value := rows["true_value"].iloc[0]):
            axes.axvline(value, color=INK, linewidth=0.8, linestyle="--")
            axes.set(xlabel="Value", ylabel="Belief", yticks=[])
    panels["bias"].set(xlabel="True value", ylabel="Estimate − true value")
    panels["choice"].set(xlabel="Value of both items", ylabel="P(first item chosen)")
    panels["choice"].legend(title="Samples or confidence", loc="upper center")
    panels["choice"].set(ylim=(0, 1.55), yticks=[0, 0.5, 1])
    panels["choice"].spines["left"].set_bounds(0, 1)
    for letter, name, text in zip(
        "ABC", layout[0], ("Sampling", "Confidence", "Bias"), strict=True
    ):
        title(panels[name], letter, text)
    panels["sampling above"].legend(loc="upper left")
    panels["confidence above"].legend(loc="upper left")
    caption = (
        "Figure 1. Eq. 2 at illustrative values, with no data. More samples (A) and higher "
        "confidence (B) move the belief from the prior toward the true value (dashed): up for a "
        "better-than-average item, down for a worse one. What is left of the prior biases "
        "estimates (C, top; colours as in A), so the better-known of two equal items is chosen "
        "more when both are good and less when both are poor (C, bottom)."
    )
    return Plate("figure1_updating", caption, figure)
