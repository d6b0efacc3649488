"""The commented study file that `gazefit init` writes."""

import os
import re
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from gazefit.data.config import TrialSettings
from gazefit.data.draft_analysis import draft_analysis
from gazefit.data.drafting.columns import guess_columns
from gazefit.data.drafting.files import labelling_pattern
from gazefit.data.drafting.guess import UNKNOWN, Guess
from gazefit.data.drafting.rated import guess_rated, holds_rated_choices, rated_models
from gazefit.data.drafting.rows import guess_keep, holds_fixations
from gazefit.data.read import read_trials
from gazefit.data.timing import Timing
from gazefit.data.trials import Trials
from gazefit.data.value_choices import read_value_choices
from gazefit.data.value_config import ValueTable
from gazefit.errors import GazefitError
from gazefit.reading.columns import Table
from gazefit.reading.config import TableSource
from gazefit.reading.header import NoHeaderError
from gazefit.reading.preparation import prepared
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
    "response_time": "COLUMN  # for models of choices and their times, such as Delta-DDM",
    "available": "[COLUMN, ...]  # their cells name the options on offer",
    "gaze": "[COLUMN, ...]  # gaze before the choice, in the order of `options`",
    "feedback_gaze": "COLUMN  # time spent looking at the outcome",
    "fixation_count": "",
    "chosen_rank": "",
}


def draft_study(tables: Path | Sequence[Path], study_path: Path, **reading: Any) -> str:
    """The text of a study file for some files or patterns. `reading` takes `sheet` and the like."""
    paths = [str(path.absolute()) for path in ([tables] if isinstance(tables, Path) else tables)]
    data: dict[str, Any] = {"path": paths}
    data |= {key: value for key, value in reading.items() if value is not None}
    found, remarks = _read(data)
    keep, remarks["keep"] = guess_keep(found)
    if holds_rated_choices(found):
        return _draft_rated(prepared(found, {}, keep), data | {"keep": keep}, remarks, study_path)
    guess = guess_columns(prepared(found, {}, keep))
    guess.doubts |= {key: remark for key, remark in remarks.items() if remark}
    if holds_fixations(found):
        _flag_fixations(found, guess)
    relative = [_relative(Path(path), study_path.resolve().parent) for path in data["path"]]
    lines = _opening(found, "bandit")
    add = partial(_add, lines, guess)
    add(1, "path", relative[0] if len(relative) == 1 else relative)
    for key in [key for key in data if key != "path"]:
        add(1, key, data[key])
    add(1, "keep", keep, "phase == 'main'" if "keep" in guess.doubts else "")
    if guess.compute:
        lines.append("  compute:")
        lines += [f"    {name}: {_flow(formula)}" for name, formula in guess.compute.items()]
    lines.append("  columns:")
    for role, example in _COLUMNS.items():
        add(2, role, guess.columns.get(role), example)
    add(1, "sides", None)
    if guess.sides:
        lines.append("  sides:")
        lines += [f"    {side}: {_flow(entry)}" for side, entry in guess.sides.items()]
    add(1, "missed", _plain(guess.missed), "[0]  # codes for no response, besides an empty cell")
    add(1, "feedback", guess.feedback)
    add(0, "options", _plain(guess.options) or [UNKNOWN, f"{UNKNOWN}_TOO"])
    trials, problem = _try_reading(guess, data | {"keep": keep, "sides": guess.sides})
    if problem:
        lines.insert(2, _comment(f"{_DOUBT}As it stands, this study is refused. {problem}"))
    return "\n".join(lines) + "\n" + draft_analysis(trials)


def _opening(table: Table, task: str) -> list[str]:
    return [
        "# A gazefit study. Settle each line marked CHECK, then run `gazefit check` on this file.",
        _comment(f"The table's columns: {listing(table.columns, 60)}"),
        f"task: {task}",
        "data:",
    ]


def _add(
    lines: list[str], guess: Guess, depth: int, key: str, value: object, example: str = ""
) -> None:
    indent = "  " * depth
    if key in guess.doubts:
        lines.append(indent + _comment(_DOUBT + guess.doubts[key]))
    if value or value is False:
        lines.append(f"{indent}{key}: {_flow(value)}")
    elif example:
        lines.append(f"{indent}# {key}: {example}")


def _draft_rated(
    table: Table, reading: dict[str, Any], remarks: dict[str, str], study: Path
) -> str:
    guess, data = guess_rated(table)
    guess.doubts = {key: remark for key, remark in remarks.items() if remark} | guess.doubts
    data = reading | {"compute": guess.compute} | data
    models, lines = rated_models(guess, data), _opening(table, "value_choice")
    if fixations := data.get("fixations"):
        own = {"path": [str(fixations["path"])]} if "path" in fixations else reading
        data["fixations"] = fixations | own
    if UNKNOWN not in guess.columns.values():
        try:
            read_value_choices(
                ValueTable.model_validate(data | {"columns": guess.columns}), [], Timing(), False
            )
        except (ValidationError, GazefitError) as error:
            problem = error.errors()[0]["msg"] if isinstance(error, ValidationError) else error
            lines.insert(2, _comment(f"{_DOUBT}As it stands, this study is refused. {problem}"))
    for source in filter(None, (data, data.get("fixations"))):
        paths = [_relative(Path(path), study.resolve().parent) for path in source["path"]]
        source["path"] = paths[0] if len(paths) == 1 else paths
    fixations = data.pop("fixations", {})
    for key, value in data.items():
        _add(lines, guess, 1, key, _plain(value) if key in ("choices", "missed") else value)
    lines.append("  columns:")
    for role, column in guess.columns.items():
        _add(lines, Guess() if role == "fixations" else guess, 2, role, column)
    example = "{path: FILE, columns: {participant: C, trial: C, area: C, duration: C}}"
    has_looks = {"fixations", "presentations"} & guess.columns.keys()
    _add(lines, guess, 1, "fixations", None, "" if fixations or has_looks else example)
    lines += ["  fixations:"] * bool(fixations)
    for key, value in fixations.items():
        _add(lines, Guess(), 2, key, value)
    lines += ["", "seed: 1", "", "# `gazefit models` lists every model. These are:"]
    lines += [f"#   {name:<24}{words}" for name, words in models.items()]
    return "\n".join([*lines, f"models: [{', '.join(models)}]", ""])


def _read(data: dict[str, Any]) -> tuple[Table, dict[str, str]]:
    """The table, and remarks by key. `data` gains the settings that reading it took."""
    remarks = {}
    try:
        table = read_table(TableSource(**data))
    except NoHeaderError:
        data["header"] = False
        table = read_table(TableSource(**data))
        first = listing((f"{name} is {cell}" for name, cell in table.cells.iloc[0].items()), 20)
        remarks["header"] = f"The file has no header, so columns go by position. In row 1, {first}."
    if pattern := labelling_pattern(table):
        data["path"] = [pattern]
        table = read_table(TableSource(**data))
        remarks["path"] = f"The files' names supply the {listing(table.added)}."
    return table, remarks


def _relative(path: Path, folder: Path) -> str:
    if path.resolve().anchor != folder.anchor:  # another drive
        return path.as_posix()
    return Path(os.path.relpath(path.parent.resolve() / path.name, folder)).as_posix()


def _flag_fixations(table: Table, guess: Guess) -> None:
    advice = (
        f"{table.name} seems to hold fixations, one in each row. A study starts from a table with "
        "one row for each trial: give that to `gazefit init`, and name this one under "
        "`data.fixations`."
    )
    if guess.columns["choice"] == UNKNOWN:
        raise GazefitError(advice)
    guess.doubts["path"] = f"{advice} To get the trials from this one, `keep` a row of each."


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
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key}: {_flow(entry)}' for key, entry in value.items())}}}"
    is_word = not isinstance(value, str) or re.fullmatch(r"[^\W\d][\w./-]*", value)
    style = None if is_word else '"'
    text = yaml.safe_dump(value, default_style=style, allow_unicode=True, width=sys.maxsize)
    return text.splitlines()[0]


def _comment(text: str) -> str:
    return "# " + "".join(character if character.isprintable() else " " for character in text)
