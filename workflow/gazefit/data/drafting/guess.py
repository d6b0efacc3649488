"""The best reading of a table's columns, with a remark on everything that is in doubt."""

from dataclasses import dataclass, field
from typing import Any

from gazefit.wording import listing

UNKNOWN = "FILL_IN"


@dataclass
class Guess:
    columns: dict[str, Any] = field(default_factory=dict)
    options: list[str] = field(default_factory=list)
    missed: list[str] = field(default_factory=list)
    feedback: str | None = None
    sides: dict[str, dict[str, Any]] = field(default_factory=dict)
    compute: dict[str, str] = field(default_factory=dict)
    doubts: dict[str, str] = field(default_factory=dict)
    """By key of the study file."""


def take_first(guess: Guess, role: str, candidates: list, needed: bool = False) -> None:
    if candidates or needed:
        guess.columns[role] = candidates[0] if candidates else UNKNOWN
    if len(candidates) > 1:
        others = (f"[{', '.join(c)}]" if isinstance(c, list) else c for c in candidates[1:])
        guess.doubts[role] = f"The {role} could also be in {listing(others, quote=True)}."
    elif needed and not candidates:
        guess.doubts[role] = f"No column's name suggests the {role}. Fill it in."
        if role == "participant":
            guess.doubts[role] += (
                " If it is in the files' names, write `path` as in sub-{participant}.csv."
            )
