"""Expressions hold only the documented forms, and give each row its right value."""

import ast
import math
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gazefit.config.base import Section
from gazefit.config.expressions import (
    FUNCTIONS,
    OPTION_FUNCTIONS,
    ExpressionError,
    parse_assignment,
    parse_expression,
)
from gazefit.config.yaml_files import read_yaml
from gazefit.errors import GazefitError
from gazefit.reading.config import DataSource
from gazefit.reading.table import read_table

TEXT = """id,phase,gain,loss,key_resp.rt,class
1.1,intro,see below,,,a
1.1,Main,3,-1,250,a
1.10,main,0,2,150,b
1.10,main,4,0,NA,b
"""
NAN = np.nan


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    file = tmp_path_factory.mktemp("expressions") / "t.csv"

    def read(text=TEXT, **options):
        file.write_text(text)
        return read_table(DataSource(path=str(file), **options))

    return read


def test_names_assignments_and_chained_comparisons():
    name, expression = parse_assignment("v = v + if_else(0 < e < 1, a, b) * e")
    assert (name, expression.names) == ("v", ("v", "e", "a", "b"))
    assert ast.unparse(expression.tree) == "v + if_else(0 < e and e < 1, a, b) * e"
    assert parse_expression("option_max(v)", FUNCTIONS | OPTION_FUNCTIONS).names == ("v",)
    with pytest.raises(ExpressionError, match="name = expression"):
        parse_assignment("v += 1")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a ^ 2", r"Write \*\*"),
        ("a & b", "Write `and`"),
        ("a = 1", "write =="),
        ("a.b", "full stop"),
        ("a[0]", "not allowed"),
        ("lambda: 1", "not allowed"),
        ("min(a, b=1)", "not allowed"),
        ("abs(*a)", "not allowed"),
        ("open(a)", "no function 'open'"),
        ("option_sum(a)", "no function"),
        ("exp(a, b)", "takes 1 argument, not 2"),
        ("'a'", "not a number"),
        ("True", "write 1"),
        ("1e999", "too large"),
        ("a; b", "exactly one"),
        ("(a", "cannot be read"),
        ("-" * 100 + "a", "Split it"),
        ("0 < (" * 30 + "a" + ") < 1" * 30, "Split it"),
        ("a" * 3000, "up to 2,000"),
    ],
    ids=lambda text: text[:20],
)
def test_other_forms_are_refused(text, message):
    with pytest.raises(ExpressionError, match=message):
        parse_expression(text)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("gain - abs(loss)", [2, -2, 4]),
        ("key_resp_rt / 1000", [0.25, 0.15, NAN]),
        ("key_resp_rt > 200", [1, 0, NAN]),
        ("key_resp_rt > 200 or gain > 3", [1, 0, 1]),
        ("not (key_resp_rt > 200 and gain > 3)", [1, 1, NAN]),
        ("if_else(loss == 0, 0, gain / loss)", [-3, 0, 0]),
        ("if_else(key_resp_rt == '', 0, key_resp_rt)", [250, 150, 0]),
        ("id == '1.10'", [0, 1, 1]),
        ("class_ != 'A'", [0, 1, 1]),
        ("Phi(0) + logistic(0) + max(gain, 1) ** 2", [10, 2, 17]),
    ],
)
def test_values(read, formula, expected):
    table = read(keep="phase == 'main'", compute={"x": formula})
    np.testing.assert_array_equal(table.numbers("x"), expected)


def test_keep_counts_rows_and_errors_keep_their_place(read):
    table = read(keep="phase == 'main' and gain >= 0 and s > 0.2", compute={"s": "key_resp_rt/1e3"})
    assert table.row_number.tolist() == [3]
    assert "Kept 1 of 4 rows" in table.notes[-2] and "1 lack a value" in table.notes[-2]
    slip = read(TEXT.replace("Main", "main."), keep="phase == 'main'")
    assert slip.notes[-1] == "Left out every row whose 'phase' is 'intro' (1) and 'main.' (1)."
    assert "Did you mean 'intro'" in read(keep="phase != 'intor'").notes[0]


def test_computed_numbers_in_a_table_of_decimal_commas(read):
    compute = {"x": "a / 1000", "y": "x + b", "z": "if_else(x, b, '')", "v": "if_else(a, b, 0)"}
    table = read("a;b\n1234;0,5\n", compute=compute | {"w": "if_else(a, x, b)"}, decimal=",")
    assert [table.numbers(column)[0] for column in "xyzvw"] == [1.234, 1.734, 0.5, 0.5, 1.234]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"compute": {"x": "gain + 1"}}, r"compute\.x.*t\.csv, row 2, column 'gain'"),
        ({"compute": {"x": "1 / loss"}}, r"row 5: `1 / loss` is not a finite"),
        ({"compute": {"x": "loss + '1'"}}, "is text"),
        ({"compute": {"Gain": "1"}}, "already has a column"),
        ({"keep": "phse == 'main'"}, "Did you mean 'phase'"),
        ({"keep": "phase == 'mian'"}, "No row .* Did you mean 'main'"),
    ],
)
def test_errors(read, options, message):
    with pytest.raises(GazefitError, match=message):
        read(**options)


FORMULAS = st.recursive(
    st.sampled_from(["a", "b", "2", "0.5"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(["({} + {})", "({} * -{})", "({} < {})", "({} == {})", "min({}, {})"]),
        inner,
        inner,
    ),
    max_leaves=6,
)


@settings(max_examples=40)
@given(FORMULAS, st.floats(-9, 9), st.floats(-9, 9))
def test_values_agree_with_python(read, formula, a, b):
    ours = read(f"a,b\n{a},{b}\n", compute={"x": formula}).numbers("x")[0]
    assert math.isclose(ours, eval(formula, {"a": a, "b": b}))


@pytest.mark.parametrize("label", ["1.10", "1.", "1e3", "2E5", ".50", "-0", "007", "1_0", "12"])
def test_a_label_keeps_its_spelling_in_yaml(tmp_path, label):
    class Labels(Section):
        ids: list[str]
        by: dict[str, float]

    (tmp_path / "s.yaml").write_text(f"ids: [{label}]\nby: {{{label}: 1.50, 1.1: 2}}")
    content = pickle.loads(pickle.dumps(read_yaml(tmp_path / "s.yaml")))
    assert Labels(**content).model_dump() == {"ids": [label], "by": {label: 1.5, "1.1": 2}}
