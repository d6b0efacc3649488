"""Posterior model probabilities, from stored fits of the very same observations."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax

from gazefit.inference.bridge import FIGURES, MAX_ERROR, Evidence

UNRELIABLE = f"Unreliable: too little overlap with the proposal, or an error over {MAX_ERROR:g}."


def evidence_table(comparison: str, fits: Iterable[Mapping[Any, Any]]) -> pd.DataFrame:
    """Rows of evidence.csv from the fits' attributes, best first, under equal prior odds.

    A model without a reliable evidence gets no probability, and the others' do not allow for it.
    """
    table = pd.DataFrame([_row(attributes) for attributes in fits])
    reliable = table["reliable"]
    probability = pd.Series(np.nan, table.index)
    if reliable.any():
        probability[reliable] = softmax(table["log_evidence"][reliable].to_numpy())
    table.insert(0, "comparison", comparison)
    table.insert(4, "probability", probability)
    rank = table["log_evidence"].where(reliable).sort_values(ascending=False, kind="stable")
    return table.loc[rank.index].reset_index(drop=True)


def _row(attributes: Mapping[str, Any]) -> dict[str, Any]:
    if "no_evidence" in attributes:
        evidence, note = Evidence(np.nan, np.nan, np.nan, 0), attributes["no_evidence"]
    else:
        evidence = Evidence(**{name: attributes[name] for name in FIGURES})
        note = "" if evidence.reliable else UNRELIABLE
    return {
        "model": attributes["model"],
        "log_evidence": evidence.log_evidence,
        "mcse": evidence.mcse,
        "reliable": evidence.reliable,
        "overlap": evidence.overlap,
        "note": note,
    }
