"""Which figures a study gets."""

from collections.abc import Iterator

from gazefit.bandit.checks import presentation as checks
from gazefit.bandit.figures import behaviour, comparisons, parameters
from gazefit.bandit.figures.behaviour import block_panel, gaze_density_panel, rank_panel
from gazefit.bandit.figures.comparisons import BASELINE, evidence_panel, prediction_panel
from gazefit.bandit.figures.panels import compose
from gazefit.bandit.figures.parameters import posterior_panel
from gazefit.bandit.findings.results import Results
from gazefit.output.style import Plate


def plates(results: Results) -> Iterator[Plate]:
    yield from _paper(results) if results.follows_paper else _data(results)
    yield from behaviour.block_plates(results)
    yield from comparisons.evidence_plates(results)
    yield from comparisons.prediction_plates(results)
    yield from parameters.posterior_plates(results)
    yield from parameters.effect_plates(results)
    yield from parameters.regression_plates(results)
    yield from checks.plates(results.tables)


def _data(results: Results) -> Iterator[Plate]:
    yield from behaviour.reward_plates(results, "rewards", "")
    gaze = [gaze_density_panel(results, measure) for measure in ("gaze_seconds", "feedback_gaze")]
    panels = filter(None, [rank_panel(results), *gaze])
    yield from compose("behaviour", "Behaviour.", dict(zip("ABC", panels, strict=False)))


def _paper(results: Results) -> Iterator[Plate]:
    """Those of Stojić et al. (2020), with their numbers and letters."""
    learners = results.study.comparisons.get("learning_and_choice") or []
    yield from behaviour.reward_plates(results, "figure-1C", "Figure 1C. ")
    yield from compose(
        "figure-2",
        "Figure 2. Learning and choice.",
        {
            "A": rank_panel(results),
            "B": evidence_panel(results, "learning_and_choice"),
            "C": prediction_panel(results, [*learners, BASELINE]),
            "D": posterior_panel(results, "KFL-UCB", "uncertainty_bonus"),
        },
    )
    with_gaze = [name for name in ("KFL-aUCB", "Gaze") if name in results.study.fitted]
    yield from compose(
        "figure-3",
        "Figure 3. Gaze before the choice.",
        {
            "A": gaze_density_panel(results, "gaze_seconds"),
            "B": posterior_panel(results, "RF-Val-Unc", "value_slope"),
            "C": posterior_panel(results, "RF-Val-Unc", "uncertainty_slope"),
            "D": evidence_panel(results, "relative_fixation"),
            "E": evidence_panel(results, "gaze_in_choice"),
            "F": prediction_panel(results, with_gaze and [*with_gaze, "KFL-UCB", BASELINE]),
            "G": posterior_panel(results, "KFL-aUCB", "gaze_floor"),
            "H": posterior_panel(results, "KFL-aUCB", "uncertainty_bonus"),
        },
    )
    yield from compose(
        "figure-4",
        "Figure 4. Gaze on the outcome.",
        {
            "A": gaze_density_panel(results, "feedback_gaze"),
            "B": block_panel(results, "feedback_gaze"),
            "C": posterior_panel(results, "AF-uPE", "unsigned_error_slope"),
            "D": posterior_panel(results, "aKFL-UCB", "laziness_slope"),
        },
    )
