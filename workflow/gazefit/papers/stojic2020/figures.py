"""The figures of the paper, with their numbers and letters, from any study's results."""

from collections.abc import Iterator

from gazefit.output.style import Plate
from gazefit.report.figures import behaviour
from gazefit.report.figures.behaviour import block_panel, gaze_density_panel, rank_panel
from gazefit.report.figures.comparisons import BASELINE, evidence_panel, prediction_panel
from gazefit.report.figures.panels import compose
from gazefit.report.figures.parameters import posterior_panel
from gazefit.report.findings.results import Results


def paper_plates(results: Results) -> Iterator[Plate]:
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
