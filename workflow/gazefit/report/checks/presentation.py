"""What the checks add to a study's figures and report. Any of their tables may be absent."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from matplotlib.figure import Figure

from gazefit.inference.calibration import FALSE_ALARMS, MOST_FAILED
from gazefit.inference.predictive import MISFIT_BELOW
from gazefit.inference.sensitivity import LEAST_INFORMATION, SENSITIVE
from gazefit.output.content import Picture, Section, Table
from gazefit.output.style import Plate
from gazefit.report.checks import figures
from gazefit.report.checks import verdicts as say
from gazefit.report.checks.wording import FIGURES, Tables, present

Sentences = Callable[[Tables], Iterator[str]]
LEFT_OUT = "Fits that have not converged, and your own Stan programs, are left out."
TRUTH = (
    "Data sets are simulated on the study's own design, for new units. The true group parameters "
    "are drawn from the generating model's posterior or prior, as the table says."
)


@dataclass(frozen=True)
class Check:
    name: str
    """Of its main table, and of its figure."""
    title: str
    verdict: Sentences
    draw: Callable[[Tables], Figure]
    figure_caption: str
    table_caption: str
    method: str
    details: Sequence[Sentences] = ()
    hidden: Sequence[str] = ()
    """Columns that only the CSV file shows."""


CHECKS = [
    Check(
        "predictive",
        "Posterior predictive checks",
        say.predictive,
        figures.predictive,
        "Behaviour beside data simulated from the fitted models (means and 95% HDIs). Each "
        "comparison shows its two models with the highest evidence, and the one with the lowest. "
        "Where a panel of times has three lines, they are the 10%, 50% and 90% quantiles.",
        f"A curve agrees with the data unless its p-value is below {MISFIT_BELOW:g}.",
        "Choice models play whole games from their own choices, with their fitted parameters "
        "and any recorded gaze. Where the data do not say what an option would have paid, the "
        "reward is drawn from a normal model of the recorded rewards, in which each option's mean "
        "may differ between games and drift; binary rewards stay binary. A simulated trial that "
        "outlasts its recorded looks draws more from the other trials'. Fixation regressions keep "
        f"the recorded choices, and draw new gaze. {LEFT_OUT}",
        hidden=["family"],
    ),
    Check(
        "loo",
        "Cross-validation",
        say.loo,
        figures.loo,
        "Prediction of held-out data, with one standard error of the paired difference, "
        "beside the log evidence. A star marks a model with an unreliable estimate for someone.",
        "Cross-validation beside the evidence. The elpd is the log probability of the held-out "
        "data, so higher is better. A high Pareto k makes an estimate unreliable.",
        "Each participant's data are predicted from everyone else's, with that person's own "
        "parameters unknown, by Pareto-smoothed importance sampling. Standard errors are over "
        "participants. With one participant whose games have their own parameters, games are held "
        "out instead. Your own Stan program holds out each element of its log_lik, and only "
        "models that hold out the same thing can be compared. Fits that have not converged are "
        "left out.",
        hidden=["family", "observations", "sample_size", "se", "log_evidence"],
    ),
    Check(
        "prevalence",
        "Who uses which model",
        say.prevalence,
        figures.prevalence,
        "Left: each model's share of the population, with its 95% HDI; the dotted line is equal "
        "shares. Right: each participant's probability of each model, under equal prior odds. A "
        "star marks someone with an unreliable estimate.",
        "Shares of the population. The protected exceedance is the probability that a model is "
        "the commonest, allowing for the chance that all are equally common.",
        "Each participant's evidence is the probability of their data, given a group fitted to "
        "everyone else as if all used that model. Random-effects selection (Stephan et al. 2009; "
        "Rigoux et al. 2014) turns these into shares. A model that contains another can describe "
        "that one's users too, so it tends to take part of their share. Only ranked models take "
        "part, without your own Stan programs.",
    ),
    Check(
        "prior_sensitivity",
        "Sensitivity to the priors",
        say.uninformed,
        figures.prior_sensitivity,
        "Group-level parameters, with one dot for each model. Orange ones are not informed by the "
        "data. Dotted lines are the thresholds; values below 0.001 are drawn at 0.001.",
        "Power-scaling, and the information that the data add to each prior.",
        "ArviZ raises the group-level priors, or the likelihood, to a power near 1 and measures "
        f"how far each posterior moves. The prior matters at {SENSITIVE:g} or more. A parameter is "
        f"not informed if its posterior is within {LEAST_INFORMATION:g} nats of its prior. The "
        f"sensitivity to the likelihood is noisy with many units, and decides nothing. {LEFT_OUT}",
        details=[say.prior_details],
        hidden=["family", "symbol"],
    ),
    Check(
        "parameter_recovery",
        "Parameter recovery",
        say.parameter_recovery,
        figures.parameter_recovery,
        "Recovery from simulated data: units in blue, and group locations with their 95% HDIs in "
        "orange. Fits that did not converge are left out.",
        "Recovery from simulated data, on the link scale, over the fits that converged.",
        f"{TRUTH} Units are correlated within each data set. Group-level values are correlated "
        "only when drawn from the prior, since otherwise they hardly vary.",
    ),
    Check(
        "model_recovery",
        "Model recovery",
        say.model_recovery,
        figures.model_recovery,
        "The confusion matrix: how many simulated data sets each model won.",
        "Wins on simulated data, with 95% HDIs of their rate. Strong wins have a Bayes factor of "
        "10 or more over the runner-up.",
        f"{TRUTH} A data set is undecided unless every model converged with a reliable evidence.",
    ),
    Check(
        "calibration",
        "Simulation-based calibration",
        say.calibration,
        figures.calibration,
        "Ranks in simulated data, as each quantity's distribution function less the uniform one. "
        "Black is the log likelihood, orange fails the test, and grey is a pointwise 99% band.",
        "Tests of uniform ranks in simulated data.",
        "Parameters are drawn from the priors, and data from the model. If the fit is right, the "
        "true value's rank among posterior draws is uniform. A model fails if any p-value, "
        f"adjusted for the number of quantities, is below {FALSE_ALARMS:g}. Unconverged fits keep "
        f"their ranks; if over {MOST_FAILED:.0%} of fits fail, the check is inconclusive.",
    ),
    Check(
        "design_analysis",
        "Design analysis",
        say.design_analysis,
        figures.design_analysis,
        "Outcomes of simulated experiments by their size, with 95% HDIs.",
        "Wins and detected effects in simulated experiments.",
        "Experiments are simulated from the study file's true values. An effect is "
        "detected if its 95% HDI excludes zero; detections of the rarer sign are counted apart. "
        "A fit that fails counts as neither a win nor a detection.",
    ),
    Check(
        "prior_width",
        "The ranking under other priors",
        say.prior_width,
        figures.prior_width,
        "Evidence under priors half and twice as wide, with Monte Carlo errors. Unreliable "
        "estimates are left out.",
        "Evidence by the width of the priors.",
        "Every model is refitted with the priors of all its locations, scales and effects made "
        "half and twice as wide. Fixation regressions keep their beliefs.",
    ),
    Check(
        "later_trials",
        "Predicting later trials",
        say.later_trials,
        figures.later_trials,
        "Prediction of each participant's last trials, with one standard error of the paired "
        "difference over participants.",
        "The log probability of the held-out choices.",
        "Every model is refitted without scoring the last share of each participant's choices. "
        "Each of those is then predicted from that fit, with beliefs that have learnt from all "
        "the trials before it. Standard errors are over participants.",
    ),
]


def _made(tables: Tables) -> list[Check]:
    return [check for check in CHECKS if present(tables, check.name)]


def _has_figure(check: Check, tables: Tables) -> bool:
    """There is nothing to draw if all of a check's fits failed, or nobody could be held out."""
    rows = tables[check.name]
    if "difference_se" in rows:
        return bool(rows["difference"].notna().any())
    return "failed_fits" not in rows or bool((rows["parameter"] != "").any())


def plates(tables: Tables) -> Iterator[Plate]:
    for check in _made(tables):
        if _has_figure(check, tables):
            simulated = "simulated" in tables[check.name]
            yield Plate(FIGURES + check.name, check.figure_caption, check.draw(tables), simulated)


def verdicts(tables: Tables) -> list[str]:
    """One short paragraph for each check."""
    return list(filter(None, (" ".join(check.verdict(tables)) for check in _made(tables))))


def sections(tables: Tables) -> list[Section]:
    found = []
    for check in _made(tables):
        said = [text for source in (check.verdict, *check.details) for text in source(tables)]
        picture = [Picture(FIGURES + check.name)] if _has_figure(check, tables) else []
        rows = tables[check.name].drop(columns=list(check.hidden))
        rows = rows.loc[:, (rows.notna() & (rows.astype(str) != "")).any()]
        table = Table(check.table_caption, rows, check.name)
        found.append(Section(check.title, [*said, check.method, *picture, table]))
    return found
