"""The whole workflow: its results, its reruns and its recovery from being killed."""

import html
import os
import re
import resource
import shutil
import signal
import subprocess
import time

import arviz_base
import pandas as pd
import pytest

import gazefit as api
from browser import check_page
from made_up import needs_cmdstan
from small_study import GAZEFIT, gazefit, tables_in, write_study

CONTRACT = {
    "evidence": "comparison model log_evidence mcse probability reliable",
    "parameters": "model parameter level term participant game mean sd hdi_low hdi_high "
    "ess_bulk r_hat",
    "diagnostics": "model max_r_hat min_ess_bulk min_ess_tail divergences seconds converged",
    "beliefs": "model participant game trial option chosen value uncertainty prediction_error",
}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run") / "my données {x} $(x)"
    study = write_study(folder)
    (folder / "trials.csv").chmod(0o444)
    before = (folder / "trials.csv").read_bytes(), study.read_bytes()
    shown = gazefit("run", study.name, "--cores", 2, cwd=folder)
    (folder / "shown.txt").write_text(shown, encoding="utf-8")
    assert ((folder / "trials.csv").read_bytes(), study.read_bytes()) == before
    return folder


@pytest.fixture
def copied(finished, tmp_path):
    """The finished results in another folder, to run the same study file on."""
    shutil.copytree(finished / "results", tmp_path / "results")
    return tmp_path


def test_results_keep_the_contract(finished):
    results = api.open_results(finished / "results/small")
    for name, columns in CONTRACT.items():
        assert list(results.tables[name])[: len(columns.split())] == columns.split()
    assert results.tables["evidence"]["probability"].sum() == pytest.approx(1)
    assert results.tables["diagnostics"]["converged"].all()
    assert set(results.tables["parameters"]["level"]) == {"location", "scale", "group", "unit"}
    fit = arviz_base.convert_to_datatree(results.fits["Delta-SM"])
    assert fit["posterior"]["participant"].to_numpy().tolist() == [f"p0{n}" for n in range(1, 7)]
    assert {"format_version", "config", "data_checksum", "seed", "package_versions"} <= set(
        fit.attrs
    )
    assert results.tables["evidence"]["model"][0] in check_page(results.report)
    assert "small" in check_page(finished / "results/index.html")


def test_the_python_api_gives_the_workflows_numbers(finished):
    study, stored = api.load(finished / "small.yaml"), api.open_results(finished / "results/small")
    ranking = api.compare(api.fit(study, name) for name in ("WSLS", "Delta-SM"))
    expected = stored.tables["evidence"]
    pd.testing.assert_frame_equal(ranking.drop(columns="note"), expected.drop(columns="note"))


def test_a_run_shows_each_models_progress_and_ends_with_the_answer(finished):
    shown = (finished / "shown.txt").read_text(encoding="utf-8")
    progress, ending = shown.split("\nConclusions\n")
    for model in ("Delta-SM", "WSLS"):
        percents = list(map(int, re.findall(rf"^{model}: .*?(\d+)%", progress, re.MULTILINE)))
        assert len(percents) > 1 and percents == sorted(percents) and percents[-1] == 100
    first = ending.splitlines()[0].removeprefix("- ")
    assert first in html.unescape((finished / "results/small/report.html").read_text("utf-8"))
    assert ending.endswith("Report: results/small/report.html\n") and "jobid" not in shown


def test_a_second_run_does_nothing(finished):
    assert "Nothing to be done" in gazefit("run", "small.yaml", cwd=finished)


def test_a_new_model_refits_nothing_else(finished, copied):
    # Beside the original, so that the data's path is the same.
    study = finished / "more" / "small.yaml"
    study.parent.mkdir()
    text = (finished / "small.yaml").read_text().replace("trials.csv", str(finished / "trials.csv"))
    study.write_text(
        text.replace("- WSLS", "- WSLS\n- Sticky") + "define: {Sticky: {choice: [perseveration]}}"
    )
    folder = copied / "results/small"
    untouched = [*folder.glob("fits/*"), folder / "work/trials.pickle"]
    before = [path.stat().st_mtime_ns for path in untouched]
    gazefit("run", study, cwd=copied)
    assert [path.stat().st_mtime_ns for path in untouched] == before
    assert set(pd.read_csv(folder / "tables/evidence.csv")["model"]) == {
        "Delta-SM",
        "WSLS",
        "Sticky",
    }


def start_and_kill(arguments, cwd, has_begun, how, env=None):
    """Signals the whole process group, as Ctrl-C or a scheduler does."""
    with (cwd / "killed.log").open("w") as log:
        run = subprocess.Popen(
            [GAZEFIT, *map(str, arguments)],
            cwd=cwd,
            env=os.environ | (env or {}),
            stdout=log,
            stderr=log,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
        )
    while not has_begun():
        assert run.poll() is None, (cwd / "killed.log").read_text()
        time.sleep(0.002)
    os.killpg(run.pid, how)
    assert run.wait() != 0


@pytest.mark.parametrize(
    "how",
    [pytest.param(signal.SIGINT, marks=pytest.mark.slow), signal.SIGKILL],
    ids=["SIGINT", "SIGKILL"],
)
def test_a_run_killed_at_each_stage_resumes_to_the_same_tables(finished, tmp_path, how):
    """The uninterrupted run had two cores and this one has one, which must not matter either."""
    arguments, folder = ["run", finished / "small.yaml", "--cores", 1], tmp_path / "results/small"

    def second_fit_is_sampling():
        logs = list(folder.glob("logs/fit-*.log"))
        return len(logs) == 2 and time.time() - max(log.stat().st_mtime for log in logs) > 1.5

    start_and_kill(arguments, tmp_path, second_fit_is_sampling, how)
    kept = {path: path.stat().st_mtime_ns for path in folder.glob("fits/*.nc")}
    first = min(kept, key=kept.get)
    start_and_kill(arguments, tmp_path, lambda: any(folder.glob("tables/.partial-*")), how)
    expected = tables_in(finished / "results/small")
    assert tables_in(folder).items() <= expected.items()
    assert not (folder / "report.html").exists()

    gazefit(*arguments, cwd=tmp_path)
    assert first.stat().st_mtime_ns == kept[first]
    assert tables_in(folder) == expected


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=["SIGINT", "SIGKILL"])
@needs_cmdstan
def test_a_run_killed_while_compiling_publishes_nothing(tmp_path, how):
    cache = tmp_path / "cache"
    arguments, env = (
        ["run", write_study(tmp_path, engine="compiled")],
        {"GAZEFIT_CACHE": str(cache)},
    )
    start_and_kill(arguments, tmp_path, lambda: any(cache.glob(".building-*/*.hpp")), how, env)
    assert not [*cache.glob("*.so"), *tmp_path.glob("results/small/fits/*")]
    assert "fit_model" in gazefit(*arguments, "--", "--dry-run", cwd=tmp_path, env=env)


def test_jobs_that_run_stan_ask_for_enough_memory_to_compile(finished, copied):
    planned = gazefit("run", finished / "small.yaml", "--", "--dry-run", "--forceall", cwd=copied)
    asked = dict(re.findall(r"rule (\w+):.*?mem_mb=(\d+)", planned, re.DOTALL))
    assert int(asked["fit_model"]) > 3000 and int(asked["check_model"]) > 3000


def test_a_full_disk_is_a_clear_error_and_leaves_no_partial_fit(finished, copied):
    def fill_disk():  # no file can grow past the size of a log
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    fit = copied / "results/small/fits/WSLS.nc"
    fit.unlink()
    arguments = ["run", finished / "small.yaml", "--", "small/fits/WSLS.nc"]
    assert "File too large" in gazefit(*arguments, cwd=copied, succeeds=False, preexec_fn=fill_disk)
    assert [path.name for path in fit.parent.iterdir()] == ["Delta-SM.nc"]
    gazefit(*arguments, cwd=copied)
    assert api.open_results(fit.parents[1]).fits["WSLS"].attrs["converged"]


def test_two_runs_cannot_share_a_results_folder(finished):
    from filelock import FileLock

    with FileLock(finished / "results/.snakemake/gazefit.lock"):
        assert "Another run" in gazefit("run", "small.yaml", cwd=finished, succeeds=False)
