"""Which figures a study gets."""

from collections.abc import Iterator

from gazefit.output.style import Plate
from gazefit.report.checks import presentation as checks
from gazefit.report.figures import behaviour, comparisons, parameters
from gazefit.report.figures.behaviour import gaze_density_panel, rank_panel
from gazefit.report.figures.panels import compose
from gazefit.report.findings.results import Results


def plates(results: Results) -> Iterator[Plate]:
    """Those of every study. It also gets `data_plates`, or a paper's in their place."""
    yield from behaviour.block_plates(results)
    yield from comparisons.evidence_plates(results)
    yield from comparisons.prediction_plates(results)
    yield from parameters.posterior_plates(results)
    yield from parameters.effect_plates(results)
    yield from parameters.regression_plates(results)
    yield from checks.plates(results.tables)


def data_plates(results: Results) -> Iterator[Plate]:
    yield from behaviour.reward_plates(results, "rewards", "")
    gaze = [gaze_density_panel(results, measure) for measure in ("gaze_seconds", "feedback_gaze")]
    panels = filter(None, [rank_panel(results), *gaze])
    yield from compose("behaviour", "Behaviour.", dict(zip("ABC", panels, strict=False)))
