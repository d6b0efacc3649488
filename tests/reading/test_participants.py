"""A table of participants is joined by ID, for either task."""

import numpy as np
import pytest

from gazefit.data.config import BanditData
from gazefit.errors import GazefitError
from gazefit.papers.fromer2022.data_config import ValueChoiceData
from gazefit.reading.table import read_table

COLUMNS = {
    BanditData: {"reward": "x"},
    ValueChoiceData: {"values": ["x", "y"], "shown": ["x", "y"], "response_time": "x"},
}


@pytest.fixture(params=COLUMNS)
def source(request, tmp_path):
    def source(people, joining=None, **options):
        (tmp_path / "t.csv").write_text("id,x\n01,0.5\n02,1\n01,2\n03,3\n")
        (tmp_path / "p.csv").write_text(people)
        columns = COLUMNS[request.param] | {"participant": "id", "choice": "x"}
        participants = {"path": "p.csv"} | (joining or {})
        data = request.param(path="t.csv", columns=columns, participants=participants, **options)
        return data.anchored(tmp_path)

    return source


@pytest.mark.parametrize(
    ("people", "joining"),
    [
        ("ID,score\n09,text\n02,1.125\n01,7.5\n", None),
        ("id;score\n02;1,125\n01;7,5\n", None),
        ("participant_id\tscore\nsub-02\t1.125\nsub-01\t7.5\n", None),
        ("code,score\n02,1.125\n01,7.5\n", {"participant": "code"}),
    ],
)
def test_scores_reach_their_trials_and_may_be_missing(source, people, joining):
    table = read_table(source(people, joining))
    np.testing.assert_array_equal(table.typed()["score"], [7.5, 1.125, 7.5, np.nan])
    assert "no row for 1 participant" in table.notes[0] and table.notes[0].endswith("03.")


def test_expressions_and_the_checksum_see_the_scores(source):
    data = source("id,age\n01,17\n02,30\n03,\n", keep="age >= 18", compute={"z": "age + x"})
    assert read_table(data).numbers("z").tolist() == [31]
    assert data.checksum() != source("id,age\n01,18\n02,30\n03,\n").checksum()


@pytest.mark.parametrize(
    ("people", "message"),
    [
        ("id,score\n01,1\n01,2\n", "rows 2 and 3, .*only one row"),
        ("id,score\n1,1\n02,2\n", "row 2, .*has '01' instead"),
        ("id,score\na,1\n", "No ID in"),
        ("code,score\n01,1\n", r"`data\.participants\.participant`"),
        ("id,x\n02,5\n", "row 3, column 'x' .*another value"),
    ],
)
def test_refusals(source, people, message):
    with pytest.raises(GazefitError, match=message):
        read_table(source(people))
