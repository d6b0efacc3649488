"""Job: fit one model to a batch of simulated data sets."""

from gazefit.checks.refitting import Experiment, Simulated, own_design, refit
from gazefit.errors import GazefitError
from gazefit.files import write_pickle
from gazefit.inference.store import open_tree
from gazefit.jobs.checks.paths import refits_file
from gazefit.jobs.stored import bind_stored
from gazefit.layout import Layout
from gazefit.model.bound import bind, posterior_beliefs
from gazefit.model.catalogue import Model
from gazefit.model.settings import ModelSettings
from gazefit.study.simulating import simulate_spec


def refit_batch(layout: Layout, spec: dict, threads: int) -> None:
    kind, generating, _, _ = spec["file"]
    model, settings = Model(**spec["model"]), ModelSettings(**spec["settings"])
    if "trials" in spec:
        experiment = _stated_design(spec["trials"], spec.get("source"), settings)
    else:
        fitted = bind_stored(layout, model, settings)
        settings = fitted.settings  # every data set is censored as the study's own is
        fit = open_tree(layout.fit(generating)) if kind == "posterior" else None
        source = bind_stored(layout, Model(**spec["generating"]), settings)
        experiment = own_design(source, fitted, fit)
    simulations = range(*spec["simulations"])
    name = f"{kind}/{generating}"
    tables = refit(experiment, name, simulations, model, settings, spec["evidence"])
    labels = {"experiment": kind, "generating": generating, "model": model.name}
    labelled = {key: table.assign(**labels) for key, table in tables.items()}
    write_pickle(labelled, refits_file(layout, *spec["file"]))


def _stated_design(spec: dict, source: dict | None, settings: ModelSettings) -> Experiment:
    """Whole experiments from a `trial_spec`. Beliefs come from fitting `source` to each."""

    def experiment(seed: int) -> Simulated:
        trials = simulate_spec(spec, seed)
        if source is None:
            return Simulated(trials)
        learner, seeded = Model(**source), settings.model_copy(update={"seed": seed})
        fit = bind(learner, trials, seeded).stan.fit(seeded, learner.name)
        if not fit.diagnostics.converged:
            raise GazefitError(f"Its beliefs come from {learner.name}, which did not converge.")
        return Simulated(trials, beliefs=posterior_beliefs(learner, trials, seeded, fit.posterior))

    return experiment
