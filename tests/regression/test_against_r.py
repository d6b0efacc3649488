"""Formulas against R's reading of them, which `r_formulas.R` records."""

import re
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from gazefit.regression.config import Regression
from gazefit.regression.design import build_design
from gazefit.regression.terms import expand

IN_R = pd.read_csv(Path(__file__).with_name("r_formulas.csv"), index_col="formula")


@pytest.fixture(scope="module")
def cells():
    table = pd.DataFrame(product("xyz", "pqr", "uv", [1, 2, 3], [2, 7]), columns=list("gkmab"))
    return table.assign(y=np.random.default_rng(0).normal(size=len(table)))


def test_terms_are_those_of_r():
    for formula, theirs in IN_R["terms"].items():
        ours = sorted(sorted(term) or ["1"] for term in expand(formula))
        assert ours == sorted(sorted(term.split(":")) for term in theirs.split()), formula


@pytest.mark.parametrize("formula", IN_R["columns"].dropna().index)
def test_fixed_and_varying_columns_are_those_of_r(formula, cells):
    fixed = build_design(Regression(formula=f"y ~ {formula}"), cells).fixed
    varying = build_design(Regression(formula=f"y ~ ({formula} | g)"), cells).varying
    pd.testing.assert_frame_equal(varying, fixed)
    ours = [re.sub(r"[\[\]]", "", name).split(":") for name in fixed]
    theirs = IN_R["columns"][formula].replace("(Intercept)", "intercept").split()
    assert sorted(map(sorted, ours)) == sorted(sorted(name.split(":")) for name in theirs)
    factors = pd.get_dummies(cells, prefix_sep="").assign(intercept=1).astype(float)
    np.testing.assert_allclose(fixed.T, [factors[names].prod(axis=1) for names in ours])


def test_every_term_adds_all_that_it_holds_and_nothing_twice(cells):
    """Against one column for every combination of labels. R's own coding can miss some."""
    for formula in IN_R.index:
        every = []
        for term in expand(formula):
            numbers = cells[[name for name in term if name in "ab"]].prod(axis=1)
            cell = cells[[name for name in term if name in "km"]].sum(axis=1)
            every.append(pd.get_dummies(cell).mul(numbers, axis=0))
        wanted = np.hstack(every).astype(float)
        ours = build_design(Regression(formula=f"y ~ {formula}"), cells).fixed
        ranks = [np.linalg.matrix_rank(x) for x in (wanted, ours, np.hstack([wanted, ours]))]
        assert ranks == [ours.shape[1]] * 3, formula
