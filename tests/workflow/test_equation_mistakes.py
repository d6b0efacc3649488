"""`check` names the model and the line."""

import pytest

import gazefit
from small_study import small_table, write_study

RATE = {"link": "probit", "location": "normal(0, 1)"}
MINE = {
    "state": {"value": 0},
    "learn": ["error = reward - value", "value = value + rate * error"],
    "utility": "inverse_temperature * value",
    "parameters": {"rate": RATE},
}
MISTAKES = {
    r"`learn` line 2, .*'eror' is not a state.*Did you mean 'error'": {
        "learn": ["error = reward - value", "value = value + rate * eror"]
    },
    r"no equation uses the parameter 'spare'": {"parameters": {"rate": RATE, "spare": RATE}},
    r"'rate' never reaches the utility": {"learn": ["error = rate", "value = reward"]},
    r"`utility`, .*'reward' is known only after": {"utility": "value + reward"},
    r"`utility`, .*'error' is known only after": {"utility": "value + error"},
    r"`utility`, .*'choice' holds a trial's choice": {"utility": "value * Choice"},
    r"`learn` line 1, .*'error' is read before": {"learn": MINE["learn"][::-1]},
    r"`every_trial` line 1, .*'rate' is a parameter": {"every_trial": ["rate = 1"]},
    r"`learn` line 1: .*is not allowed": {"learn": ["value = rate * ().__class__"]},
    r"`learn` line 1: .*no function '__import__'": {"learn": ["value = __import__(rate)"]},
    r"`learn` line 1, .*not a finite number in trial": {"learn": ["value = rate * log(reward)"]},
    r"`utility`, .*'game_type' holds text": {"utility": "value * game_type"},
    r"'rate' needs a `link` and a `location`": {"parameters": {"rate": {"link": "log"}}},
    r"`spread`, .*'variance' is not a state": {"response": "thompson"},
    r"no response 'softmx'. Did you mean 'softmax'": {"response": "softmx"},
    r"`reward` is never 1: it is standardised": {
        "learn": ["value = value + reward + rate * (reward == 1)"]
    },
    r"no choice in these data depends on 'bias'": {
        "utility": "value + bias",
        "parameters": {"rate": RATE, "bias": RATE},
    },
    r"'lapse' already has a part in the response": {"utility": "value * lapse"},
    r"'decay' already has a part in the delta rule": {
        "learning": "delta",
        "every_trial": ["value = decay * value"],
    },
    r"the delta rule that it inherits already updates `value`": {"extends": "Delta-SM"},
    r"`lambda` cannot be a name": {"utility": "lambda * value"},
    r"In `by`, the column 'reward' holds": {"parameters": {"rate": RATE | {"by": ["reward"]}}},
    r"'scale' has another meaning": {
        "utility": "scale * value",
        "parameters": {"rate": RATE, "scale": RATE},
    },
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake(message, tmp_path):
    path = write_study(tmp_path, models=["Mine"], define={"Mine": MINE | MISTAKES[message]})
    with pytest.raises(gazefit.GazefitError, match=f"odel 'Mine': .*{message}"):
        gazefit.load(path)


def test_a_column_for_each_option_is_read_by_option(tmp_path):
    table = small_table().assign(**{f"stake_{k}": k**2 for k in range(1, 7)})
    define = {"Mine": MINE | {"state": {"value": 0, "start": "stake"}}}
    path = write_study(
        tmp_path, table, models=["Mine"], define=define, sampling={"draws": 20, "retries": 0}
    )
    study = gazefit.load(path)
    beliefs = gazefit.summarise(study, gazefit.fit(study, "Mine"))["beliefs"]
    assert beliefs["start"].to_numpy() == pytest.approx(beliefs["option"].astype(int) ** 2)
    seen = beliefs.dropna(subset="error")
    assert seen["chosen"].all() and len(seen) == len(table)
    assert seen["prediction_error"].to_numpy() == pytest.approx(
        seen["error"] * table["reward"].std()
    )


def test_value_is_not_counted_twice(tmp_path):
    define = {"Mine": {"extends": "Delta-GainLoss", "choice": ["value", "perseveration"]}}
    with pytest.raises(gazefit.GazefitError, match="already has `value`"):
        gazefit.load(write_study(tmp_path, models=["Mine"], define=define))


@pytest.mark.parametrize(("column", "refused"), [("gain", True), ("won", True), ("trial", False)])
def test_outcomes_are_followed_through_computed_columns(column, refused, tmp_path):
    table = small_table().rename(columns={"reward": "gain"})
    columns = {key: key for key in ("participant", "trial", "choice")} | {"reward": "net"}
    data = {"path": "trials.csv", "columns": columns, "decimal": "."}
    data["compute"] = {"net": "gain - 1", "won": "net > 3"}
    define = {"Mine": MINE | {"utility": f"inverse_temperature * value * {column}"}}
    path = write_study(tmp_path, table, data=data, models=["Mine"], define=define)
    if refused:
        with pytest.raises(gazefit.GazefitError, match=f"the column '{column}' holds"):
            gazefit.load(path)
    else:
        assert "Mine" in gazefit.load(path).description
