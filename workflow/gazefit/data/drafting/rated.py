"""The reading of a table of choices between rated items."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from gazefit.data.drafting.guess import UNKNOWN, Guess, take_first
from gazefit.data.drafting.names import NO_RESPONSE, REWARD, families, named
from gazefit.data.response_times import USUAL
from gazefit.errors import GazefitError
from gazefit.reading.columns import Table
from gazefit.reading.config import TableSource
from gazefit.reading.evaluation import as_name
from gazefit.reading.labels import label_key
from gazefit.reading.table import read_table
from gazefit.wording import listing

_NOT_BY_ITEM = r"chosen|diff|roi|sum|mean|max|min|overall|total|abs|rel|last|better|worse"
_RATING = r"rating|value|val(?!id)|liking|worth|bid|wtp"
_PLACES = ("left", "l", "first", "top", "middle", "centre", "center", "right", "r", "second")


def _by_item(columns: pd.Index, word: str, but: str = _NOT_BY_ITEM) -> dict[str, str]:
    """The largest set of columns that hold this word, by what else their names say."""
    found: dict[str, dict[str, str]] = {}
    for column in columns:
        if (match := re.search(word, column.casefold())) and not re.search(but, column.casefold()):
            label = re.sub(rf"{word}|item|option|[\W_]", "", column.casefold())
            found.setdefault(match[0], {}).update({label: column} if label else {})
    best = max(found.values(), key=len, default={})
    in_order = sorted(best, key=lambda label: _PLACES.index(label) if label in _PLACES else 0)
    return {label: best[label] for label in in_order} if len(best) > 1 else {}


def holds_rated_choices(table: Table) -> bool:
    columns = pd.Index(table.columns)
    pays = named(columns, "reward") or families(columns, REWARD)
    return bool(not pays and _by_item(columns, _RATING) and named(columns, "response_time"))


def guess_rated(table: Table) -> tuple[Guess, dict[str, Any]]:
    """The columns, and the other keys of `data`."""
    guess, data, values = Guess(), dict[str, Any](), table.typed()
    numbers = values.select_dtypes("number")
    ratings = _by_item(numbers.columns, _RATING) or _by_item(values.columns, _RATING)
    take_first(guess, "participant", named(values, "participant") or named(values, "element"), True)
    take_first(guess, "trial", named(values, "trial"))
    guess.columns["values"] = list(ratings.values())
    for role, word in {"confidence": "conf(idence)?", "shown": "^pt|shown|dwell|gaze"}.items():
        if len(found := _by_item(numbers.columns, word)) == len(ratings):
            guess.columns[role] = list(found.values())
    take_first(guess, "response_time", named(values, "response_time"))
    take_first(guess, "order", [c for c in values if set(values[c]) == {"longfirst", "shortfirst"}])
    rated = numbers.reindex(columns=list(ratings.values()))
    _guess_choice(guess, data, table, numbers, rated.set_axis(list(ratings), axis=1))
    for key, own in {
        "value_scale": rated,
        "confidence_scale": numbers[guess.columns.get("confidence", [])],
    }.items():
        if own.notna().any(axis=None):
            data[key] = [int(np.floor(own.min(axis=None))), int(np.ceil(own.max(axis=None)))]
            guess.doubts[key] = (
                "These are the lowest and highest in the table. Give the scale's own ends."
            )
    data["time_unit"] = _unit(numbers.get(guess.columns["response_time"]), USUAL[1])
    _guess_looks(guess, data, table, values)
    return guess, data


def _unit(times: pd.Series | None, most_seconds: float) -> str:
    return "milliseconds" if times is not None and times.median() >= most_seconds else "seconds"


def _from_flags(numbers: pd.DataFrame, word: str, count: int) -> str | None:
    """A formula for the number of the item whose column holds the 1."""
    flags = list(_by_item(numbers.columns, word, but="rating|val").values())
    if len(flags) != count or not numbers[flags].isin([0, 1]).all(axis=None):
        return None
    return " + ".join(f"{n} * {as_name(flag)}" for n, flag in enumerate(flags, 1))


def _guess_choice(
    guess: Guess, data: dict[str, Any], table: Table, numbers: pd.DataFrame, rated: pd.DataFrame
) -> None:
    if formula := _from_flags(numbers, "choice", len(rated.columns)):
        guess.compute["chosen_item"], guess.columns["choice"] = formula, "chosen_item"
        data["choices"] = [str(n + 1) for n in range(len(rated.columns))]
        return
    take_first(guess, "choice", named(table.columns, "choice"), needed=True)
    if guess.columns["choice"] == UNKNOWN:
        return
    chosen = table.labels(guess.columns["choice"], required=False).str.lower()
    codes = list(chosen.dropna().unique())
    if len(codes) > len(rated.columns):
        data["missed"] = [code for code in codes if re.fullmatch(f"{NO_RESPONSE}|0", code)]
        codes = [code for code in codes if code not in data["missed"]]
    by_label = {label_key(code): code for code in codes}
    if set(by_label) == set(map(label_key, rated.columns)):
        data["choices"] = [by_label[label_key(label)] for label in rated.columns]
        return
    favoured = rated.fillna(0).groupby(chosen).mean().loc[codes].to_numpy().argmax(1)
    data["choices"] = [codes[n] for n in np.argsort(favoured, kind="stable")]
    guess.doubts["choices"] = (
        "The code for choosing each item, in the order of `values`. This order supposes that "
        "people prefer the item that they rated higher."
    )


def _guess_looks(guess: Guess, data: dict[str, Any], table: Table, values: pd.DataFrame) -> None:
    lists = [c for c in table.columns if table.cells[c].str.startswith("[").any()]
    durations = [c for c in lists if re.search("dur|time", c.casefold())]
    items = [
        c for c in lists if c not in durations and re.search("item|loc|area|[ar]oi", c.casefold())
    ]
    keys = [guess.columns.get(role) for role in ("participant", "trial")]
    if durations and items:
        guess.columns["fixations"] = [items[0], durations[0]]
    elif durations:
        guess.columns["presentations"] = durations[0]
    elif set(keys) <= set(values) and values.duplicated(keys).mean() > 0.3:
        once = (
            c
            for c in values
            if (values[c] == 1).groupby([values[k] for k in keys]).sum().eq(1).all()
        )
        if (counter := next(once, None)) and (fixations := _fixations(table, guess)):
            data |= {"keep": f"{as_name(counter)} == 1", "fixations": fixations}
            guess.doubts["keep"] = (
                "Each row seems to be a fixation. This keeps one row of each trial."
            )
    else:
        _guess_file_beside(guess, data, table)


def _guess_file_beside(guess: Guess, data: dict[str, Any], table: Table) -> None:
    for file in sorted(table.files[0].parent.glob("*[Ff]ix*"))[:5]:
        try:
            fixations = file not in table.files and _fixations(
                read_table(TableSource(path=str(file))), guess
            )
        except GazefitError:
            continue
        if fixations:
            data["fixations"] = fixations | {"path": Path(file)}
            guess.doubts["fixations"] = (
                f"{file.name} seems to hold these trials' fixations, in order."
            )
            return


def _fixations(table: Table, guess: Guess) -> dict[str, Any] | None:
    values = table.typed()
    numbers = values.select_dtypes("number")
    columns = {role: named(values, role)[:1] for role in ("participant", "trial")}
    columns |= {"area": named(values, "fixated"), "duration": named(numbers, "duration")}
    found: dict[str, Any] = {}
    if formula := _from_flags(numbers, "[ar]oi", len(guess.columns["values"])):
        found["compute"], columns["area"] = {"fixated_item": formula}, ["fixated_item"]
    if not all(columns.values()):
        absent = listing(role for role, own in columns.items() if not own)
        guess.doubts.setdefault(
            "fixations", f"If {table.name} holds fixations, name it here, with its {absent}."
        )
        return None
    found["columns"] = {role: own[0] for role, own in columns.items()}
    return found | {"time_unit": _unit(numbers[found["columns"]["duration"]], 10)}


def rated_models(guess: Guess, data: dict[str, Any]) -> dict[str, str]:
    """Those that the table allows, with a few words on each."""
    columns, pair = guess.columns, len(guess.columns["values"]) == 2
    looks = "fixations" in data or "fixations" in columns or "presentations" in columns
    models = {"DDM": "a drift diffusion without gaze"} if pair else {}
    if pair and looks:
        models |= {"aDDM": "gaze multiplies value", "aDDM-additive": "gaze adds to value"}
    if "presentations" in columns:
        return models | {"Sampling": "the Bayesian model of Frömer et al. (2022)"}
    if looks or "shown" in columns:
        models["GLAM"] = "a race, in which the share of gaze weights value"
    return models | {"GLAM-NoBias": "that race without gaze"}
