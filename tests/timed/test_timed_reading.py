"""Response times, fixations and presentations as users bring them."""

import numpy as np
import pandas as pd
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import gazefit
from gazefit.data.init import doubts, draft_study
from gazefit.data.looks import Looks
from gazefit.errors import GazefitError
from gazefit.papers.fromer2022.study_trials import study_trials
from gazefit.study.check import study_trials as bandit_trials
from gazefit.tasks import load_study
from small_study import small_table

DATA = {
    "path": "trials.csv",
    "columns": {"participant": "id", "trial": "trial", "choice": "choice", "response_time": "rt"}
    | {"values": ["left_value", "right_value"]},
    "choices": ["left", "right"],
    "value_scale": [0, 3],
    "time_unit": "milliseconds",
    "fixations": {
        "path": "fixations.csv",
        "columns": {"participant": "id", "trial": "trial", "area": "item", "duration": "ms"},
    },
}
AREAS, MILLISECONDS = ["cross", "left", "blank", "left", "right"], [200, 300, 50, 100, 400]


def tables():
    rng = np.random.default_rng(0)
    trials = pd.DataFrame({"id": np.repeat(["a", "b"], 20), "trial": np.tile(range(1, 21), 2)})
    trials[["left_value", "right_value"]] = rng.integers(4, size=(40, 2))
    trials["choice"] = np.where(trials["left_value"] > trials["right_value"], "left", "right")
    trials["rt"] = 1100.0 + np.arange(40)
    each = pd.DataFrame({"item": AREAS, "ms": MILLISECONDS})
    return trials, trials[["id", "trial"]].merge(each, how="cross")


def study_of(folder, trials, fixations=None, data=DATA, **keys):
    trials.to_csv(folder / "trials.csv", index=False)
    if fixations is not None:
        fixations.to_csv(folder / "fixations.csv", index=False)
    content = {"task": "value_choice", "data": data, "models": ["DDM", "aDDM", "GLAM"]} | keys
    (folder / "study.yaml").write_text(yaml.safe_dump(content), "utf-8")
    return load_study(folder / "study.yaml")


def read(*arguments, **keys):
    return study_trials(study_of(*arguments, **keys).config.trial_settings())


def assert_usual_looks(trials):
    np.testing.assert_array_equal(trials.looks.item, [0, 1] * 40)
    np.testing.assert_allclose(trials.looks.seconds, 0.4)
    np.testing.assert_allclose(trials.gaze, 0.5)


def test_a_table_of_fixations(tmp_path):
    trials, fixations = tables()
    study = study_of(tmp_path, trials[::-1], fixations)
    assert study.config.modelled.ranked == {
        "choice_and_viewing": ["DDM", "aDDM"],
        "choice_and_time": ["GLAM"],
    }
    assert "'cross' (40)" in study.check()
    found = study_trials(study.config.trial_settings())
    assert_usual_looks(found)
    np.testing.assert_allclose(found.response_time, trials["rt"] / 1000)


def test_an_eye_trackers_report_and_lists_in_cells_give_the_same(tmp_path):
    trials, fixations = tables()
    fixations["start"] = 1000 + fixations.groupby(["id", "trial"])["ms"].cumsum() - fixations["ms"]
    fixations["x"] = fixations.pop("item").map({"left": 100, "right": 700}).fillna(400)
    source = {"path": "fixations.csv", "columns": {"participant": "id", "duration": "ms"}}
    source["areas"] = {
        side: {"x": x, "y": 0, "radius": 90} for side, x in {"left": 100, "right": 700}.items()
    }
    source["choice_stage"] = {"start": 1000, "duration": "rt"}
    shuffled = fixations.assign(y=0).sample(frac=1, random_state=0)
    assert_usual_looks(read(tmp_path, trials, shuffled, DATA | {"fixations": source}))

    lists = DATA | {"fixations": None, "columns": DATA["columns"] | {"fixations": ["at", "for"]}}
    assert_usual_looks(
        read(tmp_path, trials.assign(**{"at": str(AREAS), "for": str(MILLISECONDS)}), None, lists)
    )


@pytest.mark.parametrize(
    ("time", "note"),
    [
        (0, "without a response time"),
        (-5, "without a response time"),
        (np.nan, "without a response time"),
        (9e5, "20 times as slow"),
        (250, "go on well past"),
    ],
)
def test_one_faulty_time_is_not_scored(tmp_path, time, note):
    trials, fixations = tables()
    trials.loc[3, "rt"] = time
    study = study_of(tmp_path, trials, fixations)
    assert note in study.check()
    assert np.flatnonzero(~study_trials(study.config.trial_settings()).scored).tolist() == [3]


def test_a_last_fixation_is_cut_off_at_the_response(tmp_path):
    trials, fixations = tables()
    trials.loc[0, "rt"] = 800
    assert read(tmp_path, trials, fixations).looks.seconds[:2] == pytest.approx([0.4, 0.15])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda t, f: (t.assign(rt=t["rt"] / 1000), f), "median response time.*time_unit"),
        (
            lambda t, f: (t.assign(rt=t["rt"].where(t["id"] == "a", 1.1)).drop(index=39), f[:195]),
            "another unit",
        ),
        (lambda t, f: (t, f.assign(ms=f["ms"] / 1000)), "fixations.time_unit"),
        (lambda t, f: (t, f.assign(ms=f["ms"] * 3)), "row.*go on well past the response"),
        (lambda t, f: (t.assign(rt=t["rt"].where(t["trial"] > 9, 0)), f), "lack a response time"),
        (lambda t, f: (t, f.replace({"left": "L"})), "label 'left'"),
    ],
)
def test_faults_throughout_are_named(tmp_path, change, message):
    with pytest.raises(GazefitError, match=message):
        read(tmp_path, *change(*tables()))


def test_total_times_keep_to_moment_matching(tmp_path):
    trials = pd.concat([tables()[0].assign(id=lambda t, n=n: t["id"] + n) for n in "12"])
    trials = trials.assign(one=0.7, two=0.4, rt=1100 + np.arange(80))
    data = DATA | {"fixations": None, "columns": DATA["columns"] | {"shown": ["one", "two"]}}
    study = study_of(tmp_path, trials, None, data, models=["Bayesian", "Sampling"])
    assert "Sampling cannot be fitted without each presentation" in study.check()
    with pytest.raises(GazefitError, match=r"only total times.*Bayesian"):
        study_of(tmp_path, trials, None, data, models=["Sampling"])


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"extends": "GLAM", "utility": "drift_rate * fixated"}, "only a diffusion's utility"),
        ({"extends": "DDM", "process": {"nois": "1"}}, "takes no `nois`. Did you mean 'noise'"),
        ({"extends": "DDM", "utility": "drift_rate * rating * rt"}, "'rt' holds a trial's choice"),
        ({"extends": "Delta-DDM"}, "for `task: bandit`"),
    ],
)
def test_mistakes_in_models(tmp_path, entry, message):
    with pytest.raises(GazefitError, match=message):
        study_of(tmp_path, *tables(), models=["Mine"], define={"Mine": entry}).check()


def test_the_authors_presentations_add_up_to_their_totals(public_data):
    trials = study_trials(load_study("fromer2022_study2").config.trial_settings())
    assert trials.scored.all()
    np.testing.assert_allclose(trials.gaze, trials.shown, atol=0.002)
    np.testing.assert_allclose(trials.looks.total, trials.response_time, atol=0.001)


def test_presentations_may_be_a_dataframe_or_a_relative_path(tmp_path, monkeypatch):
    trials = tables()[0].assign(rt=800)
    lists = pd.DataFrame({"durations": ["[400, 400]"] * len(trials)})
    lists.to_csv(tmp_path / "lists.csv", index=False)
    monkeypatch.chdir(tmp_path)
    for path in (lists, "lists.csv"):
        shown = {"path": path, "column": "durations"}
        data = DATA | {"path": trials, "fixations": None, "presentations": shown}
        study = gazefit.load({"task": "value_choice", "data": data, "models": ["aDDM"]})
        assert_usual_looks(study._trials)


def drafted(table, folder):
    text = draft_study(table, folder / "draft.yaml")
    (folder / "draft.yaml").write_text(text, "utf-8")
    assert not [doubt for doubt in doubts(text) if "refused" in doubt]
    study = load_study(folder / "draft.yaml")
    return study.config, study_trials(study.config.trial_settings())


def test_init_finds_the_fixations_beside_a_table(tmp_path):
    study_of(tmp_path, *tables())
    config, trials = drafted(tmp_path / "trials.csv", tmp_path)
    assert {"aDDM", "GLAM"} < {*config.models}
    assert_usual_looks(trials)


@pytest.mark.parametrize("name", ["krajbich2010", "krajbich2011"])
def test_init_reads_the_real_tables_as_their_bundled_studies_do(name, public_data, tmp_path):
    bundled = load_study(name).config
    wanted = study_trials(bundled.trial_settings())
    _, trials = drafted(public_data / bundled.data.download.to, tmp_path)
    np.testing.assert_array_equal(trials.choice, wanted.choice)
    np.testing.assert_array_equal(trials.gaze, wanted.gaze)
    np.testing.assert_array_equal(trials.response_time, wanted.response_time)


def test_a_bandits_times_outside_the_range_teach_but_are_not_scored(tmp_path):
    table = small_table()
    table["ms"] = np.where(table.index == 5, 100, 900 + table.index)
    table.to_csv(tmp_path / "trials.csv", index=False)
    content = yaml.safe_load(draft_study(tmp_path / "trials.csv", tmp_path / "s.yaml"))
    content["data"]["columns"]["response_time"] = "ms"
    content["data"]["response_time_range"] = [0.25, 10]
    (tmp_path / "s.yaml").write_text(
        yaml.safe_dump(content | {"models": ["Delta-SM", "Delta-Race"]})
    )
    study = load_study(tmp_path / "s.yaml")
    assert "do not score 1 trial outside 0.25 to 10 s" in study.check()
    assert study.config.ranked == {"choice": ["Delta-SM"], "choice_and_time": ["Delta-Race"]}
    trials = bandit_trials(study.config)
    assert trials.scored.all() and np.isnan(trials.response_time).sum() == 1


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.lists(st.floats(0.01, 2), min_size=1, max_size=6), min_size=1, max_size=5))
def test_continued_looks_begin_as_they_were_recorded(durations):
    trial = np.arange(len(durations)).repeat([len(one) for one in durations])
    item = np.concatenate([np.arange(len(one)) % 2 for one in durations])
    looks = Looks(trial, item, np.concatenate(durations), np.full(len(durations), 0.5))
    longer = looks.continued(np.full(len(durations), 0.5), np.random.default_rng(0))
    assert (longer.total >= 0.5).all()
    np.testing.assert_array_equal(longer.item, longer.position % 2)
    np.testing.assert_allclose(longer.until(looks.total).seconds, looks.seconds)
