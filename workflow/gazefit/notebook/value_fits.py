"""A value-choice study's models and regressions, fitted by the workflow's jobs in this process."""

import json
import tempfile
from dataclasses import asdict
from pathlib import Path

import pandas as pd
import xarray as xr

from gazefit.data.trials import Trials
from gazefit.errors import GazefitError, suggest
from gazefit.files import write_json, write_pickle
from gazefit.inference.store import open_tree
from gazefit.jobs.fromer2022 import plan
from gazefit.jobs.fromer2022.match_moments import estimate, load_fit
from gazefit.jobs.fromer2022.regress import regress
from gazefit.jobs.paths import estimates_file, trials_file
from gazefit.layout import Layout
from gazefit.papers.fromer2022.comparison import Comparison
from gazefit.papers.fromer2022.moment_matching import Fit
from gazefit.papers.fromer2022.simulation_setup import SimulationSetup
from gazefit.regression.results import coefficient_table, diagnostics_table
from gazefit.tasks import StudyFile

Fits = dict[str, xr.DataTree]


def add_fit(file: StudyFile, trials: Trials, name: str, fits: Fits, threads: int) -> None:
    """Puts this fit among `fits`, with those of the models from which it takes values."""
    variants, formulas = file.config.variants, file.config.formulas
    if name not in variants and name not in formulas:
        raise GazefitError(
            f"{file.name} lists no '{name}' under `models` or `regressions`. "
            + suggest(name, [*variants, *formulas])
        )
    with tempfile.TemporaryDirectory() as folder:
        layout = Layout(Path(folder))
        write_pickle(trials, trials_file(layout))
        if name in formulas:
            regress(layout, plan.regress(file, layout, name).spec, threads)
            with open_tree(layout.fit(name)) as tree:
                fits[name] = tree.load()
            return
        for donor in variants[name].donors:
            if donor not in fits:
                add_fit(file, trials, donor, fits, threads)
            write_json(asdict(_matched(fits[donor])), estimates_file(layout, donor))
        estimate(layout, plan.estimate(file, layout, name).spec, threads)
        fits[name] = _tree(name, load_fit(layout, name), trials)


def summaries(
    file: StudyFile, trials: Trials, fit: xr.DataTree, fits: Fits
) -> dict[str, pd.DataFrame]:
    """This fit's rows of each table, by the table's name."""
    name, config = fit.attrs["model"], file.config
    if name in config.formulas and "posterior" in fit:
        return {"regressions": coefficient_table([fit]), "diagnostics": diagnostics_table([fit])}
    if name not in fits or fits[name].attrs != fit.attrs:
        raise GazefitError(f"This fit of {name} was not made from {file.name}. Use gazefit.fit.")
    setup = SimulationSetup(trials, config.setup(config.formulas))
    known = {other: _matched(tree) for other, tree in fits.items() if other in config.variants}
    alone = Comparison(setup, {name: config.variants[name]}, {name: known[name]})
    return {
        "parameters": alone.parameters(),
        "simulations": alone.simulations(),
        "statistics": Comparison(setup, alone.variants, known).statistics(),
        "curves": alone.curves(),
    }


def _tree(name: str, fit: Fit, trials: Trials) -> xr.DataTree:
    """No group is called `posterior`: these are estimates, and their spread over resamples."""
    resampled = {parameter: ("resample", values) for parameter, values in fit.resampled.items()}
    tree = xr.DataTree.from_dict(
        {"estimates": xr.Dataset(fit.parameters), "resamples": xr.Dataset(resampled)}
    )
    tree.attrs = {
        "model": name,
        "data_checksum": trials.checksum,
        "simulated": int(trials.simulated),
        "converged": int(not fit.problems),
        "problems": "; ".join(fit.problems),
        "no_evidence": "A model that is fitted by matching moments has no likelihood.",
        "moment_matching": json.dumps(asdict(fit)),
    }
    return tree


def _matched(tree: xr.DataTree) -> Fit:
    return Fit(**json.loads(tree.attrs["moment_matching"]))
