"""`init`, `check` and `run` on real tables, with nothing edited."""

import time

import pytest
import yaml

import gazefit
from gazefit.cli import main
from small_study import gazefit as command

TABLES = {
    "gershman2018/data2.csv": "Ideal-UCB-sticky",
    "gershman2018_experiment1/data1.csv": "Ideal-UCB-sticky",
    "speekenbrink2015/Speekenbrink_Konstantinidis_2015.csv": "sticky",
    "hayes2025/full_modeling_data_Exp1.csv": "Delta-aSM-sticky",
    "hbayesdm/bandit2arm_exampleData.txt": "Delta-SM",
    "hbayesdm/bandit4arm_exampleData.txt": "Ideal-UCB-sticky",
    "hbayesdm/igt_exampleData.txt": "sticky",
    "hbayesdm/prl_exampleData.txt": "Delta-SM",
}


@pytest.mark.slow
@pytest.mark.parametrize("table", TABLES)
def test_every_drafted_model_converges(table, public_data, tmp_path):
    started = time.perf_counter()
    command("init", public_data / table, "--output", "study.yaml", cwd=tmp_path)
    command("check", "study.yaml", cwd=tmp_path)
    printed = command("run", "study.yaml", "--cores", "2", cwd=tmp_path)
    print(f"{table}: {time.perf_counter() - started:.0f} s", printed[printed.index("For the ch") :])
    tables = gazefit.open_results(tmp_path / "results/study").tables
    drafted = yaml.safe_load((tmp_path / "study.yaml").read_text("utf-8"))["models"]
    assert set(tables["evidence"]["model"]) == set(drafted)
    assert tables["diagnostics"]["converged"].all() and tables["evidence"]["reliable"].all()
    assert TABLES[table] in tables["evidence"]["model"][0]


@pytest.mark.slow
def test_a_fit_that_cannot_converge_gives_up_and_its_remedy_works(public_data, tmp_path):
    path = tmp_path / "study.yaml"
    assert main(["init", str(public_data / "gershman2018/data2.csv"), "--output", str(path)]) == 0
    failed = gazefit.fit(gazefit.load(path), "KFL-UCB").attrs
    print(f"{failed['seconds']:.0f} s. {failed['problems']}. {failed['remedy']}")
    assert not failed["converged"] and failed["attempts"] <= 3
    path.write_text(path.read_text("utf-8") + failed["remedy"].partition("\n")[2], "utf-8")
    assert gazefit.fit(gazefit.load(path), "KFL-UCB").attrs["converged"]
