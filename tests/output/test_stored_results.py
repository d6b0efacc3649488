"""Opening stored results whole, with every label as it was written."""

import csv

import numpy as np
import pandas as pd
import pytest

import gazefit
from gazefit import files
from gazefit.layout import Layout
from gazefit.pipeline.receipts import Recorder, run_file

LABELS = [
    ["null", "None", "NA"],
    ["007", "1.10", "1e3"],
    ["nan", "inf", "-inf"],
    ["True", "False", "TRUE"],
    ["=1+1", "'=1+1", "'-1"],
]


@pytest.mark.parametrize("labels", LABELS, ids=str)
def test_labels_of_any_column_stay_text(tmp_path, monkeypatch, labels):
    layout = Layout(tmp_path)
    files.write_text("a run", run_file(layout))
    monkeypatch.setattr(files, "_watchers", [Recorder(layout, "job", "", []).record])
    table = pd.DataFrame({"model": labels, "new_label": labels, "mean": [0.5, np.nan, np.inf]})
    files.write_table(table.assign(group=pd.Categorical(labels)), layout.table("any"))
    read = gazefit.open_results(tmp_path).tables["any"]
    pd.testing.assert_frame_equal(read, table.assign(group=labels))


def test_names_that_look_missing_survive_without_receipts(tmp_path):
    text = "model,source,log_evidence\nnull,NA,-1\nNone,n/a,-2\nNA,null,\n"
    files.write_text(text, Layout(tmp_path).table("evidence"))
    read = gazefit.open_results(tmp_path).tables["evidence"]
    assert read["model"].tolist() == ["null", "None", "NA"]
    assert read["source"].tolist() == ["NA", "n/a", "null"]
    np.testing.assert_array_equal(read["log_evidence"], [-1, -2, np.nan])


@pytest.mark.parametrize(
    ("task", "tables", "fits"),
    [("bandit", 11, {"Groups", "Groups-no-effects"}), ("value", 9, {"log_rt"})],
)
def test_results_of_format_1_open_whole(public_data, task, tables, fits):
    folder = public_data.parent / "reference/format1" / task
    if not folder.is_dir():
        pytest.skip("There is no reference/format1 beside GAZEFIT_DATA")
    results = gazefit.open_results(folder)
    assert (len(results.tables), set(results.fits)) == (tables, fits)
    assert results.report.is_file()

    for name, table in results.tables.items():
        with (folder / f"tables/{name}.csv").open(encoding="utf-8", newline="") as file:
            header, *rows = csv.reader(file)
        assert list(table) == header and len(table) == len(rows)
        for row, read in zip(rows, table.itertuples(index=False), strict=True):
            for cell, value in zip(row, read, strict=True):
                if isinstance(value, float):
                    assert value == pytest.approx(float(cell or "nan"), nan_ok=True)
                else:
                    assert str(value) == cell.removeprefix("'")

    diagnostics = results.tables["diagnostics"].set_index("model")
    for name, fit in results.fits.items():
        assert set(fit.load().children) == {"posterior", "sample_stats", "convergence"}
        for group in ("posterior", "sample_stats"):
            for array in fit[group].data_vars.values():
                assert array.dims[:2] == ("chain", "draw") and np.isfinite(array).all()
        assert fit.attrs["max_r_hat"] == pytest.approx(diagnostics.loc[name, "max_r_hat"])
        assert fit["sample_stats"]["diverging"].sum() == diagnostics.loc[name, "divergences"]
