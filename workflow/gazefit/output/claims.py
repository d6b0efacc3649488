"""A paper's results beside ours: the rows of `tables/claims.csv`."""

import math
from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields

import pandas as pd

AGREES_MEANS = (
    "A claim agrees when the published result is among those that our analysis supports: a "
    "number lies inside our 95% highest-density interval, and a statement, such as which model "
    "is best, is the same as ours. The verdict is left empty when the paper gives no result, or "
    "when ours has no interval or rests on a fit or an evidence that failed its checks."
)
NOT_TRUSTED = "not established"


@dataclass(frozen=True)
class Claim:
    claim: str
    published: float | str | None
    ours: float | str
    hdi_low: float | None
    hdi_high: float | None
    agrees: bool | None
    generating: float | str | None


def estimate_claim(
    claim: str,
    published: float | None,
    ours: float,
    hdi: tuple[float, float],
    *,
    trusted: bool,
    generating: float | None = None,
) -> Claim:
    """A published number. Ours is withheld unless `trusted`: its fit passed its checks."""
    if not trusted:
        return Claim(claim, published, NOT_TRUSTED, None, None, None, generating)
    low, high = map(float, hdi)
    agrees = None
    if published is not None and not any(map(math.isnan, (published, low, high))):
        agrees = bool(low <= published <= high)
    return Claim(claim, published, float(ours), low, high, agrees, generating)


def statement_claim(
    claim: str, published: str, ours: str, *, trusted: bool, generating: str | None = None
) -> Claim:
    """A published statement, such as the name of the best model or the sign of an effect."""
    if not trusted:
        return Claim(claim, published, NOT_TRUSTED, None, None, None, generating)
    return Claim(claim, published, ours, None, None, published == ours, generating)


def claims_table(claims: Iterable[Claim], *, simulated: bool) -> pd.DataFrame:
    """The table, with the column `generating` only for simulated data."""
    columns = [field.name for field in fields(Claim)]
    table = pd.DataFrame([asdict(claim) for claim in claims], columns=columns)
    table = table.astype({"agrees": "boolean", "hdi_low": float, "hdi_high": float})
    return table if simulated else table.drop(columns="generating")
