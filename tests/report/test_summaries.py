"""The job that summarises a stored fit."""

import tracemalloc

import numpy as np
import xarray as xr

from gazefit.files import read_pickle, write_pickle
from gazefit.inference.store import open_tree, save_tree
from gazefit.jobs.paths import summary_file, trials_file
from gazefit.jobs.summarise import summarise
from gazefit.layout import Layout
from gazefit.model.fitting import fit_model
from gazefit.model.settings import ModelSettings
from gazefit.model.summarising import summarise_fit
from made_up import model_of, random_trials


def test_a_stored_fit_gives_the_tables_of_the_fresh_one(tmp_path):
    trials, layout = random_trials(), Layout(tmp_path)
    settings = ModelSettings(engine="stanli", sampling={"chains": 2, "draws": 50, "retries": 0})
    fit = fit_model(model_of("Gaze"), trials, settings)
    save_tree(fit, layout.fit("Gaze"))
    write_pickle(trials, trials_file(layout))
    summarise(layout, {"model": "Gaze"}, 1)
    stored = read_pickle(summary_file(layout, "Gaze"))
    for name, table in summarise_fit(fit, trials).items():
        assert stored[name].to_csv() == table.to_csv(), name


def test_without_a_cache_draws_do_not_stay_in_memory(tmp_path):
    tree = xr.DataTree(xr.Dataset({"draws": ("draw", np.zeros(1_000_000))}))
    tree.attrs["format_version"] = 1
    save_tree(tree, tmp_path / "fit.nc")
    draws = open_tree(tmp_path / "fit.nc", cache=False)["draws"]
    tracemalloc.start()
    draws.to_numpy()
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < draws.nbytes / 10
