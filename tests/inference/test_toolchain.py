"""Choosing among the CmdStans on a machine."""

import sys

import pytest

from gazefit.engine.toolchain import find_toolchain, require_toolchain, resolve_engine
from gazefit.errors import GazefitError


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Puts the outline of a CmdStan in an otherwise empty home."""

    def installed(version):
        folder = tmp_path / ".cmdstan" / f"cmdstan-{version}"
        (folder / "stan/lib/stan_math/lib/tbb_2020.3").mkdir(parents=True)
        (folder / "bin").mkdir()
        (folder / "makefile").write_text(f"CMDSTAN_VERSION := {version}\n")
        for program in (folder / "bin/stanc", folder.parent / "c++"):
            program.touch(0o755)
        return folder

    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("CMDSTAN", raising=False)
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    find_toolchain.cache_clear()
    yield installed
    find_toolchain.cache_clear()


def test_an_old_cmdstan_is_passed_over(install):
    install("2.32.2")
    assert resolve_engine("auto") == "stanli"
    with pytest.raises(GazefitError, match=r"CmdStan 2\.35 or later"):
        resolve_engine("compiled")


def test_an_untested_cmdstan_is_used_only_on_request(install):
    folder = install("2.36.0")
    assert resolve_engine("auto") == "stanli"
    assert require_toolchain("engine: compiled").cmdstan == folder


def test_the_newest_is_found_by_number_even_if_an_old_one_is_named(install, monkeypatch):
    monkeypatch.setenv("CMDSTAN", str(install("2.9.0")))
    install("2.39.0")
    newest = install("2.100.0")
    assert find_toolchain().cmdstan == newest
