"""What `check` finds in a user's Stan program, before anything is sampled."""

import numpy as np
import pytest

import gazefit
from gazefit.model.own_axes import Axes
from small_study import write_study


def load(folder, parameters, engine="stanli"):
    (folder / "m.stan").write_text(f"parameters {{ {parameters} }}\nmodel {{ target += -b^2; }}")
    own = {"models": ["Own"], "define": {"Own": {"stan": "m.stan"}}}
    return gazefit.load(write_study(folder, engine=engine, **own))


@pytest.mark.parametrize("engine", ["stanli", "auto"])
def test_a_missing_semicolon_is_found(tmp_path, engine):
    with pytest.raises(gazefit.GazefitError, match=r"(?s)m\.stan is not a valid.*line 1.*;"):
        load(tmp_path, "real b", engine)
    assert "Own" in load(tmp_path, "real b, draws; // real draw;\n", engine).description


@pytest.mark.parametrize("name", ["draw", "chain", "statistic"])
def test_a_parameter_named_like_an_axis_is_refused(tmp_path, name):
    with pytest.raises(gazefit.GazefitError, match=f"named `{name}`"):
        load(tmp_path, f"real b; vector<lower=0>[2] {name};")


def test_a_parameter_named_like_anothers_index_is_not_dropped():
    draws = {"b": np.zeros((2, 5, 3)), "b_dim_0": np.zeros((2, 5))}
    with pytest.raises(gazefit.GazefitError, match="named `b_dim_0`"):
        Axes({}, {}).label(draws, ("chain", "draw"))
