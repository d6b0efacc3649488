"""The manual's worked examples on real data, each run from its page's own text."""

import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest
import yaml

from gazefit.cli import main
from small_study import gazefit

ROOT = Path(__file__).parents[2]
EXAMPLES = {
    "tutorial.md": "gershman2018",
    "equations.md": "gershman2018",
    "groups.md": "speekenbrink2015",
    "gaze.md": "hayes2025",
}


def text_of(page):
    return (ROOT / "docs" / page).read_text("utf-8")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", text_of(page), re.DOTALL)


def follow(page, public_data):
    """Saves what the page says to, in the working directory. Returns its `check` and `run`."""
    bundled = (ROOT / f"config/studies/{EXAMPLES[page]}.yaml").read_text("utf-8")
    source = yaml.safe_load(bundled)["data"]["download"]
    assert f"]({source['url']})" in text_of(page)
    shutil.copyfile(public_data / source["to"], Path(source["to"]).name)
    *init, check, run = (shlex.split(line)[1:] for line in "".join(blocks(page, "sh")).splitlines())
    if init:
        assert main(init[0]) == 0
    else:
        Path(check[1]).write_text(blocks(page, "yaml")[0], "utf-8")
    return check, run


def assert_quoted_results(page, tables):
    """A quoted table follows its file's name. Its labels pick a row; the rest are numbers."""
    quoted = re.findall(r"`tables/(\w+\.csv)`[^|]*?:\n\n((?:\|.*\n)+)", text_of(page))
    assert quoted
    for name, lines in quoted:
        table = pd.read_csv(tables / name)
        header, _, *rows = (
            [cell.strip(" `") for cell in line.strip("|").split("|")] for line in lines.splitlines()
        )
        numbers = [c for c in header if pd.api.types.is_float_dtype(table[c])]
        for row in (dict(zip(header, row, strict=True)) for row in rows):
            labels = pd.Series({c: row[c] for c in header if c not in numbers})
            found = table[(table[labels.index] == labels).all(axis=1)].iloc[0]
            for column in numbers:
                written = row[column].replace("−", "-")
                rounding = 10.0 ** -len(written.partition(".")[2])
                sampling = 0.5 if column.startswith("log_") else 0.4 * found["sd"]
                assert abs(found[column] - float(written)) < rounding + sampling, (name, row)


@pytest.mark.parametrize("page", EXAMPLES)
def test_check_counts_what_the_page_says(page, public_data, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    check, _ = follow(page, public_data)
    assert main(check) == 0
    assert blocks(page, "text")[0] in capsys.readouterr().out


def test_every_bundled_study_of_real_data_passes_its_check(public_data):
    studies = yaml.safe_load((ROOT / "config/config.yaml").read_text("utf-8"))["public"]
    assert main(["check", *studies]) == 0


@pytest.mark.slow
@pytest.mark.parametrize("page", ["equations.md", "groups.md", "gaze.md"])
def test_run_finds_what_the_page_says(page, public_data, tmp_path, monkeypatch):
    """tests/defaults/test_real_tables.py runs the tutorial's study."""
    monkeypatch.chdir(tmp_path)
    _, run = follow(page, public_data)
    with Path(run[1]).open("a", encoding="utf-8") as study:
        study.write("engine: stanli\n")  # as after `pip install`, with nothing to compile
    print(gazefit(*run, "--cores", "1", cwd=tmp_path))
    report = tmp_path / re.search(r"Open `(results/\w+/report.html)`", text_of(page))[1]
    assert report.exists()
    assert pd.read_csv(report.parent / "tables/diagnostics.csv")["converged"].all()
    assert_quoted_results(page, report.parent / "tables")


@pytest.mark.parametrize("study", blocks("hbayesdm.md", "yaml"), ids=["bandit4arm", "prl", "igt"])
def test_hbayesdm_models_are_accepted(study, public_data, tmp_path, capsys):
    settings = yaml.safe_load(study)
    table = settings["data"]["path"]
    shutil.copyfile(public_data / "hbayesdm" / table, tmp_path / table)
    (tmp_path / "study.yaml").write_text(study, "utf-8")
    assert main(["check", str(tmp_path / "study.yaml")]) == 0
    assert ", ".join(settings["models"]) in capsys.readouterr().out
    assert set(settings["define"]) <= set(settings["models"])
