"""Figures that set models side by side: their evidence, and the choices that they predict."""

from collections.abc import Iterator, Sequence
from itertools import batched
from math import ceil

from matplotlib.axes import Axes

from gazefit.output.cells import probability
from gazefit.output.style import BLUE, GREY, INK, VERMILION, Plate, colour, new_figure
from gazefit.report.figures.panels import Panel, grid, legend_beside, whole_ticks, wrapped
from gazefit.report.findings.ranking import ERRORS
from gazefit.report.findings.results import Results
from gazefit.report.labels import NOT_CONVERGED, OBSERVATIONS

MOST_LINES = 5
BASELINE = "Fixed"
NAME_WIDTH = 30  # characters
EVIDENCE_KEY = (
    f"A grey bar is a model's distance from the first. The black line at its end is ± {ERRORS} "
    "Monte Carlo errors, often too short to see. Probabilities assume equal prior odds."
)


def _subject(comparison: str) -> str:
    if comparison in OBSERVATIONS:
        return f"models of {OBSERVATIONS[comparison]}"
    return f"the models in {comparison}"


def evidence_panel(results: Results, comparison: str) -> Panel | None:
    ranking = results.rankings.get(comparison)
    if ranking is None or not ranking.has_rivals:
        return None
    ranked, left_out = ranking.ranked, ranking.left_out
    sources = [model.name for model in results.study.generating_models.values()]
    names = [*ranked.index, *left_out]

    def draw(axes: Axes) -> None:
        places = range(len(ranked))
        shades = [BLUE if model == ranking.winner else GREY for model in ranked.index]
        axes.barh(places, -ranked["behind"], 0.6, color=GREY, alpha=0.35)
        axes.errorbar(
            -ranked["behind"], places, xerr=ERRORS * ranked["mcse"], fmt="none", color=INK
        )
        axes.scatter(-ranked["behind"], places, 16, shades, zorder=3)
        axes.use_sticky_edges = False
        labels = [wrapped(name, NAME_WIDTH) + " *" * (name in sources) for name in names]
        axes.set_yticks(range(len(names)), labels)
        axes.set(xlabel="Log evidence less the highest (nats)", ylim=(len(names) - 0.5, -0.5))
        axes.locator_params(axis="x", nbins=5)
        verdicts = [probability(value) for value in ranked["probability"]]
        verdicts += [NOT_CONVERGED if m in results.unconverged else "unreliable" for m in left_out]
        right = axes.secondary_yaxis("right")
        right.set_yticks(range(len(names)), verdicts)
        right.set_ylabel("Probability")
        right.spines["right"].set_visible(False)
        for side in (axes, right):
            side.tick_params(axis="y", length=0)
            for label in side.get_yticklabels()[len(ranked) :]:
                label.set_color(VERMILION)

    caption = f"Evidence for {_subject(comparison)}."
    caption += " The error could change which model is first." * (ranking.winner is None)
    caption += " The probabilities leave out the models in orange." * bool(left_out)
    caption += " The model marked * generated the data." * bool({*sources} & {*names})
    return Panel("Model evidence", caption, draw, EVIDENCE_KEY)


def evidence_plates(results: Results) -> Iterator[Plate]:
    for comparison, members in results.study.ranked.items():
        if panel := evidence_panel(results, comparison):
            lines = max(wrapped(name, NAME_WIDTH).count("\n") for name in members)
            figure = new_figure(0.85 + len(members) * (0.2 + 0.12 * lines))
            panel.draw(axes := figure.add_subplot())
            axes.set_title(wrapped(f"Evidence for {_subject(comparison)}", 50))
            yield Plate(f"evidence-{comparison}", f"{panel.caption} {panel.key}", figure)


def prediction_panel(results: Results, models: Sequence[str], width: int = 14) -> Panel | None:
    """`width` is that of the legend, in characters."""
    curves = {name: results.rows("choice_probability", model=name) for name in models}
    curves = {name: rows for name, rows in curves.items() if len(rows)}
    if not curves.keys() - {BASELINE}:
        return None
    first = next(iter(curves.values()))

    def draw(axes: Axes) -> None:
        for index, (name, rows) in enumerate(curves.items()):
            label = wrapped(name, width, 6) + f"\n({NOT_CONVERGED})" * (name in results.unconverged)
            style, shade = (":", INK) if name == BASELINE else ("-", colour(index))
            thick = max(2.0 - 0.3 * index, 0.8)  # so that a line hides none before it
            axes.plot(rows["trial"], rows["rolling_mean"], style, c=shade, label=label, lw=thick)
        axes.plot(first["trial"], first["chance"], "--", color=GREY, lw=1, label="chance")
        axes.set(xlabel="Trial of the game", ylabel="Probability of the choice")
        whole_ticks(axes)
        legend_beside(axes)

    window = first["window"].iloc[0]
    caption = "Mean probability that each model gives to the choices that it was fitted to"
    caption += f", over a rolling window of {window} trials." if window > 1 else "."
    return Panel("Choices predicted", caption, draw)


def prediction_plates(results: Results) -> Iterator[Plate]:
    models = results.rows("choice_probability").get("model", [])
    if not (models := list(dict.fromkeys(models))):
        return
    groups = list(batched(models, ceil(len(models) / ceil(len(models) / MOST_LINES)), strict=False))
    panels = [panel for group in groups if (panel := prediction_panel(results, group, 40))]
    if panels:
        figure, cells = grid(len(panels), 1, 2.6 if len(panels) == 1 else 2.1)
        for axes, panel in zip(cells, panels, strict=True):
            axes.sharey(cells[0])
            panel.draw(axes)
        yield Plate("choice-probability", panels[0].caption, figure)
