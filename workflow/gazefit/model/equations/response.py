"""How utilities become what was observed. Each response has its density in stan/responses/."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

Outputs = Mapping[str, Any]
"""`utility` and a response's terms, as option × anything."""


@dataclass(frozen=True, kw_only=True)
class Response:
    files: tuple[str, ...]
    scores: str
    """Stan's call for the log probability of each choice. It may read the terms."""
    description: str
    terms: dict[str, str] = field(default_factory=dict)
    """What it takes besides the utility, each with its default equation."""
    positive: tuple[str, ...] = ()
    """The terms that must be above 0."""
    declarations: tuple[str, ...] = ()
    """Of the further data that its call reads."""
