"""The commented study file that `gazefit init` writes."""

import os
import re
import sys
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from gazefit.bandit.data.config import TrialSettings
from gazefit.bandit.data.draft_analysis import draft_analysis
from gazefit.bandit.data.guess import UNKNOWN, Guess, guess_columns
from gazefit.bandit.data.read import read_trials
from gazefit.bandit.trials import Trials
from gazefit.errors import GazefitError
from gazefit.reading.config import TableSource
from gazefit.reading.table import read_table
from gazefit.wording import listing

_DOUBT = "CHECK: "
_COLUMNS = {
    "participant": "",
    "game": "COLUMN  # learning starts afresh in each game; without it, one game each",
    "trial": "COLUMN  # without it, the order of the rows",
    "choice": "",
    "reward": "",
    "rewards": "[COLUMN, ...]  # every option's reward, in the order of `options`",
    "available": "[COLUMN, ...]  # their cells name the options on offer",
    "gaze": "[COLUMN, ...]  # gaze before the choice, in the order of `options`",
    "feedback_gaze": "COLUMN  # time spent looking at the outcome",
    "fixation_count": "",
    "chosen_rank": "",
}


def draft_study(table: Path, study_path: Path, **reading: Any) -> str:
    """The text of a study file. `reading` takes `sheet`, `encoding` and the like."""
    found = read_table(TableSource(path=str(table), **reading))
    guess = guess_columns(found)
    data = {"path": os.path.relpath(table.resolve(), study_path.resolve().parent)}
    data |= {key: value for key, value in reading.items() if value is not None}
    lines = [
        "# A gazefit study. Settle each line marked CHECK, then run `gazefit check` on this file.",
        _comment(f"The table's columns: {listing(found.columns, 60)}"),
        "task: bandit",
        "data:",
    ]

    def add(depth: int, key: str, value: object, example: str = "") -> None:
        indent = "  " * depth
        if key in guess.doubts:
            lines.append(indent + _comment(_DOUBT + guess.doubts[key]))
        if value:
            lines.append(f"{indent}{key}: {_flow(value)}")
        elif example:
            lines.append(f"{indent}# {key}: {example}")

    for key, value in data.items():
        add(1, key, value)
    if guess.compute:
        lines.append("  compute:")
        lines += [f"    {name}: {_flow(formula)}" for name, formula in guess.compute.items()]
    lines.append("  columns:")
    for role, example in _COLUMNS.items():
        add(2, role, guess.columns.get(role), example)
    add(1, "missed", _plain(guess.missed), "[0]  # codes for no response, besides an empty cell")
    add(1, "feedback", guess.feedback)
    add(0, "options", _plain(guess.options) or [UNKNOWN, f"{UNKNOWN}_TOO"])
    trials, problem = _try_reading(guess, data | {"path": str(table)})
    if problem:
        lines.insert(2, _comment(f"{_DOUBT}As it stands, this study is refused. {problem}"))
    return "\n".join(lines) + "\n" + draft_analysis(trials)


def doubts(draft: str) -> list[str]:
    """The draft's points to check, for showing to the user."""
    return re.findall(rf"^ *# {_DOUBT}(.*)$", draft, flags=re.MULTILINE)


def _try_reading(guess: Guess, data: dict[str, Any]) -> tuple[Trials | None, str]:
    """The trials as the draft reads them, or why it cannot."""
    if UNKNOWN in guess.columns.values():
        return None, ""  # already marked
    data |= {"columns": guess.columns, "missed": guess.missed, "compute": guess.compute}
    data["feedback"] = guess.feedback or "chosen"
    try:
        settings = TrialSettings.model_validate({"data": data, "options": guess.options})
        return read_trials(settings), ""
    except ValidationError as error:
        return None, error.errors()[0]["msg"]
    except GazefitError as error:
        return None, str(error)


def _plain(labels: list[str]) -> list[int | str]:
    return [int(text) if re.fullmatch(r"0|-?[1-9][0-9]{0,8}", text) else text for text in labels]


def _flow(value: object) -> str:
    """One line of YAML, quoted wherever text could be taken for something else."""
    if isinstance(value, list):
        return f"[{', '.join(map(_flow, value))}]"
    is_word = not isinstance(value, str) or re.fullmatch(r"[^\W\d][\w./-]*", value)
    style = None if is_word else '"'
    text = yaml.safe_dump(value, default_style=style, allow_unicode=True, width=sys.maxsize)
    return text.splitlines()[0]


def _comment(text: str) -> str:
    return "# " + "".join(character if character.isprintable() else " " for character in text)
