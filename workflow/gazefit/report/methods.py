"""The methods text and the provenance, generated from what was run."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from gazefit.data.trials import Trials
from gazefit.inference.bridge import MAX_ERROR, MIN_SHARED_DRAWS
from gazefit.inference.diagnostics import MAX_R_HAT, MIN_BFMI, MIN_ESS, MOST_CUT_SHORT
from gazefit.model.catalogue import Model
from gazefit.model.choosing import as_applied
from gazefit.model.equations.mathml import as_mathml
from gazefit.model.fixation_design import smallest_share
from gazefit.model.responses import RESPONSES
from gazefit.model.rules import GAZE_PRODUCT
from gazefit.output.cells import number
from gazefit.output.content import Formulas, Table
from gazefit.regression.priors import METHODS as REGRESSION_METHODS
from gazefit.report.findings.ranking import ERRORS, GRADES
from gazefit.report.findings.results import Results
from gazefit.report.labels import OBSERVATIONS
from gazefit.report.regressions import by_trial_methods
from gazefit.study.design import Design
from gazefit.study.modelled import ModelledStudy
from gazefit.wording import listing

CITATION = (
    "Stojić, H., Orquin, J. L., Dayan, P., Dolan, R. J. and Speekenbrink, M. (2020). Uncertainty "
    "in learning, choice, and visual fixation. PNAS, 117, 3291-3300."
)


def methods(results: Results, trials: Trials) -> Iterator[str | Table | Formulas]:
    study = results.study
    yield from _simulation(study)
    yield Table("The models.", pd.DataFrame(map(_described, study.fitted.values())))
    yield from _equations(results, trials)
    yield from _hierarchy(study, trials)
    yield from _gaze(study, trials)
    yield from _times(study, trials)
    yield _sampling(results)
    yield _evidence()
    yield from _regressions(results)
    if trials.ratings is None:
        yield (
            f"The analysis follows {CITATION} The priors and the control models are gazefit's own, "
            "not that paper's."
        )
    if study.credit:
        yield f"Data: {study.credit}"


def _simulation(study: ModelledStudy) -> Iterator[str | Table]:
    if design := study.design:
        if isinstance(design, Design):
            means = listing((f"{mean:g}" for mean in design.option_means), len(design.option_means))
            yield f"The data were simulated, with normal rewards around means of {means}."
        else:
            yield f"The data were simulated, with random ratings and {design.looks}."
        rows = [
            {"model": model, "parameter": name, "group": true.group, "scale": true.scale}
            | {"shift": ", ".join(f"{level} {by:+g}" for level, by in true.shift.items()) or None}
            for model, values in design.truth.items()
            for name, true in values.items()
        ]
        caption = "Generating values. The scale, and any shift, are on the link scale."
        yield Table(caption, pd.DataFrame(rows).dropna(axis=1, how="all"))


def _described(model: Model) -> dict[str, str]:
    if model.stan:
        form = f"the program {Path(model.stan).name}, which holds its priors"
    elif model.beliefs:
        form = f"{listing(model.predictors) or 'no predictor'}; beliefs from {model.beliefs}"
    elif model.written:
        form = "the equations below"
    else:
        form = f"learning: {model.learning}; choice: {listing(model.choice)}"
    texts = {"description": model.description, "form": form, "source": model.citation}
    return {"model": model.name, "predicts": OBSERVATIONS[model.family], **texts}


def _equations(results: Results, trials: Trials) -> Iterator[str | Formulas]:
    models = {name: m.equations for name, m in results.listed.items() if m.equations}
    for response in dict.fromkeys(equations.response for equations in models.values()):
        yield f"The {response} response. {RESPONSES[response].description}"
    for name, equations in models.items():
        model = results.listed[name]
        system = as_applied(equations.parsed(), model, trials).for_response()
        symbols = {parameter.name: parameter.symbol for parameter in model.parameters}
        parts = {
            "At the start of a game": (system.state, "="),
            f"Choice ({equations.response}{', with lapses' * model.has('lapse')})": (
                system.outputs,
                "=",
            ),
            "For each option seen": (system.learn, "←"),
            "Then, for all options": (system.every_trial, "←"),
        }
        shown = {
            heading: [as_mathml(line, symbols, sign) for line in lines]
            for heading, (lines, sign) in parts.items()
            if lines
        }
        yield Formulas(f"The equations of {name}", shown, name)


def _hierarchy(study: ModelledStudy, trials: Trials) -> Iterator[str | Table]:
    used = [(name, p) for name, model in study.fitted.items() for p in model.parameters]
    if not used:
        return
    yield (
        f"The parameters of a {study.unit} are inverse_link(location + effects + scale × z) "
        "with z standard normal, unless the priors below say otherwise. A group value is "
        "inverse_link(location)."
    )
    yield (
        "Group and unit values are given in reward units. Priors, "
        f"locations, scales and effects speak of rewards less {number(trials.initial_value)}, "
        f"the initial value, divided by {number(trials.reward_scale)}. Beliefs on a trial use "
        "earlier outcomes only, and missed trials are not scored. A parameter that names no units "
        "stays on that scale."
        if trials.ratings is None
        else "Ratings are on a scale from 0 to 10, and times are in seconds."
    )
    if any(model.compares_people for model in study.fitted.values()):
        yield (
            "In models with effects or correlations, the unit is the participant. Unless its prior "
            "says `none`, an effect within participants has a random slope, which the models "
            "without that effect keep: a Bayes factor speaks of the mean effect."
        )
    meanings = [{"parameter": p.name, "symbol": p.symbol, "meaning": p.meaning} for _, p in used]
    yield Table("The parameters.", pd.DataFrame(meanings).drop_duplicates())
    priors = [{"model": name, "parameter": p.name, "prior": p.describe()} for name, p in used]
    yield Table("Each model's priors.", pd.DataFrame(priors))


def _gaze(study: ModelledStudy, trials: Trials) -> Iterator[str]:
    if any("gaze" in model.choice for model in study.fitted.values()):
        yield (
            f"Gaze enters the choice rule through τ(1 − ε), reported as {GAZE_PRODUCT}. The "
            "choices inform only that product, so τ and ε apart largely follow their priors."
        )
    if any(model.equations and "gaze" in model.needs for model in study.fitted.values()):
        yield (
            "Choices without gaze are learnt from, but no model of that comparison scores them, so "
            "that all are judged alike. That gaze predicts a choice does not show that it "
            "causes it."
        )
    if any(model.beliefs for model in study.fitted.values()):
        yield (
            "The regressions of gaze take each trial's beliefs from a fitted choice model, as "
            "posterior means; their intervals and evidences leave out the uncertainty of those."
        )
    if "relative_fixation" in study.ranked:
        smallest = number(smallest_share(trials, study.smallest_gaze_share))
        yield (
            f"Shares of gaze follow a Dirichlet distribution, in which a share below {smallest} "
            "counts as censored. Trials without any gaze are not scored."
        )
    if "absolute_fixation" in study.ranked:
        yield (
            "Gaze on the outcome follows a skew-normal distribution, truncated at 0 and "
            f"{study.feedback_gaze_bound:g} s."
        )


def _times(study: ModelledStudy, trials: Trials) -> Iterator[str]:
    if any(model.is_timed for model in study.fitted.values()):
        yield (
            "Models of choices and times are ranked only against each other. A lapse is a guess "
            "among the options, at any time between the participant's fastest and slowest."
        )
    if "choice_and_viewing" in study.ranked:
        yield (
            "A diffusion or sampling model runs only while an item is looked at, so it predicts "
            "the viewing time: the response time less the time on no item. The looks are taken as "
            "given"
            + (
                "."
                if trials.looks and trials.looks.imposed
                else ", although free gaze may follow the decision in progress."
            )
        )
    if trials.deadline and "choice_and_viewing" in study.ranked:
        yield (
            f"Sampling models decide in time for the deadline of {trials.deadline:g} s. Diffusions "
            "do not know of it, and lose the probability that they give to later responses."
        )


def _engines(results: Results) -> str:
    return listing(results.tables["fits"]["engine"].unique())


def _sampling(results: Results) -> str:
    study, asked = results.study, results.study.sampling
    diagnostics = results.tables["diagnostics"]
    rerun = diagnostics.loc[diagnostics["attempts"] > 1, "model"].tolist()
    text = (
        f"Models were written in Stan, evaluated by the {_engines(results)} engine and sampled by "
        f"the No-U-Turn sampler of {study.sampler}: {asked.chains} chains of at least "
        f"{asked.draws:,} draws after warm-up, at a target acceptance of {asked.target_accept:g}. "
        f"A fit counts as converged if R-hat is at most {MAX_R_HAT}, bulk and tail effective "
        f"sample sizes are at least {MIN_ESS}, no transition diverged, "
        f"E-BFMI is at least {MIN_BFMI}, and at most {MOST_CUT_SHORT:.0%} of transitions reached "
        "the largest tree depth. "
    )
    if asked.retries:
        text += "Chains that fell a little short were continued. "
    if rerun:
        text += (
            "Fits that failed at first were rerun with longer chains or smaller steps: "
            f"{listing(rerun, len(rerun))}. "
        )
    text += "Each fit's file records its own length, warm-up and target acceptance. "
    return text + "Intervals are 95% highest-density intervals (HDIs)."


def _evidence() -> str:
    grades = listing(f"{word} above {bound}" for bound, word in reversed(GRADES.items()))
    return (
        "Model evidence was estimated by bridge sampling (Meng and Wong, 1996), and counts as "
        f"reliable if its Monte Carlo standard error (MCSE) is below {MAX_ERROR:g} and at least "
        f"{MIN_SHARED_DRAWS} draws fall where posterior and proposal overlap. Probabilities assume "
        "equal prior odds among the reliable models of one comparison, and depend on the priors. "
        f"A winner is named only if it leads every rival by more than {ERRORS} standard errors. "
        f"Less those errors, a Bayes factor is called {grades} (after Kass and Raftery, 1995). "
        "Logarithms are natural, and ± gives one standard error."
    )


def _regressions(results: Results) -> Iterator[str | Table]:
    rows = [
        {"regression": name, **dict(entry), "rows": "trials" if entry.by_trial else "blocks"}
        for name, entry in results.study.formulas.items()
        if len(results.rows("regressions", regression=name))
    ]
    if not rows:
        return
    sentences = list(by_trial_methods(results))
    if any(row["rows"] == "blocks" for row in rows):
        sentences.append(
            "For the mixed-effects regressions on block means, each game was cut into "
            f"{results.study.blocks} equal blocks, and block is centred."
        )
    sentences.append("A label of two levels is coded −1 and 1 in alphabetical order.")
    yield " ".join([*sentences, REGRESSION_METHODS])
    yield Table("The regressions.", pd.DataFrame(rows).dropna(axis=1, how="all").fillna(""))


def provenance(name: str, results: Results, trials: Trials) -> dict[str, object]:
    study, data = results.study, results.study.data
    if study.design:
        origin = "simulated by gazefit"
    elif data.download:
        origin = data.download.url
    else:
        paths = [data.path] if isinstance(data.path, str) else data.path or []
        origin = listing(Path(path).name for path in paths)
    facts = {
        "Study": name + (f", which extends {study.extends}" if study.extends else ""),
        "Data": origin,
        "Credit": study.credit,
        "Checksum (SHA-256)": trials.checksum,
        "Seed": study.seed,
        "Engine": _engines(results),
        "Sampler": study.sampler,
    }
    return {label: fact for label, fact in facts.items() if fact not in (None, "")}
