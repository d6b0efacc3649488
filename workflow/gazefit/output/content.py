"""What a report says. Every string is plain text, never markup, but for those of `Formulas`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Picture:
    """A figure that `save_figures` wrote under this name, with the caption saved beside it."""

    name: str


@dataclass(frozen=True)
class Table:
    """Rows to show. `source` names the file `tables/<source>.csv` that holds them in full."""

    caption: str
    rows: pd.DataFrame
    source: str | None = None
    folded: bool = True
    """Whether a long table starts closed."""


@dataclass(frozen=True)
class Formulas:
    """A model's equations in MathML, by heading. `program` links to its Stan program."""

    caption: str
    parts: Mapping[str, Sequence[str]]
    program: str


@dataclass(frozen=True)
class Section:
    """A heading over paragraphs (strings), pictures and tables, in order."""

    title: str
    blocks: Sequence[str | Picture | Table | Formulas]


@dataclass(frozen=True)
class Report:
    title: str
    simulated: bool
    conclusions: Sequence[str]
    """Plain sentences. The first one also describes the study on the index page."""
    warnings: Sequence[str] = ()
    """Reasons to distrust a result, such as a fit that has not converged."""
    skipped: Sequence[str] = ()
    """Parts of the analysis that were not run, each with its reason."""
    sections: Sequence[Section] = ()
    methods: Sequence[str | Table | Formulas] = ()
    provenance: Mapping[str, object] = field(default_factory=dict)
    """Data source, checksum, seed and the like. Package versions are added to these."""
