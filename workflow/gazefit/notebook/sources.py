"""A study given as a DataFrame or a dict, written as files for the usual readers."""

import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import yaml

from gazefit.config.load import bundled_studies, merged, study_content
from gazefit.config.yaml_files import read_yaml
from gazefit.data.drafting.guess import UNKNOWN
from gazefit.data.init import draft_study
from gazefit.errors import GazefitError
from gazefit.files import published, write_text
from gazefit.tasks import StudyFile, load_study
from gazefit.wording import listing

KEPT_STUDIES = ".gazefit-studies"  # in the folder of results
FURTHER_TABLES = ("participants", "fixations", "presentations")  # under `data`
_DOUBT_AND_KEY = re.compile(r"^ *# CHECK: (.*)\n(?= *(?:# )?(\w+):)?", re.MULTILINE)


class _Dumper(yaml.SafeDumper):
    """Also takes what a notebook holds: paths, ranges and NumPy's values."""


def _represent(dumper: _Dumper, value: Any) -> yaml.Node:
    if isinstance(value, np.generic | np.ndarray | pd.Series | pd.Index):
        return dumper.represent_data(value.tolist())
    if isinstance(value, float):  # from a study file, where 1.10 may be a label
        return dumper.represent_scalar("tag:yaml.org,2002:float", str(value))
    if isinstance(value, range | pd.api.extensions.ExtensionArray):
        return dumper.represent_list(list(value))
    if isinstance(value, Path):
        return dumper.represent_str(str(value))
    raise GazefitError(
        f"A study's settings cannot hold this {type(value).__name__}. Use text, numbers, lists and "
        "dicts, and give a DataFrame as `data` or as a table's `path`."
    )


_Dumper.add_multi_representer(object, _represent)


def write_study(
    content: Mapping[str, Any], changes: Mapping[str, Any], path: Path, origin: Path
) -> list[str]:
    """Write the study at `path`, with its DataFrames beside it. Other paths start from `origin`.

    If `data` is just a DataFrame, the rest is drafted. Returns the doubts that remain of that.
    """
    just_a_table = any(isinstance(part.get("data"), pd.DataFrame) for part in (content, changes))
    study = merged(_with_tables_as_paths(content), _with_tables_as_paths(changes))
    if isinstance(study.get("data"), dict):
        study["data"] = _stored(study["data"], "trials", path.parent, origin)
    if isinstance(study.get("define"), dict):
        study["define"] = {name: _anchored(e, origin) for name, e in study["define"].items()}
    doubts: list[str] = []
    if just_a_table and _task(study) == "bandit":
        study, doubts = _drafted(study, path)
    write_text(yaml.dump(study, Dumper=_Dumper, sort_keys=False, allow_unicode=True), path)
    return doubts


def kept_in(out: Path, study: StudyFile) -> StudyFile:
    """A copy of a written study that outlasts the notebook, so that a later run can resume."""
    folder = out.absolute() / KEPT_STUDIES / study.name
    try:
        for file in study.path.parent.iterdir():
            with published(folder / file.name) as scratch:
                shutil.copyfile(file, scratch)
    except OSError as error:
        raise GazefitError(f"Cannot write to {out}: {error.strerror}. Choose another.") from None
    return load_study(folder / study.path.name)


def _with_tables_as_paths(section: Mapping[str, Any]) -> dict[str, Any]:
    result = dict(section)
    for key in result.keys() & {"data", *FURTHER_TABLES}:
        if isinstance(result[key], pd.DataFrame):
            result[key] = {"path": result[key]}
        elif key == "data" and isinstance(result[key], Mapping):
            result[key] = _with_tables_as_paths(result[key])
    return result


def _stored(source: dict[str, Any], name: str, folder: Path, origin: Path) -> dict[str, Any]:
    source, given = dict(source), source.get("path")
    if isinstance(given, pd.DataFrame):
        _write_table(given, folder / f"{name}.parquet")
        source = {"decimal": "."} | source | {"path": f"{name}.parquet"}
        source.pop("download", None)
    elif isinstance(given, str | Path):
        source["path"] = origin / Path(given).expanduser()
    elif isinstance(given, list | tuple):
        if not all(isinstance(one, str | Path) for one in given):
            raise GazefitError("`path` takes files or one DataFrame. Join several by pd.concat.")
        source["path"] = [origin / Path(one).expanduser() for one in given]
    for key in FURTHER_TABLES:
        if isinstance(source.get(key), dict):
            source[key] = _stored(source[key], key, folder, origin)
    return source


def _anchored(model: Any, origin: Path) -> Any:
    has_program = isinstance(model, dict) and isinstance(model.get("stan"), str | Path)
    return model | {"stan": origin / model["stan"]} if has_program else model


def _write_table(table: pd.DataFrame, path: Path) -> None:
    """As Parquet, which keeps every digit. A named index counts as columns."""
    from pyarrow.parquet import write_table

    if table.empty or table.columns.nlevels > 1:
        raise GazefitError("The DataFrame needs rows, and a single level of column names.")
    levels = [name for name in table.index.names if name is not None and name not in table]
    table = table.reset_index(levels) if levels else table
    if len(twice := table.columns[table.columns.map(str).duplicated()]):
        raise GazefitError(f"The DataFrame has two columns named '{twice[0]}'. Rename one.")
    write_table(pa.table({str(name): _array(column) for name, column in table.items()}), path)


def _array(column: pd.Series) -> pa.Array:
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype(object)
    if column.dtype.kind == "m":  # its bare count would be in a unit that nobody chose
        column = column.dt.total_seconds()
    try:
        array = pa.array(column, from_pandas=True)
        array.cast(pa.string())
    except pa.ArrowException, OverflowError:  # as for a mix of numbers and text
        return pa.array(column.astype(object).map(str, na_action="ignore"), pa.string())
    return array


def _task(study: dict[str, Any]) -> str:
    parent = bundled_studies().get(str(study.get("extends")))
    return ((study_content(parent) if parent else {}) | study).get("task", "bandit")


def _drafted(stated: dict[str, Any], path: Path) -> tuple[dict[str, Any], list[str]]:
    """What `gazefit init` would write, under what is stated. Stating a key settles its doubt."""
    data = stated["data"]
    text = draft_study(path.parent / data["path"], path, decimal=data["decimal"])
    write_text(text, path)
    draft, columns = read_yaml(path), data.get("columns") or {}
    if not isinstance(columns, dict):
        raise GazefitError("`columns` takes a dict, as in columns={'choice': 'response'}.")
    if "extends" in stated:
        draft = {key: draft[key] for key in ("data", "options")}
    guessed = draft["data"]["columns"]
    study = merged(draft, stated)
    if unknown := [role for role, name in study["data"]["columns"].items() if name == UNKNOWN]:
        example = dict.fromkeys(unknown, "...")
        raise GazefitError(
            f"No column's name suggests the {listing(unknown)}. Give columns={example}."
        )
    if columns.get("choice", guessed["choice"]) != guessed["choice"] and "options" not in stated:
        raise GazefitError(
            f"With '{columns['choice']}' as the choice, list its codes too, as in options=[1, 2]."
        )
    # A doubt above `task` or a comment is the draft's own refusal, which loading repeats if due.
    settled = {*stated, *data, *columns, "task", ""} - {"path"}
    return study, [
        f"`{key}`: {doubt}" for doubt, key in _DOUBT_AND_KEY.findall(text) if key not in settled
    ]
