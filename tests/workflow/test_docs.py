"""The manual's commands and examples work as written."""

import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest

from gazefit.cli import main
from small_study import gazefit

ROOT = Path(__file__).parents[2]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
    ):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text("utf-8").lower(), re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
            assert anchor in anchors, f"{target}#{anchor}"


@pytest.mark.parametrize(
    "example", blocks("docs/models.md", "yaml"), ids=["variant", "by", "correlate", "gaze"]
)
def test_model_examples(example, tmp_path, capsys):
    (tmp_path / "study.yaml").write_text(example, encoding="utf-8")
    assert main(["check", str(tmp_path / "study.yaml")]) == 0
    assert re.search(
        r"Models .*(Sticky|Groups-no-effects|Linked|Looks, KF-UCB)",
        capsys.readouterr().out,
    )


def test_python_example():
    names = {}
    exec(blocks("docs/python.md", "python")[0], names)
    assert names["ranking"]["model"].tolist() == ["KF-UCB", "KF-SM"]
    bonus = names["parameters"].query("level == 'group' and parameter == 'uncertainty_bonus'")
    assert bonus["hdi_low"].item() < 1 < bonus["hdi_high"].item()  # the generating value
    assert len(names["new_games"]) == len(names["from_prior"]) == 20 * len(names["study"].trials)


def test_tutorial(public_data, tmp_path):
    """On three participants. tests/defaults/test_real_tables.py runs the whole table."""
    shutil.copy(public_data / "gershman2018/data2.csv", tmp_path / "whole.csv")
    pd.read_csv(tmp_path / "whole.csv", nrows=600).to_csv(tmp_path / "data2.csv", index=False)
    lines = "".join(blocks("docs/tutorial.md", "sh")).splitlines()
    init, check, run = (shlex.split(line)[1:] for line in lines if line.startswith("gazefit"))
    gazefit(*init, cwd=tmp_path)
    printed = gazefit(*check, cwd=tmp_path)
    assert "Task            stationary" in printed
    gazefit(*run, cwd=tmp_path)
    evidence = pd.read_csv(tmp_path / "results/data2/tables/evidence.csv")
    assert len(evidence) == 7 and evidence["reliable"].all()
    assert evidence["model"][0].startswith("Ideal-UCB-sticky")
