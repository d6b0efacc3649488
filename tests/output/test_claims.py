import math

import pandas as pd
import pytest

from gazefit.layout import Layout
from gazefit.output.claims import claims_table, estimate_claim, statement_claim
from gazefit.output.tables import write_results


@pytest.mark.parametrize(
    ("published", "hdi", "agrees"),
    [
        (-0.29, (-0.4, -0.2), True),
        (-0.2, (-0.4, -0.2), True),
        (-0.1, (-0.4, -0.2), False),
        (None, (-0.4, -0.2), None),
        (-0.29, (math.nan, math.nan), None),
    ],
)
def test_a_number_agrees_when_it_is_inside_our_interval(published, hdi, agrees):
    assert estimate_claim("block", published, -0.3, hdi, trusted=True).agrees is agrees


def test_the_file_keeps_numbers_and_withholds_untrusted_results(tmp_path):
    claims = [
        estimate_claim("block", -0.29, -0.3, (-0.4, -0.2), trusted=True, generating=-0.25),
        estimate_claim("bonus", 0.37, 0.4, (0.3, 0.5), trusted=False),
        statement_claim("best", "KFL-UCB", "KF-SM", trusted=True),
        statement_claim("best with gaze", "A", "A", trusted=False),
    ]
    layout = Layout(tmp_path)
    write_results(claims_table(claims, simulated=True), layout, "claims", simulated=True)
    assert layout.table("claims").read_text().splitlines() == [
        "claim,published,ours,hdi_low,hdi_high,agrees,generating,simulated",
        "block,-0.29,-0.3,-0.4,-0.2,True,-0.25,True",
        "bonus,0.37,not established,,,,,True",
        "best,KFL-UCB,KF-SM,,,False,,True",
        "best with gaze,A,not established,,,,,True",
    ]
    assert "generating" not in claims_table(claims, simulated=False)
    write_results(claims_table([], simulated=False), layout, "claims", simulated=False)
    assert pd.read_csv(layout.table("claims")).empty
