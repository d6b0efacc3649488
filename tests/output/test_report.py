import shutil

import numpy as np
import pandas as pd
import pytest

from browser import check_page
from gazefit.layout import Layout
from gazefit.output import panels
from gazefit.output.content import Picture, Report, Section, Table
from gazefit.output.index import write_index
from gazefit.output.report import write_report
from gazefit.output.style import Plate, new_figure, save_figures
from gazefit.output.tables import write_results

MARKUP = '<script>document.body.remove()</script> & "$\\nonsense{$"'
EFFECTS = pd.DataFrame(
    {
        "term": ["intercept", "$\\nonsense{$", "intercept", "$\\nonsense{$"],
        "source": ["people", "people", "model", "model"],
        "mean": [0.1046, -1.7585, 0.3, 1.2],
        "hdi_low": [0.05, -2.6, 0.1, 0.4],
        "hdi_high": [0.16, -0.9, 0.5, 2.0],
        "converged": [True, True, True, False],
    }
)


def sample_plate():
    figure = new_figure(2.3)
    left, middle, right = figure.subplots(1, 3)
    panels.intervals(left, EFFECTS, list(EFFECTS["term"]), 0)
    grid = np.linspace(-3, 3, 99)
    panels.posterior(middle, grid, np.exp(-(grid**2) / 2), (-2, 2), mean=0, units=grid[20:80:3])
    x = np.arange(1.0, 200)
    curve = pd.DataFrame({"x": x, "mean": x**0.5, "hdi_low": x**0.4, "hdi_high": x**0.6})
    panels.line_with_band(right, curve, "x")
    right.set(xscale="log", xlabel="Trial", ylabel="Time (s)")
    for axes, letter in zip(figure.axes, "ABC", strict=True):
        panels.title(axes, letter, "Sample")
    return Plate("sample #1.5", f"Three panels. {MARKUP}", figure)


@pytest.fixture(scope="module")
def layout(tmp_path_factory):
    layout = Layout(tmp_path_factory.mktemp("results") / "my study #1")
    names = save_figures([sample_plate()], layout, simulated=True)
    write_results(EFFECTS, layout, "effects", simulated=True)
    large = pd.DataFrame(np.arange(600 * 15).reshape(600, 15) / 7).add_prefix("column_")
    blocks = [MARKUP, *map(Picture, names), Table("Effects.", EFFECTS, "effects")]
    report = Report(
        title="A sample <b>study</b>",
        simulated=True,
        conclusions=["KF-UCB is the best model.", MARKUP],
        warnings=["One fit has not converged."],
        skipped=["Gaze models: the data have no gaze columns."],
        sections=[Section("Effects", blocks), Section("Large", [Table("Wide and long.", large)])],
        methods=["Priors are normal."],
        provenance={"Data checksum": "0123456789abcdef" * 4, "Seed": 1},
    )
    write_report(report, layout)
    return layout


def test_report_opens_with_conclusions_and_keeps_markup_as_text(layout):
    text = check_page(layout.report)
    assert text.count(MARKUP) == 3
    order = ["Simulated data", "KF-UCB is", "not converged", "no gaze", "−1.76", "Priors", "numpy"]
    assert sorted(order, key=text.index) == order
    assert "Show the first 500 of 600 rows" in text


def test_index_links_every_study_even_without_its_work_folder(layout):
    other = layout.folder.with_name("other")
    shutil.copytree(layout.folder, other, ignore=shutil.ignore_patterns("work"))
    write_index(layout.folder.parent)
    text = check_page(layout.folder.parent / "index.html")
    for expected in ("A sample <b>study</b>", "Simulated data", "1 warning", "KF-UCB is", "other"):
        assert expected in text


def test_the_browser_check_finds_each_kind_of_fault(tmp_path):
    page = tmp_path / "bad.html"
    page.write_text(
        '<img src="gone.png" alt="lost"><a href="gone.csv">a</a><a href="#nowhere">b</a>'
        '<div style="width: 600px">wide</div><script></script>'
    )
    with pytest.raises(AssertionError) as failure:
        check_page(page)
    for fault in ("request for", "image lost", "gone.csv", "#nowhere", "phone width", "script in"):
        assert fault in str(failure.value)
    assert "desktop width" not in str(failure.value)


def test_figures_are_the_same_bytes_every_time(layout, tmp_path):
    save_figures([sample_plate()], Layout(tmp_path), simulated=True)
    again = {path.name: path.read_bytes() for path in (tmp_path / "figures").iterdir()}
    assert len(again) == 3
    assert again == {path.name: path.read_bytes() for path in layout.figures.iterdir()}


@pytest.mark.parametrize("simulated", [True, False])
def test_only_simulated_results_say_that_they_are(tmp_path, simulated):
    layout, figure = Layout(tmp_path), new_figure(1, 2)
    axes = figure.subplots()
    axes.set(xscale="log", xlim=(1, 100))
    save_figures([Plate("plain", "Empty.", figure)], layout, simulated=simulated)
    assert [text.get_text() for text in figure.texts] == ["Simulated data"] * simulated
    assert ("Simulated" in (layout.figures / "plain.txt").read_text()) == simulated
    assert "10" in [label.get_text() for label in axes.get_xticklabels()]
    write_results(EFFECTS, layout, "effects", simulated=simulated)
    last = pd.read_csv(layout.table("effects")).iloc[:, -1]
    assert (last.name, set(last)) == ("simulated", {simulated})
