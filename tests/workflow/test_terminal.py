"""What `gazefit run` shows."""

import logging
from importlib.metadata import version

import pytest

from gazefit.cli import main
from gazefit.pipeline.board import Board
from gazefit.pipeline.events import FOLDER_VARIABLE, EventReader, send_events
from gazefit.pipeline.terminal import follow
from small_study import gazefit, write_study

JOBS = [
    {"study": "s", "model": model, "rule": rule, "source": f"{rule}-{model}"}
    for model in ("A", "[red]B")
    for rule in ("fit_model", "summarise_model")
]


def event(time, **keys):
    return {"time": time, "level": logging.DEBUG, "module": "gazefit", "message": "", **keys}


@pytest.fixture
def board():
    planned = Board()
    planned.update("snakemake", event(0, jobs=JOBS))
    planned.update("fit_model-A", event(1, state="running"))
    return planned


def test_progress_only_goes_forward_through_restarts_and_longer_chains(board):
    shares = []
    counts = [(0, 100), (60, 100), (0, 100), (100, 100), (100, 800), (400, 800), (800, 800)]
    for time, (drawn, wanted) in enumerate(counts, 2):
        board.update("fit_model-A", event(time, drawn=drawn, wanted=wanted))
        shares.append(board.lines[0].share)
    assert shares == sorted(shares) and shares[3] < shares[5] < shares[6] < 1
    for source in ("fit_model-A", "summarise_model-A"):
        board.update(source, event(10, state="done"))
    assert [(line.stage, line.share) for line in board.lines] == [("done", 1), ("waiting", 0)]


def test_time_left_follows_the_samplers_pace_or_else_a_like_job(board):
    board.update("fit_model-A", event(10, drawn=0, wanted=850))
    assert board.seconds_left(10) == [None, None]
    board.update("fit_model-A", event(20, drawn=100, wanted=850))
    assert board.seconds_left(20) == [pytest.approx(75 + 15), None]  # sampling, then evidence
    board.update("fit_model-A", event(101, state="done"))
    board.update("fit_model-[red]B", event(101, state="running"))
    assert board.seconds_left(131) == [None, pytest.approx(70)]


@pytest.mark.parametrize("terminal", ["0", "1"])
def test_a_warning_stays_whole_and_only_a_terminal_is_redrawn(
    tmp_path, monkeypatch, capsys, terminal
):
    for name, value in {"TTY_COMPATIBLE": terminal, "TERM": "xterm", "NO_COLOR": "1"}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    log = logging.getLogger("gazefit")
    monkeypatch.setattr(log, "handlers", [])
    mend = f"Add this:\ndefine:\n  B: {{by: [bold], note: {'long ' * 40}}}"
    send_events("fit_model-[red]B")
    log.debug("", extra={"progress": {"jobs": JOBS}})
    log.debug("", extra={"progress": {"state": "running"}})
    log.info("A detail.")
    log.warning(mend)
    log.handlers[0].close()
    log.setLevel(logging.NOTSET)

    follow(EventReader(tmp_path), lambda: False)
    shown = capsys.readouterr().out
    assert f"[red]B: {mend}" in shown and "fitting" in shown and "A detail" not in shown
    assert ("\x1b[" in shown) == (terminal == "1")


def test_a_failed_job_says_why_without_snakemakes_bookkeeping(tmp_path):
    study = write_study(tmp_path, engine="stanli", models=["WSLS"])
    shown = gazefit("run", study, cwd=tmp_path, env={"GAZEFIT_CACHE": str(study)}, succeeds=False)
    assert "Set the environment variable GAZEFIT_CACHE" in shown and "jobid" not in shown
    (log,) = tmp_path.glob("results/.snakemake/log/*.gazefit.log")
    assert str(log) in shown and "Error in rule fit_model" in log.read_text()


def test_the_version_is_printed(capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out == f"gazefit {version('gazefit')}\n"
