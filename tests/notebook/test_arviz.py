"""ArviZ's functions on a fit, as it is made and as it is stored."""

import arviz as az
import numpy as np
import pytest
import xarray as xr
from matplotlib import pyplot

import gazefit
from gazefit.checks.every_run import check_fit
from gazefit.inference.store import save_tree
from gazefit.layout import Layout
from gazefit.model.bound import bind
from gazefit.model.fitting import stored_model
from gazefit.notebook.arviz_form import as_stored, for_arviz
from small_study import small_table

pytestmark = pytest.mark.filterwarnings("ignore:Estimated shape parameter")  # six people are few
TABLE = small_table().drop(columns="game_type").assign(onset=lambda t: 1e9 + t.index / 8)


@pytest.fixture(scope="module")
def study():
    keys = {"models": ["Delta-SM"], "belief_columns": ["onset"], "engine": "stanli"}
    return gazefit.load(TABLE, name="small", **keys)


@pytest.fixture(scope="module")
def results(study, tmp_path_factory):
    layout = Layout(tmp_path_factory.mktemp("results"))
    stored = as_stored(gazefit.fit(study, "Delta-SM"))
    save_tree(stored.drop_nodes("log_likelihood"), layout.fit("Delta-SM"))
    return gazefit.open_results(layout.folder)


@pytest.fixture(params=["fitted", "stored"])
def fit(request, study, results):
    yield results.fits["Delta-SM"] if request.param == "stored" else gazefit.fit(study, "Delta-SM")
    pyplot.close("all")


def test_summary_labels_each_row_with_its_own_draws(fit):
    summary = az.summary(fit, round_to="none")
    draws = fit["posterior"]["learning_rate"].sel(cell="p03").to_numpy()
    assert summary.loc["learning_rate[p03]", "mean"] == pytest.approx(draws.mean())
    assert summary.loc["learning_rate[p03]", "sd"] == pytest.approx(draws.std(), rel=1e-3)


def test_loo_holds_out_participants_as_the_tables_do(study, fit):
    model, settings = stored_model(fit)
    rows = check_fit(bind(model, study._trials, settings), fit)["loo_pointwise"]
    loo = az.loo(fit, pointwise=True, reff=1)
    assert loo.elpd_i["participant"].to_numpy().tolist() == rows["participant"].tolist()
    np.testing.assert_allclose(loo.elpd_i, rows["elpd"], atol=1e-5)
    assert az.loo(fit).elpd == pytest.approx(rows["elpd"].sum(), abs=0.1)


@pytest.mark.parametrize(
    ("people", "what", "sums"), [("aabb", "participant", [3, 8]), ("aaaa", "game", [1, 2, 8])]
)
def test_games_are_summed_unless_they_are_all_of_one_participant(people, what, sums):
    values = np.broadcast_to([1.0, 2, 4, 8], (1, 14, 4))
    labels = {"participant": list(people), "game": list("1234"), "has_data": values[0, 0] != 4}
    by_unit = xr.Dataset(
        {"log_likelihood": (("estimate", "sample", "unit"), values)},
        {"estimate": ["for_weights"]} | {key: ("unit", x) for key, x in labels.items()},
    )
    groups = {"posterior": xr.Dataset(coords={"chain": [0, 1]}), "convergence": None}
    fit = for_arviz(xr.DataTree.from_dict(groups | {"unit_likelihood": by_unit}))
    np.testing.assert_array_equal(fit[f"log_likelihood/held_out_{what}"], [[sums] * 7] * 2)


def test_compare_agrees_with_the_evidence(study, fit):
    fits = {"Delta-SM": fit, "WSLS": gazefit.fit(study, "WSLS")}
    ranking = az.compare(fits, round_to="none")
    assert ranking.index.tolist() == gazefit.compare(fits)["model"].tolist()
    assert ranking.loc["Delta-SM", "elpd"] == pytest.approx(az.loo(fit).elpd)


def test_the_trace_is_of_the_draws(fit):
    line = az.plot_trace(fit, backend="matplotlib").viz["figure"].item().axes[0].lines[0]
    np.testing.assert_array_equal(line.get_ydata(), fit["posterior"]["location"][0, :, 0])


def test_predictive_plots(study, fit):
    np.testing.assert_array_equal(fit["observed_data"]["choice"] + 1, TABLE["choice"])
    replicated = fit["posterior_predictive"]["choice"].to_numpy().reshape(100, -1) + 1
    first = replicated[:, TABLE["trial"] == 1]  # before any reward, all options are alike
    np.testing.assert_allclose(np.bincount(first.ravel())[1:] / first.size, 1 / 6, atol=0.05)
    games = gazefit.simulate(study, fit, draws=100)
    assert replicated.mean() == pytest.approx(games["choice"].astype(int).mean(), abs=0.2)
    az.plot_ppc_rootogram(fit, backend="matplotlib")
    az.plot_ppc_tstat(fit, t_stat="mean", backend="matplotlib")
    az.plot_ppc_dist(fit, kind="ecdf", backend="matplotlib")


def test_summaries_keep_labels_and_carried_columns(study, fit):
    tables = gazefit.summarise(study, fit)
    rows = tables["parameters"].query("participant == 'p03' and parameter == 'learning_rate'")
    draws = fit["posterior"]["learning_rate"].sel(cell="p03")
    assert rows["mean"].item() == pytest.approx(draws.mean())
    onsets = tables["beliefs"]["onset"].astype(float)
    np.testing.assert_array_equal(onsets, TABLE["onset"].repeat(6))


def test_fits_of_format_1_can_be_summarised(public_data):
    folder = public_data.parent / "reference/format1/bandit"
    if not folder.is_dir():
        pytest.skip("There is no reference/format1 beside GAZEFIT_DATA")
    fit = gazefit.open_results(folder).fits["Groups"]
    means = az.summary(fit, kind="stats", round_to="none")["mean"]
    assert means.filter(like="effect[").item() == pytest.approx(fit["posterior"]["effect"].mean())
    assert fit["posterior"]["participant"].to_numpy().tolist() == ["p1", "p2", "p3", "p4"]
    by_cell = next(draws for draws in fit["posterior"].data_vars.values() if "cell" in draws.dims)
    assert len(by_cell.assign_coords(fit["convergence"]["cell"].coords).groupby("participant")) == 4
