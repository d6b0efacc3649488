"""Fitting one regression."""

import hashlib
import logging
from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd
import xarray as xr

from gazefit.config.base import Inference
from gazefit.engine.program import Program
from gazefit.inference.fit import fit_program
from gazefit.inference.store import fit_tree, save_tree
from gazefit.layout import Layout
from gazefit.regression.config import PROGRAM, Regression
from gazefit.regression.design import Design, build_design
from gazefit.regression.stan_data import stan_data

log = logging.getLogger(__name__)


def fit_regression(
    name: str,
    regression: Regression,
    table: pd.DataFrame,
    settings: Inference,
    layout: Layout,
    *,
    simulated: bool,
    threads: int = 1,
    problems: Sequence[str] = (),
) -> xr.DataTree:
    """Fit, check and store as `fits/<name>.nc`. `regression.results` makes the result's tables.

    Any `problems` of the table's own make the fit count as not converged.
    """
    design = build_design(regression, table)
    log.info(
        "%s: %d rows, leaving out %d with a missing value.",
        name,
        len(design.outcome),
        design.rows_dropped,
    )
    program = Program(PROGRAM, settings.engine)
    fit = fit_program(program, stan_data(design), settings, name, partial(_label, design), threads)
    config = regression.model_dump(mode="json")
    config |= settings.model_dump(mode="json", include=set(Inference.model_fields))
    checksum = hashlib.sha256(table[regression.columns].to_csv(index=False).encode()).hexdigest()
    tree = fit_tree(fit, name, config, checksum, simulated)
    tree.attrs |= {"rows": len(design.outcome), "rows_dropped": design.rows_dropped}
    problems = [*fit.diagnostics.problems, *problems]
    tree.attrs |= {"converged": int(not problems), "problems": "; ".join(problems)}
    save_tree(tree, layout.fit(name))
    return tree


def _label(design: Design, variables: dict[str, np.ndarray]) -> xr.Dataset:
    def draws(values: np.ndarray, **coords: list) -> xr.DataArray:
        return xr.DataArray(values, coords=coords, dims=["chain", "draw", *coords])

    varying = list(design.varying)
    posterior = {"coefficient": draws(variables["coefficient"], term=list(design.fixed))}
    if design.gaussian:
        posterior["residual_sd"] = draws(variables["residual_sd"][..., 0])
    if varying:
        posterior["group_sd"] = draws(variables["group_sd"], varying=varying)
        posterior["group_effect"] = draws(
            variables["group_effect"], group=design.group_labels, varying=varying
        )
    if len(varying) > 1:
        first, second = np.triu_indices(len(varying), 1)
        posterior["group_correlation"] = draws(
            variables["group_correlation"][..., first, second],
            pair=[f"{varying[i]}, {varying[j]}" for i, j in zip(first, second, strict=True)],
        )
    return xr.Dataset(posterior)
