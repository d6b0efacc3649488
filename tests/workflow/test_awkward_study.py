"""One run with much to get wrong: a download, hostile names, failed fits and users' programs."""

import hashlib
import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pandas as pd
import pytest

import gazefit as api
from browser import check_page
from small_study import gazefit, small_table, write_study

NAMES = ["<script>alert(1)</script>", "=1+1", "../x", "$(touch x)", "007", "NA."]
DOCUMENTED = re.search(
    r"```stan\n(.*?)```", (Path(__file__).parents[2] / "docs/own-stan.md").read_text(), re.DOTALL
)[1]
# The likelihood has a mode at each whole number, with walls that no chain crosses.
TRAPPED = """
parameters { vector[8] x; }
model { target += normal_lpdf(x | 0, 5) + 200 * sum(cos(2 * pi() * x)); }
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("awkward")
    table = small_table()
    person = table["participant"].factorize()[0]
    table = table.assign(
        participant=[NAMES[i] for i in person], **{"$(x)": [NAMES[i % 2] for i in person]}
    )
    table.to_csv(folder / "trials.csv", index=False)
    (folder / "own.stan").write_text(DOCUMENTED)
    (folder / "trapped.stan").write_text(TRAPPED)
    (folder / "tilde.stan").write_text(
        "parameters { real x; } // a ~ here is harmless\nmodel { x ~ normal(0, 1); }"
    )
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        download = {
            "url": f"http://127.0.0.1:{server.server_port}/trials.csv",
            "sha256": hashlib.sha256((folder / "trials.csv").read_bytes()).hexdigest(),
            "to": "lab/trials.csv",
        }
        columns = {key: key for key in ("participant", "trial", "choice", "reward")}
        study = write_study(
            folder,
            data={"download": download, "columns": columns, "decimal": "."},
            engine="stanli",
            sampling={"retries": 1, "target_accept": 0.97},
            models=["Delta", "Own", "Trapped", "Tilde", "Gaze"],
            define={
                "Delta": {
                    "extends": "Delta-SM",
                    "parameters": {"inverse_temperature": {"by": ["$(x)"]}},
                },
                **{name: {"stan": f"{name.lower()}.stan"} for name in ("Own", "Trapped", "Tilde")},
            },
        )
        printed = gazefit(
            "run", study, cwd=folder, env={"GAZEFIT_DATA": "fetched", "NO_PROXY": "127.0.0.1"}
        )
        server.shutdown()
    return folder, printed, api.open_results(folder / "results/small")


def test_the_download_is_kept_in_the_data_folder(run):
    assert (run[0] / "fetched/lab/trials.csv").read_bytes() == (run[0] / "trials.csv").read_bytes()


def test_a_failed_fit_is_retried_marked_and_not_ranked(run):
    tables = {
        name: table.set_index("model") for name, table in run[2].tables.items() if "model" in table
    }
    assert tables["diagnostics"].loc["Trapped", ["converged", "attempts"]].tolist() == [False, 2]
    assert not tables["parameters"].loc["Trapped", "converged"].any()
    assert tables["evidence"].loc["Trapped", ["log_evidence", "probability"]].isna().all()
    ranked = tables["evidence"].query("reliable")
    assert set(ranked.index) == {"Delta", "Delta-no-effects", "Own"}
    assert ranked["probability"].sum() == pytest.approx(1)


def test_the_documented_program_has_the_evidence_of_its_catalogue_twin(run):
    evidence = run[2].tables["evidence"].set_index("model")["log_evidence"]
    assert evidence["Own"] == pytest.approx(evidence["Delta-no-effects"], abs=0.2)


def test_the_documented_program_is_cross_validated_by_itself(run):
    loo = run[2].tables["loo"].set_index("model")
    assert loo.loc["Own", ["held_out", "observations"]].tolist() == ["trial", 180]
    assert pd.isna(loo.loc["Own", "difference"]) and loo.loc["Delta", "held_out"] == "participant"
    assert "Holding out each trial, Own has an elpd of" in run[2].report.read_text()
    rates = run[2].tables["parameters"].query("model == 'Own' and parameter == 'rate'")
    assert sorted(rates["participant"]) == sorted(NAMES)


def test_a_program_that_drops_constants_gets_no_evidence_and_a_remedy(run):
    row = run[2].tables["evidence"].set_index("model").loc["Tilde"]
    assert pd.isna(row["log_evidence"]) and not row["reliable"]
    assert "line 2" in row["note"] and "target +=" in row["note"] and "target +=" in run[1]


def test_names_stay_text(run):
    folder, _, results = run
    assert set(results.tables["beliefs"]["participant"]) == set(NAMES)
    assert "'=1+1" in (folder / "results/small/tables/beliefs.csv").read_text()
    assert not list(folder.parent.rglob("x"))
    assert "<script>alert" not in results.report.read_text()
    text = check_page(results.report)
    assert "$(x): =1+1 - <script>alert(1)</script>" in text
    assert "Trapped" in text and "Gaze" in text and "stanli" in text
