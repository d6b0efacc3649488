import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gazefit.output.cells import cell, number


@pytest.mark.parametrize(
    ("column", "value", "text"),
    [
        ("mean", 0.99996, "1.00"),
        ("mean", -0.0, "0"),
        ("mean", 12345.6, "12346"),
        ("log_evidence", -3001.063, "−3001.06"),
        ("max_r_hat", 1.0112, "1.011"),
        ("probability", 0.99999, "> 0.999"),
        ("participant", 12.0, "12"),
        ("divergences", 3, "3"),
        ("agrees", pd.NA, ""),
        ("converged", False, "no"),
    ],
)
def test_cells_keep_the_digits_that_matter(column, value, text):
    assert cell(column, value).text == text


@settings(derandomize=True)
@given(st.floats(-1e300, 1e300, allow_subnormal=False))
def test_rounding_moves_a_number_by_at_most_half_a_percent(value):
    assert float(number(value).replace("−", "-")) == pytest.approx(value, rel=0.00501, abs=0)
