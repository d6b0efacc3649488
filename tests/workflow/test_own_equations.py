"""The manual's model of two learning rates gets all that a catalogue model gets."""

import re
from pathlib import Path

import pandas as pd
import yaml

import gazefit
from small_study import gazefit as command

PAGE = (Path(__file__).parents[2] / "docs/equations.md").read_text("utf-8")
DEFINED = yaml.safe_load(re.search(r"```yaml\n(.*?)```", PAGE, re.DOTALL)[1])["define"]
EFFECTS = {
    "extends": "Delta-SM",
    "correlate": ["learning_rate", "age"],
    "parameters": {"inverse_temperature": {"by": ["half", "group"]}},
}


def test_every_table_and_check(public_data, tmp_path):
    table = pd.read_csv(public_data / "hbayesdm/prl_exampleData.txt", sep="\t").query("subjID <= 6")
    table = table.assign(age=20 + table["subjID"] ** 1.5, group=table["subjID"] % 2)
    table.to_csv(tmp_path / "prl.csv", index=False)
    columns = {"participant": "subjID", "trial": "trial", "choice": "choice", "reward": "outcome"}
    study = {
        "data": {"path": "prl.csv", "columns": columns, "compute": {"half": "trial > 50"}},
        "options": [1, 2],
        "models": ["TwoRates", "By"],
        "define": DEFINED | {"By": EFFECTS},
        "sampling": {"draws": 500},
    }
    (tmp_path / "prl.yaml").write_text(yaml.safe_dump(study, sort_keys=False))
    command("run", "prl.yaml", cwd=tmp_path, env={"GAZEFIT_CACHE": str(tmp_path / "cold")})
    results = gazefit.open_results(tmp_path / "results/prl")
    tables = results.tables
    assert tables["evidence"]["reliable"].all()
    assert "Correlations between participants" in results.report.read_text("utf-8")
    for name in (
        "parameters",
        "predictive",
        "loo",
        "prior_sensitivity",
        "participants",
        "prevalence",
    ):
        assert "TwoRates" in set(tables[name]["model"]), name

    beliefs = tables["beliefs"].query(
        "model == 'TwoRates' and participant == '1' and option == '1'"
    )
    trace = beliefs["chosen"].astype(float).shift(fill_value=0).ewm(alpha=0.3, adjust=False).mean()
    pd.testing.assert_series_equal(beliefs["trace"], trace, check_names=False)
    assert (beliefs["error"].notna() == beliefs["chosen"]).all()
    assert "gain_rate_by_cell" in (tmp_path / "results/prl/stan/TwoRates.stan").read_text("utf-8")
    assert "<mi>gain_rate</mi>" in results.report.read_text("utf-8")

    effects, evidence = tables["effects"], tables["evidence"].set_index("model")["log_evidence"]
    assert effects["term"].tolist() == ["half: 1 - 0", "group: 1 - 0"]
    gains = [evidence["By"] - evidence[f"By-no-effect-{number}"] for number in (1, 2)]
    assert (effects["log_bayes_factor"] - gains).abs().max() < 1e-5
    assert ((effects["p_positive"] > 0.5) == (effects["mean"] > 0)).all()
    means = (
        tables["parameters"]
        .query("model == 'By' and level == 'group mean'")
        .set_index("term")["mean"]
    )
    assert (means["half: 1"] > means["half: 0"]) == (effects["mean"][0] > 0)
