"""Faults in a study file get one paragraph, before anything is compiled."""

import json
import re
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from gazefit.cli import main
from gazefit.config.base import check_name, safe_name
from gazefit.config.load import bundled_studies
from gazefit.model.equations.system import BUILT_IN
from gazefit.model.inputs import DATA
from gazefit.pipeline.hashes import modules_behind
from gazefit.schema import reference_text, schema_text
from gazefit.tasks import load_study
from small_study import gazefit, small_table, write_study

ROOT = Path(__file__).parents[2]
COLUMNS = {"participant": "participant", "choice": "choice", "reward": "reward"}


def define(**entry):
    return {"models": ["M"], "define": {"M": {"extends": "KF-UCB", **entry}}}


def parameter(name, **entry):
    return define(parameters={name: entry})


FAULTS = [
    ({"modles": []}, "Unknown key `modles`. Did you mean 'models'?"),
    ({"data": {"path": "trials.csv", "colums": COLUMNS}}, "`data.colums`. Did you mean 'columns'?"),
    (
        {"data": {"path": "trials.csv", "columns": COLUMNS | {"reward": "payoff"}}},
        "no column 'payoff'",
    ),
    ({"data": {"path": "nowhere.csv", "columns": COLUMNS}}, "no file"),
    ({"options": [1, 2, 3]}, "trials.csv, rows 2, 3, 6"),
    ({"models": ["KFL-UBC"]}, "Did you mean 'KFL-UCB'?"),
    ({"models": ["Gaze"]}, "needs gaze before the choice"),
    ({"extends": "stojic"}, "Did you mean 'stojic2020'?"),
    ({"task": "bandits"}, "Did you mean 'bandit'?"),
    ({"sampling": {"draws": 10**9}}, "sampling.draws"),
    ({"comparisons": {"mixed": ["WSLS", "RF-Val"]}}, "different observations"),
    *[
        ({"models": [n], "define": {n: {"extends": "WSLS"}}}, "cannot name a file")
        for n in ("<script>", "=1+1", "../x", "$(x)")
    ],
    (define(choice=["value", "uncertanity"]), "Did you mean 'uncertainty'?"),
    (define(extends="M"), "extends itself"),
    (define(stan="absent.stan", extends=None), "Cannot read the Stan program"),
    (parameter("lazyness", fixed=1), "Did you mean 'laziness'?"),
    (
        parameter("laziness", locaton="normal(0, 1)"),
        "`define.M.parameters.laziness.locaton`. Did you mean 'location'?",
    ),
    (parameter("laziness", fixed=2), "between 0 and 1"),
    (parameter("laziness", by=["game_type"]), "fixed: null"),
    (parameter("laziness", fixed=0.5, scale="half_normal(1)"), "not both"),
    (parameter("initial_variance", link="identity"), "needs one of the links"),
    (parameter("initial_variance", location="normal(0, -1)"), "must be above 0"),
    (parameter("initial_variance", scale="normal(0, 1)"), "half_normal"),
    (parameter("initial_variance", by=["gametype"]), "Did you mean 'game_type'?"),
]


def refusal(path, capsys):
    assert main(["run", str(path), "--out", str(path.parent / "results")]) == 1
    assert not (path.parent / "results").exists()
    message = capsys.readouterr().err
    assert message.count("\n") == 1
    return message


@pytest.mark.parametrize(("changes", "expected"), FAULTS, ids=[fault[1] for fault in FAULTS])
def test_faults(changes, expected, tmp_path, capsys):
    assert expected in refusal(write_study(tmp_path, **changes), capsys)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (b"seed: 1\nseed: 2", "line 2: the key 'seed' appears twice"),
        (b"models: [a\nseed: 2", "line 2"),
        (b"", "key: value"),
        (b"title: caf\xe9", "UTF-8"),
        (b"a: &a [*a]", "not YAML"),
        (b"seed: !!python/object/apply:os.getcwd []", "line 1"),
    ],
)
def test_broken_yaml(text, expected, tmp_path, capsys):
    (tmp_path / "study.yaml").write_bytes(text)
    assert expected in refusal(tmp_path / "study.yaml", capsys)


def test_yaml_is_read_as_it_is_meant(tmp_path):
    path = write_study(tmp_path)
    extra = "exclude: {participants: [007, 010, no, 1:30]}\nreward_variance: 1e-3\n"
    path.write_text("\ufeff" + (path.read_text() + extra).replace("\n", "\r\n"), encoding="utf-8")
    config = load_study(path).config
    assert config.exclude.participants == ["007", "010", "no", "1:30"]
    assert config.reward_variance == 0.001


def test_extending_the_paper_skips_what_the_data_lack(tmp_path, capsys):
    small_table().to_csv(tmp_path / "trials.csv", index=False)
    path = tmp_path / "mine.yaml"
    path.write_text(
        yaml.safe_dump(
            {"extends": "stojic2020", "data": {"path": "trials.csv", "columns": COLUMNS}}
        )
    )
    config = load_study(path).config
    assert not config.data.simulated and config.title is None and config.unit == "game"
    assert "KFL-UCB" in config.fitted and {"KFL-aUCB", "RF-Val", "AF-uPE"} <= set(config.skipped)
    assert set(config.ranked) == {
        "choice",
        "learning_and_choice",
        "controls",
        "sign_of_bonus",
        "kind_of_uncertainty",
    }
    assert main(["check", str(path)]) == 0
    assert "AF-uPE is skipped: it needs gaze on the outcome" in capsys.readouterr().out


def test_an_unlisted_source_of_beliefs_gets_its_twin_without_effects(tmp_path):
    learner = {"extends": "KF-UCB", "parameters": {"uncertainty_bonus": {"by": ["game_type"]}}}
    entries = {"Learner": learner, "Looks": {"extends": "RF-Val", "beliefs": "Learner"}}
    path = tmp_path / "mine.yaml"
    path.write_text(
        yaml.safe_dump({"extends": "stojic2020", "models": ["Looks"], "define": entries})
    )
    assert list(load_study(path).config.fitted) == ["Looks", "Learner", "Learner-no-effects"]


def test_naming_a_prior_frees_a_parameter_and_fixing_one_overrides_its_prior(tmp_path):
    changes = define(
        parameters={"laziness": {"location": "normal(0, 1)"}, "initial_variance": {"fixed": 100}}
    )
    model = load_study(write_study(tmp_path, **changes)).config.fitted["M"]
    assert {p.name: p.fixed for p in model.parameters} == {
        "laziness": None,
        "initial_variance": 100,
        "inverse_temperature": None,
        "uncertainty_bonus": None,
    }


@given(st.text())
def test_any_table_name_gives_a_study_name(text):
    assert check_name(safe_name(text))


@pytest.mark.parametrize("name", bundled_studies())
def test_bundled_studies_load_and_fit_the_schema(name):
    path = bundled_studies()[name]
    assert load_study(name).path == path
    content = json.loads(json.dumps(yaml.safe_load(path.read_text())))
    jsonschema.validate(content, json.loads(schema_text()))
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(content | {"modles": []}, json.loads(schema_text()))


def test_generated_docs_are_current():
    assert (ROOT / "config/study.schema.json").read_text() == schema_text(), "run `make docs`"
    assert (ROOT / "docs/config.md").read_text() == reference_text(), "run `make docs`"


def test_a_fit_depends_on_the_sampler_and_on_no_figure_or_report():
    assert "nuts.py" not in {path.name for path in modules_behind("jobs.figures")}
    modules = {f"{path.parent.name}/{path.stem}" for path in modules_behind("jobs.fit")}
    assert {"engine/nuts", "inference/evidence", "equations/indices"} <= modules
    assert not [
        name for name in modules if name.startswith(("output", "figures", "report", "checks"))
    ]


def test_regressions_share_one_job_for_their_beliefs(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text(yaml.safe_dump({"extends": "stojic2020", "models": ["RF-Val", "AF-uPE"]}))
    planned = gazefit("run", path, "--", "--dry-run", cwd=tmp_path)
    assert planned.count("rule infer_beliefs:") == 1 and planned.count("rule fit_model:") == 3


@pytest.mark.parametrize(("listed", "source"), [("KFL-UCB",) * 2, ("WSLS", "Ideal-SM-sticky")])
def test_gaze_takes_the_papers_beliefs_only_where_that_model_is_listed(tmp_path, listed, source):
    path = tmp_path / "mine.yaml"
    path.write_text(yaml.safe_dump({"extends": "hayes2025", "models": [listed, "RF-Val"]}))
    fitted = load_study(path).config.fitted
    assert fitted["RF-Val"].beliefs == source and {*fitted} == {listed, source, "RF-Val"}


def test_the_fit_with_most_parameters_starts_first(tmp_path):
    study = write_study(tmp_path, models=["Repeat", "Delta-SM-sticky", "WSLS"])
    planned = gazefit("run", study, "--", "--dry-run", cwd=tmp_path)
    priorities = dict(re.findall(r"wildcards: .*model=(\S+)\n\s+priority: (\d+)", planned))
    assert priorities == {"Delta-SM-sticky": "4", "WSLS": "3", "Repeat": "2"}


def test_the_catalogue_is_listed_with_priors(capsys):
    assert main(["models"]) == 0
    listed = capsys.readouterr().out
    assert (
        "KFL-aUCB" in listed
        and "probit link, location normal(0.5, 1)" in listed
        and "FlatPrior" in listed
    )


def test_planning_a_run_imports_no_slow_library():
    code = "import sys, gazefit.jobs.plan, gazefit.study.bandit; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pandas", "scipy", "xarray", "matplotlib"} & {*loaded}
    assert {*BUILT_IN} == {*DATA}
