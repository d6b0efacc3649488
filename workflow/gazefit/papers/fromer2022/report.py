"""What a value-choice report says."""

from collections.abc import Iterator, Sequence

import pandas as pd

from gazefit.output.claims import AGREES_MEANS
from gazefit.output.content import Picture, Report, Section, Table
from gazefit.papers.fromer2022.comparison import Comparison
from gazefit.papers.fromer2022.conclusions import Tables, conclusions, model_findings
from gazefit.papers.fromer2022.config import PEOPLE, ValueChoiceStudy
from gazefit.papers.fromer2022.data_config import Replica
from gazefit.papers.fromer2022.presentation import timing_warnings
from gazefit.papers.fromer2022.statistics import SUMMARIES
from gazefit.papers.fromer2022.study_trials import unseen_note
from gazefit.regression.priors import METHODS as REGRESSION_METHODS
from gazefit.wording import listing

FEW_PARTICIPANTS = 15
_NOT_POSTERIOR = {"mean": "estimate", "sd": "SE", "hdi_low": "CI low", "hdi_high": "CI high"}
_CAPTIONS = {
    "claims": "Published coefficients beside ours.",
    "regressions": "Hierarchical regressions: posterior means and 95% HDIs.",
    "simulations": "Accuracy, quartiles of response time in seconds, and the parameters used.",
    "parameters": "Free parameters: estimates, standard errors and 95% confidence intervals.",
    "statistics": "Pooled statistics. A model matches where it lies inside people's 95% "
    "confidence interval; z is its distance from people in their standard errors.",
    "diagnostics": "Convergence of the hierarchical regressions.",
}


def report(
    title: str,
    study: ValueChoiceStudy,
    comparison: Comparison,
    tables: Tables,
    figures: Sequence[str],
    skipped: Sequence[str],
) -> Report:
    people = pd.DataFrame([{"model": PEOPLE, **comparison.people[list(SUMMARIES)]}])
    shown = dict(tables) | {
        "simulations": pd.concat([people, tables["simulations"]]),
        "parameters": tables["parameters"].drop(columns="level").dropna(axis=1, how="all"),
    }
    for name in ("parameters", "statistics"):
        shown[name] = shown[name].rename(columns=_NOT_POSTERIOR)

    def table(*names: str) -> list[Table]:
        return [Table(_CAPTIONS[name], shown[name], name) for name in names if len(shown[name])]

    claims, trials = table("claims"), comparison.setup.trials
    notes = [*trials.notes, unseen_note(trials, study.exclude.second_item_unseen)]
    return Report(
        title=title,
        simulated=study.data.is_simulated,
        conclusions=conclusions(study, tables, skipped),
        warnings=[*timing_warnings(study, trials), *_warnings(comparison, tables)],
        skipped=skipped,
        sections=[
            Section("Data", [*filter(None, [study.credit]), *notes]),
            Section(
                "Figures",
                ["Figure numbers are those of Frömer et al. (2022).", *map(Picture, figures)],
            ),
            Section("The paper's results", [AGREES_MEANS, *claims] if claims else []),
            Section("Regressions", table("regressions")),
            Section(
                "Models",
                [*model_findings(study, tables), *table("simulations", "parameters", "statistics")],
            ),
            Section("Diagnostics", [*table("diagnostics"), *_fit_checks(comparison)]),
        ],
        methods=list(_methods(study, comparison)),
        provenance={"Data": study.data.origin, "Checksum": trials.checksum, "Seed": study.seed},
    )


def _warnings(comparison: Comparison, tables: Tables) -> Iterator[str]:
    for name, fit in comparison.fits.items():
        if fit.problems:
            yield f"The model {name} has not converged: {'; '.join(fit.problems)}."
    regressions, parameters = tables["regressions"], tables["parameters"]
    for name in regressions.loc[~regressions["converged"].astype(bool), "regression"].unique():
        yield (
            f"The regression {name} has not converged: see the diagnostics. Raise "
            "`sampling.draws`, or give its formula fewer random slopes."
        )
    for row in parameters[parameters["at_bound"].astype(bool)].itertuples():
        yield (
            f"In {row.model}, {row.parameter} is at an end of its fitted range, where its "
            "interval is cut off. A value outside that range may fit better."
        )
    if comparison.fits and (participants := comparison.setup.participants) < FEW_PARTICIPANTS:
        yield (
            f"With only {participants} participants, people's intervals are wide, so a model that "
            "comes inside them has passed a weak test."
        )


def _fit_checks(comparison: Comparison) -> list[Table]:
    rows = [
        {"model": name, "loss": fit.loss, "emulator_error": fit.emulator_error}
        | {"converged": not fit.problems}
        for name, fit in comparison.fits.items()
        if fit.loss is not None
    ]
    caption = (
        "Fits by simulation. The emulator's error is its largest over the targets, in their "
        "standard errors."
    )
    return [Table(caption, pd.DataFrame(rows))] if rows else []


def _methods(study: ValueChoiceStudy, comparison: Comparison) -> Iterator[str | Table]:
    timing = study.timing
    if isinstance(replica := study.data.simulate, Replica):
        values = [f"{name} {value:g}" for name, value in replica.parameters.items()]
        yield (
            f"The data were simulated from the model with {listing(values)}, the same for every "
            "participant. Published numbers describe real people, so these data need not agree "
            "with them. A claim's generating value is the pooled coefficient of a large "
            "simulation at these parameters. A model whose fixed values or structure differ from "
            "the simulation's need not recover its generating values."
        )
    if study.variants:
        yield (
            "The model is that of Frömer, Callaway, Griffiths and Shenhav (2022), Eq. 1-19. It "
            f"samples every {timing.step:g} s for up to {timing.limit:g} s, and stops when no "
            f"amount of further sampling up to {timing.look_ahead:g} s is worth its cost. "
            f"Presentations last normal({timing.long.mean:g}, {timing.long.sd:g}) or "
            f"normal({timing.short.mean:g}, {timing.short.sd:g}) s. Each trial was simulated "
            f"{comparison.setup.repeats} times, with the same random numbers at every value of "
            "the parameters."
        )
        yield (
            "A model that matches no regression minimises the authors' loss, (accuracy error)² + "
            f"(median response time error / {timing.limit:g} s)². One that matches regressions "
            "minimises the sum of squared errors of accuracy, the median and the regressions' "
            "slopes, each divided by its standard error in the participants. Those regressions "
            "are pooled, with no random effects, for participants and models alike. Each "
            "resample of participants is refitted on a quadratic emulator of the simulator."
        )
        described = [
            {"model": name, "description": variant.description, "free": ", ".join(variant.free)}
            | {"matches": ", ".join(variant.match)}
            for name, variant in study.variants.items()
        ]
        yield Table("The models.", pd.DataFrame(described))
    yield (
        "The intervals of pooled statistics, curves and models' parameters are 95% confidence "
        "intervals (CIs): the estimate ± Student's t with n − 1 degrees of freedom × its standard "
        f"error, for n participants. That error is the SD over {study.resamples:,} resamples of "
        "participants × √(n / (n − 1)). For a parameter it is at least what a linear refit gives "
        "without the limits of the fitted range. In CSV files their ends are hdi_low and hdi_high."
    )
    if study.formulas:
        yield (
            "Choice is that of the first item, and log_rt is in log milliseconds. In the "
            "regressions, values are divided by the length of the rating scale. Predictors were "
            f"centred before any trial was left out of them. {REGRESSION_METHODS}"
        )
        formulas = [{"regression": name, **dict(entry)} for name, entry in study.formulas.items()]
        yield Table("The regressions.", pd.DataFrame(formulas))
