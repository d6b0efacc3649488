"""The paper's figures, with people beside the models. Every number comes from a table."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from gazefit.output.panels import DOTTED, line_with_band, title
from gazefit.output.style import (
    BLUE,
    FULL_WIDTH,
    GREY,
    INK,
    VERMILION,
    Plate,
    colour,
    new_figure,
)
from gazefit.papers.fromer2022.config import PEOPLE
from gazefit.papers.fromer2022.illustration_figure import updating

CHOICE, SECONDS = "P(first item chosen)", "Response time (s)"
RELATIVE, OVERALL = "First − second value", "Overall value − mean"
# For each effect: the labels of its two axes, and the title of its legend.
LABELS = {
    "choice_by_value": (RELATIVE, CHOICE, ""),
    "rt_by_difference": ("Value difference − mean", SECONDS, ""),
    "rt_by_overall_value": (OVERALL, SECONDS, ""),
    "duration_by_value": (OVERALL, CHOICE, "Relative\nduration"),
    "duration": ("Relative duration", CHOICE, ""),
    "consistency_by_confidence": (RELATIVE, CHOICE, "Set\nconfidence"),
    "rt_by_confidence": ("Set confidence", SECONDS, ""),
    "confidence_by_value": (OVERALL, CHOICE, "Relative\nconfidence"),
    "consistency_by_bias": (RELATIVE, CHOICE, "Confidence bias"),
    "rt_by_bias": ("Confidence bias", SECONDS, ""),
}
LINES = (
    "Lines are predictions of the same pooled regression for people and for models, with other "
    "predictors at 0; bands are 95% confidence intervals."
)
PRIORS = ("FlatPrior", "ZeroPrior")
MISCALIBRATED = ("Underconfident", "Overconfident")
MOST_COLUMNS = 8


@dataclass(frozen=True)
class Figures:
    tables: Mapping[str, pd.DataFrame]

    def plates(self) -> Iterator[Plate]:
        yield updating(self.tables["illustration"])
        effects = set(self.tables["curves"]["effect"])
        if "choice_by_value" in effects:
            yield self.behaviour()
        if rows := [name for name in ("duration_by_value", "duration") if name in effects]:
            yield self.grid(
                "figure3_attention",
                "Figure 3. How the first item's share of presentation time (less 0.5) bears on "
                "choice, by overall value and on average.",
                rows,
                PRIORS,
            )
        wanted = ("consistency_by_confidence", "rt_by_confidence", "confidence_by_value")
        if rows := [name for name in wanted if name in effects]:
            yield self.grid(
                "figure4_confidence",
                "Figure 4. How confidence in both items (set confidence) and in the first over "
                "the second (relative confidence) bears on choice and response time.",
                rows,
                ("AverageConfidence",),
            )
        if {"choice_by_value", "consistency_by_bias", "rt_by_bias"} <= effects:
            yield self.overconfidence()
        if self.models:
            yield self.effect_sizes()

    @property
    def models(self) -> list[str]:
        return list(self.tables["simulations"]["model"])

    def label(self, source: str) -> str:
        converged = self.tables["simulations"].set_index("model")["converged"]
        return source if converged.get(source, True) else f"{source}\n(not converged)"

    def sources(self, alternatives: Sequence[str]) -> list[str]:
        """The paper's order of panels, then models that the paper does not have."""
        papers = ("Bayesian", "AverageConfidence", *PRIORS, *MISCALIBRATED)
        others = [name for name in self.models if name not in papers]
        wanted = ["Bayesian", PEOPLE, *alternatives, *others]
        return [name for name in wanted if name in (PEOPLE, *self.models)][:MOST_COLUMNS]

    def draw(self, axes: Axes, effect: str, source: str, **line: Any) -> None:
        table = self.tables["curves"]
        rows = table[(table["effect"] == effect) & (table["source"] == source)]
        levels = list(rows.groupby("level"))
        shades = (VERMILION, GREY, BLUE) if len(levels) > 1 else (INK,)
        for shade, (level, part) in zip(shades, levels, strict=False):
            style: dict = {"color": shade, "label": f"{level:g}".replace("-", "−")} | line
            line_with_band(axes, part, "x", **style)
        axes.set(xlabel=LABELS[effect][0], ylabel=LABELS[effect][1])
        if LABELS[effect][1] == CHOICE:
            axes.axhline(0.5, **DOTTED)

    def behaviour(self) -> Plate:
        figure = new_figure(2.6)
        binned = self.tables["binned"]
        effects = ("choice_by_value", "rt_by_difference", "rt_by_overall_value")
        panels = figure.subplots(1, 3)
        panels[2].sharey(panels[1])
        for axes, effect in zip(panels, effects, strict=True):
            points = binned[binned["effect"] == effect]
            axes.plot(points["x"], points["mean"], "o", color=INK, zorder=3)
            self.draw(axes, effect, PEOPLE, label=PEOPLE)
            for index, name in enumerate(name for name in self.sources(()) if name != PEOPLE):
                self.draw(axes, effect, name, label=self.label(name), color=colour(index))
        panels[0].legend()
        caption = (
            "Figure 2B. Choice by relative value, and response time by the difference between the "
            f"ratings and by their mean. Points are people's binned means. {LINES}"
        )
        return Plate("figure2_behaviour", caption, figure)

    def grid(self, name: str, caption: str, effects: list[str], others: Sequence[str]) -> Plate:
        sources = self.sources(others)
        column = max(1.4, 0.1 * max(map(len, sources)) + 0.2)  # inches, with room for its title
        figure = new_figure(1.9 * len(effects) + 0.2, max(FULL_WIDTH, column * len(sources) + 1.2))
        rows = figure.subplots(len(effects), len(sources), sharey="row", squeeze=False)
        for row, effect in zip(rows, effects, strict=True):
            for axes, source in zip(row, sources, strict=True):
                self.draw(axes, effect, source)
                axes.set_ylabel(axes.get_ylabel() if axes is row[0] else "")
            if legend := LABELS[effect][2]:
                row[-1].legend(title=legend, loc="center left", bbox_to_anchor=(1, 0.5))
        for axes, letter, source in zip(rows[0], ascii_uppercase, sources, strict=False):
            title(axes, letter, self.label(source))
        return Plate(name, f"{caption} {LINES}", figure)

    def overconfidence(self) -> Plate:
        order = (MISCALIBRATED[0], "Bayesian", MISCALIBRATED[1])
        shades = dict(zip(order, (VERMILION, GREY, BLUE), strict=True))
        models = [name for name in order if name in self.models]
        figure = new_figure(4.6, 6)
        (choice, people_choice), (speed, people_speed) = figure.subplots(2, 2)
        quartiles = self.tables["simulations"].set_index("model")
        for position, name in enumerate(models):
            self.draw(choice, "choice_by_value", name, label=self.label(name), color=shades[name])
            low, median, high = quartiles.loc[name, ["rt_q25", "rt_median", "rt_q75"]]
            speed.vlines(position, low, high, color=shades[name])
            speed.plot(position, median, "o", color=shades[name])
        speed.set_xticks(range(len(models)), [self.label(name) for name in models])
        speed.set(ylabel="Response time (s), quartiles")
        speed.margins(x=0.25)
        self.draw(people_choice, "consistency_by_bias", PEOPLE)
        self.draw(people_speed, "rt_by_bias", PEOPLE)
        people_choice.sharey(choice)
        people_choice.set_ylim(0, 1)
        if models:
            choice.legend()
        people_choice.legend(title=LABELS["consistency_by_bias"][2])
        title(choice, "A", "Models")
        title(people_choice, "B", PEOPLE)
        caption = (
            "Figure 5. Consistency and speed in models that misjudge the precision of their "
            f"samples (A), and in people by their mean confidence (B). {LINES}"
        )
        return Plate("figure5_overconfidence", caption, figure)

    def effect_sizes(self) -> Plate:
        table = self.tables["statistics"]
        targets = table.loc[table["target"].fillna(False).astype(bool), "statistic"]
        shown = table["statistic"].isin([*targets, "accuracy", "rt_q25", "rt_median", "rt_q75"])
        panels = list(table[shown].groupby("statistic", sort=False))
        lines = -(-len(panels) // 4)
        figure = new_figure(lines * (0.65 + 0.15 * len(self.models)))
        grid = figure.subplots(lines, 4, sharey=True, squeeze=False)
        for axes, (statistic, rows) in zip(grid.flat, panels, strict=False):
            people, models = rows.iloc[0], rows.iloc[1:]
            axes.axvspan(people["hdi_low"], people["hdi_high"], color=GREY, alpha=0.3, linewidth=0)
            axes.axvline(people["value"], color=INK, linewidth=0.8)
            fills = [BLUE if target else "white" for target in models["target"]]
            axes.scatter(models["value"], range(len(models)), 16, fills, edgecolors=BLUE, zorder=3)
            heading = str(statistic).replace("_", " ").replace(": ", "; ").replace(":", "\n× ")
            axes.set_title(heading.replace("; ", ": "), fontsize=7, fontweight="normal")
            axes.margins(x=0.12)
            axes.locator_params(axis="x", nbins=4)
        for axes in grid.flat[len(panels) :]:
            axes.remove()
        labels = [self.label(name).replace("\n", " ") for name in self.models]
        grid[0, 0].set_yticks(range(len(labels)), labels)
        grid[0, 0].set_ylim(len(labels) - 0.4, -0.6)
        caption = (
            "Accuracy, quartiles of response time (rt, in seconds) and any pooled regression "
            "coefficient that a model was fitted to: in people (line, with its 95% confidence "
            "interval) and in each model (points, filled where the model was fitted to it)."
        )
        return Plate("effect_sizes", caption, figure)
