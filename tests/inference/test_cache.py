"""The cache of built programs, under damage and under contention."""

import subprocess
import sys

import pytest

from gazefit.engine.cache import cached
from gazefit.engine.program import stanli_mir
from gazefit.errors import GazefitError


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("GAZEFIT_CACHE", str(tmp_path / "cache"))


def writing(content):
    def build(folder):
        (folder / "built").write_bytes(content)
        return folder / "built"

    return build


def test_an_entry_is_reused_until_its_key_changes():
    first = cached(["code"], ".so", writing(b"first"))
    assert cached(["code"], ".so", writing(b"second")) == first
    assert cached(["other code"], ".so", writing(b"second")).read_bytes() == b"second"


@pytest.mark.parametrize("damaged", [b"", b"who", b"whale"])
def test_a_damaged_entry_is_built_again(damaged):
    cached(["code"], ".so", writing(b"whole")).write_bytes(damaged)
    assert cached(["code"], ".so", writing(b"whole")).read_bytes() == b"whole"


def test_a_cache_that_cannot_be_locked_serves_what_it_has_and_else_names_the_remedy(monkeypatch):
    def read_only(path):  # permissions do not bind root
        raise PermissionError(13, "Permission denied")

    entry = cached(["code"], ".so", writing(b"whole"))
    monkeypatch.setattr("gazefit.engine.cache.FileLock", read_only)
    assert cached(["code"], ".so", writing(b"again")) == entry
    with pytest.raises(GazefitError, match="GAZEFIT_CACHE"):
        cached(["other code"], ".so", writing(b"other"))


def test_another_release_of_stanli_gets_its_own_entry(tmp_path, monkeypatch):
    code = "parameters { real x; } model { target += -x^2; }"
    stanli_mir(code, "x")
    monkeypatch.setattr("gazefit.engine.program.version", lambda package: "99.0")
    stanli_mir(code, "x")
    assert len(list(tmp_path.glob("cache/*.mir"))) == 2


BUILDER = """
import os, sys, time
from gazefit.engine.cache import cached
def build(folder):
    print("building", flush=True)
    (folder / "built").write_text("half")
    time.sleep(float(sys.argv[1]))
    (folder / "built").write_text("whole")
    return folder / "built"
print(cached(["code"], ".so", build).read_text())
"""


def builder(seconds):
    return subprocess.Popen(
        [sys.executable, "-c", BUILDER, str(seconds)], stdout=subprocess.PIPE, text=True
    )


def test_two_runs_build_once():
    printed = [run.communicate()[0] for run in [builder(1), builder(1)]]
    assert sorted(printed) == ["building\nwhole\n", "whole\n"]


def test_a_killed_build_leaves_no_entry_and_no_lock():
    with builder(600) as killed:
        killed.stdout.readline()
        killed.kill()
    assert builder(0).communicate()[0] == "building\nwhole\n"
