"""The examples on the pages about data are valid settings."""

import re
from pathlib import Path

import pytest
import yaml

from gazefit.data.config import TrialSettings

DOCS = Path(__file__).parents[2] / "docs"
COLUMNS = {"participant": "p", "choice": "c", "reward": "r", "gaze": ["a", "b"]}
REST = {"data": {"path": "t.csv", "columns": COLUMNS}, "options": [1, 2]}


@pytest.mark.parametrize("page", ["data.md", "fixations.md"])
def test_examples(page):
    examples = re.findall(r"```yaml\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)
    assert examples
    for example in map(yaml.safe_load, examples):
        assert TrialSettings(**REST | example).model_fields_set >= set(example)
