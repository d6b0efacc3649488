"""The whole workflow from a DataFrame, and its figures."""

import shutil

import arviz as az
import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.image import imread

import gazefit
from small_study import small_table

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    table = small_table().drop(columns="game_type")
    study = gazefit.load(table, name="small", models=["Delta-SM"], engine="stanli")
    return gazefit.run(study, tmp_path_factory.mktemp("results"), cores=2)


def test_arviz_agrees_with_the_table(results):
    elpd = results.tables["loo_pointwise"]["elpd"].sum()
    assert az.loo(results.fits["Delta-SM"], reff=1).elpd == pytest.approx(elpd, abs=1e-4)


def test_figures_are_those_of_the_report(results):
    folder = results.report.parent / "figures"
    with mpl.rc_context({"font.size": 20}):
        assert set(results.figures) == {path.stem for path in folder.glob("*.png")}
        assert mpl.rcParams["font.size"] == 20
    for name, figure in results.figures.items():
        height, width = imread(folder / f"{name}.png").shape[:2]
        np.testing.assert_allclose(figure.get_size_inches() * 300, [width, height], atol=1)


def test_figures_of_a_changed_study_are_refused(results, tmp_path):
    out = shutil.copytree(results.report.parents[1], tmp_path / "copy")
    with next(out.glob(".gazefit-studies/small/*.yaml")).open("a", encoding="utf-8") as file:
        file.write("title: Another\n")
    with pytest.raises(gazefit.GazefitError, match="Run the study again"):
        _ = gazefit.open_results(out / "small").figures
