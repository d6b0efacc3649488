"""Results belong to their inputs, and the user's files to the user."""

import os
import shutil
import signal
import subprocess
import time
from functools import partial
from pathlib import Path

import psutil
import pytest
import yaml

import gazefit as api
from gazefit.bundle import ROOT
from small_study import GAZEFIT, gazefit, small_table, write_study

SNAKEMAKE = [str(Path(GAZEFIT).with_name("snakemake")), "-s", str(ROOT / "Snakefile"), "-c", "1"]
SNAKEMAKE += ["--config", "studies=[s.yaml]"]
RUN = ["run", "s.yaml", "--cores", "1"]
TRIALS = "s/work/trials.pickle"
USERS_FILES = [
    *["index.html", "s/figures/figure1.svg", "s/figures/mine.png", "s/tables/regressions.csv"],
    *["s/fits/mine.nc", "s/work/notes.txt"],
]


def write(folder, participants=4, **changes):
    table = small_table().query(f"participant <= 'p0{participants}' and trial <= 15")
    return write_study(folder, table, "s", **{"engine": "stanli", "models": ["WSLS"]} | changes)


def snakemake(folder, *arguments, succeeds=True):
    done = subprocess.run([*SNAKEMAKE, *arguments], cwd=folder, capture_output=True, text=True)
    assert (done.returncode == 0) == succeeds and "Traceback" not in done.stderr, done.stderr
    return done.stdout + done.stderr


def contents(folder):
    paths = [p for p in folder.rglob("*") if p.is_file() and "receipts" not in p.parts]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def users_files_are_whole(folder):
    return all((folder / "results" / name).read_text() == "mine" for name in USERS_FILES)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """Run by plain Snakemake, among files of the user's."""
    folder = tmp_path_factory.mktemp("finished")
    write(folder, models=["WSLS", "NA"], define={"NA": {"extends": "WSLS"}})
    for name in USERS_FILES:
        (folder / "results" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "results" / name).write_text("mine")
    snakemake(folder)
    return folder


@pytest.fixture
def copied(finished, tmp_path):
    """The project elsewhere, without Snakemake's records, and with its inputs dated last."""
    shutil.copytree(finished, tmp_path / "copy", ignore=shutil.ignore_patterns(".snakemake"))
    (tmp_path / "copy/results" / TRIALS).touch()
    return tmp_path / "copy"


def test_users_files_are_kept_and_not_taken_for_results(finished):
    results = api.open_results(finished / "results/s")
    assert users_files_are_whole(finished)
    assert "regressions" not in results.tables and set(results.fits) == {"WSLS", "NA"}
    assert set(results.tables["evidence"]["model"]) == {"WSLS", "NA"}


def test_a_copied_project_is_current_and_a_dry_run_changes_nothing(copied):
    assert "Nothing to be done" in gazefit(*RUN, "--", "--dry-run", cwd=copied)
    before = contents(copied / "results/s")
    write(copied, participants=3)
    assert "fit_model" in snakemake(copied, "--dry-run")
    assert contents(copied / "results/s") == before


def test_changed_data_are_refitted_and_a_removed_model_leaves_nothing(finished, copied):
    write(copied, participants=3)
    gazefit(*RUN, cwd=copied)
    results = api.open_results(copied / "results/s")
    assert list(results.fits) == ["WSLS"]
    assert results.fits["WSLS"]["posterior"]["participant"].size == 3
    assert results.tables["beliefs"]["participant"].nunique() == 3
    now = contents(copied / "results/s")
    assert not [
        name for name in now if "NA" in name and not name.startswith(("earlier-1/", "logs/"))
    ]
    assert now["earlier-1/fits/NA.nc"] == (finished / "results/s/fits/NA.nc").read_bytes()
    assert users_files_are_whole(copied)

    write(copied, participants=2)  # results of the old data go, even if not asked for again
    snakemake(copied, "--", f"results/{TRIALS}")
    with pytest.raises(api.GazefitError, match="holds no results"):
        api.open_results(copied / "results/s")
    assert users_files_are_whole(copied) and not (copied / "results/s/earlier-2").exists()


def test_a_value_choice_study_is_prepared_again_when_it_changes(tmp_path):
    def prepare(seed, command):
        study = {"extends": "fromer2022_study1_simulated", "seed": seed}
        (tmp_path / "s.yaml").write_text(yaml.safe_dump(study))
        command()
        return (tmp_path / "results" / TRIALS).read_bytes()

    first = prepare(1, lambda: snakemake(tmp_path, "--", f"results/{TRIALS}"))
    assert prepare(2, lambda: gazefit(*RUN, "--", TRIALS, cwd=tmp_path)) != first


@pytest.mark.parametrize("name", ["report.html", "tables/beliefs.csv"])
def test_an_edited_result_is_not_overwritten(copied, name):
    (copied / "results/s" / name).write_text("edited")
    before = contents(copied / "results/s")
    assert f"{name} is in the way" in gazefit(*RUN, cwd=copied, succeeds=False)
    assert contents(copied / "results/s") == before


def test_a_users_file_is_not_overwritten_by_an_output_that_no_rule_declares(tmp_path):
    (tmp_path / "s.yaml").write_text("extends: quickstart\nengine: stanli")
    mine = tmp_path / "results/s/data/simulated_trials.csv"
    mine.parent.mkdir(parents=True)
    mine.write_text("mine")
    assert "is in the way" in snakemake(tmp_path, "--", f"results/{TRIALS}", succeeds=False)
    assert mine.read_text() == "mine"


def test_another_study_of_the_same_name_is_refused_until_the_first_has_moved(copied):
    other = write(copied / "other", participants=3)
    before = contents(copied / "results/s")
    assert "another study file" in gazefit("run", other, cwd=copied, succeeds=False)
    assert contents(copied / "results/s") == before
    (copied / "s.yaml").unlink()
    gazefit("run", other, "--", TRIALS, cwd=copied)
    assert (copied / "results/s/earlier-1/report.html").read_bytes() == before["report.html"]


def test_results_without_receipts_are_set_aside(copied):
    shutil.rmtree(copied / "results/s/receipts")
    before = contents(copied / "results/s")
    assert "earlier-1" in gazefit(*RUN, "--", TRIALS, cwd=copied)
    assert contents(copied / "results/s/earlier-1") == {
        name: content
        for name, content in before.items()
        if content != b"mine" and not name.startswith(("work/", "logs/"))
    }
    assert users_files_are_whole(copied)


def test_a_home_that_cannot_be_written_to_does_not_stop_a_run(tmp_path):
    home = str(write(tmp_path))  # a file, as permissions do not bind root
    env = {"HOME": home, "XDG_CACHE_HOME": home, "GAZEFIT_CACHE": str(tmp_path / "cache")}
    gazefit(*RUN, "--", "s/fits/WSLS.nc", cwd=tmp_path, env=env)
    assert list(tmp_path.glob("cache/*.mir"))


@pytest.mark.parametrize(
    ("command", "how"),
    [*(([GAZEFIT, *RUN], how) for how in ("SIGTERM", "SIGHUP", "SIGKILL")), (SNAKEMAKE, "SIGKILL")],
    ids=["SIGTERM", "SIGHUP", "SIGKILL", "snakemake-SIGKILL"],
)
def test_killing_the_command_alone_ends_all_that_it_started(tmp_path, command, how):
    write(tmp_path, sampling={"warmup": 100_000})
    with (tmp_path / "printed").open("w") as printed:
        heed_hangups = partial(signal.signal, signal.SIGHUP, signal.SIG_DFL)  # even under nohup
        run = psutil.Popen(
            command, cwd=tmp_path, stdout=printed, stderr=printed, preexec_fn=heed_hangups
        )
    while not (tmp_path / "results/s/logs/fit-WSLS.log").exists():
        assert run.poll() is None, (tmp_path / "printed").read_text()
        time.sleep(0.05)
    started = run.children(recursive=True)
    os.kill(run.pid, getattr(signal, how))
    run.wait()
    survivors = [p for p in psutil.wait_procs(started, timeout=60)[1] if p.status() != "zombie"]
    for process in survivors:
        process.kill()
    assert started and not survivors
    assert not (tmp_path / "results/s/fits/WSLS.nc").exists()
