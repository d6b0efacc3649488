import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from gazefit.errors import GazefitError
from gazefit.regression.config import Regression
from gazefit.regression.design import build_design


@pytest.fixture(scope="module")
def table(simulate):
    base = simulate([10] * 4, 1).rename(columns={"gaussian": "y"})
    return base.assign(**{"my (c)": base.a**2, "kind": ["lo", "hi"] * 20, "twice": 2 * base.a})


def design(formula, table, family="gaussian"):
    return build_design(Regression(formula=formula, family=family), table)


@pytest.mark.parametrize(
    ("terms", "fixed", "varying"),
    [
        ("b * a + (1 + a | g)", ["intercept", "b", "a", "b:a"], ["intercept", "a"]),
        ("a + b + b:a + (a | g)", ["intercept", "a", "b", "b:a"], ["intercept", "a"]),
        ("a * b + b:a", ["intercept", "a", "b", "a:b"], []),
        ("a * b - b:a + (a * b - b:a | g)", ["intercept", "a", "b"], ["intercept", "a", "b"]),
        ("a * b + (b:a + a:b | g) - b:a", ["intercept", "a", "b"], ["intercept", "b:a"]),
        ("a + (-1 + a | g)", ["intercept", "a"], ["a"]),
        ("a * b - b", ["intercept", "a", "a:b"], []),
        ("a - 1 + (0 + a + b | g)", ["a"], ["a", "b"]),
        ("0 + a + (a - 1 | g)", ["a"], ["a"]),
        ("a + ( (a + b) |`g` )", ["intercept", "a"], ["intercept", "a", "b"]),
        ("-1 + a + (a + b - 1 | g)", ["a"], ["a", "b"]),
        ("(1 | g) + a + 0", ["a"], ["intercept"]),
        ("(1 | g)", ["intercept"], ["intercept"]),
        ("(a * b | g) + a", ["intercept", "a"], ["intercept", "a", "b", "a:b"]),
        ("`my (c)` + (kind | g)", ["intercept", "my (c)"], ["intercept", "kind[lo]"]),
        ("0 + kind", ["kind[hi]", "kind[lo]"], []),
    ],
)
def test_terms_are_named_as_written(table, terms, fixed, varying):
    built = design(f"y ~ {terms}", table)
    assert (list(built.fixed), list(built.varying)) == (fixed, varying)


def test_incomplete_rows_are_dropped_and_the_rest_stay_aligned(table):
    holes = table.assign(a=table.a.mask(table.index < 3), twice=np.nan).set_axis([7] * 40)
    built = design("y ~ a:b + (kind | g)", holes)
    expected = table[3:].sort_values("g", kind="stable")
    assert built.rows_dropped == 3
    assert [built.group_labels[index] for index in built.group] == expected.g.tolist()
    np.testing.assert_array_equal(built.outcome, expected.y)
    np.testing.assert_allclose(built.fixed["a:b"], expected.a * expected.b)
    np.testing.assert_array_equal(built.varying["kind[lo]"], expected.kind == "lo")


@pytest.mark.parametrize(
    "terms",
    [
        *("print(a)", "np.log (a)", "{a + 1}", "a['x']", "a b", "a +", "`a", "(a", "a)", "a ~ b"),
        *("a | g", "(a || g)", "(1 | g) + (0 + a | g)", "(1 | g:b)", "a * (1 | g)", "2", ""),
    ],
)
def test_code_and_unsupported_formulas_are_refused(terms):
    with pytest.raises(ValidationError, match=r"cannot read|one group term"):
        Regression(formula=f"y ~ {terms}")


@pytest.mark.parametrize(
    ("formula", "change", "message"),
    [
        ("y ~ kynd", {}, "no column 'kynd'. Did you mean 'kind'"),
        ("y ~ a + twice", {}, "'twice' is zero or a combination"),
        ("y ~ a", {"a": 3}, "'a' is 3 in every complete row"),
        ("y ~ a", {"a": np.nan}, "no row has a value"),
        ("y ~ a", {"a": [1, np.inf] * 20}, "'a' is infinite in row 1"),
        ("y ~ a", {"a": [f"n{i}" for i in range(40)]}, "40 complete rows are too few"),
        ("y ~ (a | g)", {"a": [f"n{i % 20}" for i in range(40)]}, "20 columns where the limit"),
        ("y ~ a", {"y": lambda table: 3 * table.a}, "predict 'y' exactly"),
        ("y ~ a + (1 | g)", {"y": lambda table: table.g == "p01"}, "predict 'y' exactly"),
        ("kind ~ a", {}, "must be a number, but is 'lo' in row 0"),
        ("y ~ a + (1 | b)", {}, "more rows than groups"),
        ("y ~ a + y", {}, "on both sides"),
        ("y ~ a + b:1", {}, "each side of a \\* or a : needs a column"),
        ("y ~ 0", {}, "no intercept and no predictor"),
    ],
)
def test_bad_data_get_a_clear_error(table, formula, change, message):
    with pytest.raises(GazefitError, match=message):
        design(formula, table.assign(**change))


def test_a_bernoulli_outcome_coded_one_and_two_is_refused(table):
    with pytest.raises(GazefitError, match="must be 0 or 1, but is '2' in row 1"):
        design("y ~ a", table.assign(y=[1, 2] * 20), "bernoulli")


def test_categories_keep_their_own_order(table):
    kind = pd.Categorical(table.kind, ["unused", "lo", "hi"])
    assert list(design("y ~ kind", table.assign(kind=kind)).fixed) == ["intercept", "kind[hi]"]


TERMS = st.recursive(
    st.sampled_from(["a", "b", "kind", "`my (c)`", "0", "1"]),
    lambda term: (
        st.builds("{}{}{}".format, term, st.sampled_from("+-*:"), term)
        | st.builds("({})".format, term)
    ),
    max_leaves=5,
)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(TERMS, st.just("") | st.builds(" + ({} | g)".format, TERMS))
def test_any_formula_gives_a_full_rank_design_or_a_clear_error(table, fixed, varying):
    try:
        built = design(f"y ~ {fixed}{varying}", table)
    except GazefitError, ValidationError:
        return
    assert np.linalg.matrix_rank(built.fixed) == built.fixed.shape[1]
    assert built.varying.empty == (not varying)


def test_columns_are_listed_without_heavy_imports():
    script = (
        "import sys; from gazefit.regression.config import Regression;"
        "print(Regression(formula='y ~ a.1 * `b c` + (1 + a.1 | g)').columns,"
        "'numpy' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed == "['y', 'a.1', 'b c', 'g'] False\n"
