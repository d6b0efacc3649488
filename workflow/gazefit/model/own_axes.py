"""The axes of a user's Stan variables, labelled with the user's IDs."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
import xarray as xr

from gazefit.data.trials import Trials
from gazefit.engine.declarations import Declaration
from gazefit.engine.program import Array
from gazefit.errors import GazefitError
from gazefit.model.own_data import owners

RESERVED = {"chain", "draw", "statistic"}  # axes of a stored fit
IDS = ["participant", "game", "trial"]


def refuse_axes(names: Iterable[str], axes: Collection[str]) -> None:
    if taken := sorted(set(names).intersection(axes)):
        raise GazefitError(
            f"The Stan program has a parameter named `{taken[0]}`, which is the name of an axis "
            f"in stored fits. Rename it, for example to `{taken[0]}_value`."
        )


def axis_ids(trials: Trials, unit: str) -> dict[str, pd.DataFrame]:
    """By size, the IDs of each element. The last column is what the size counts."""
    ids = {"n_options": pd.DataFrame({"option": trials.options})}
    for size, (what, owner) in owners(trials, unit).items():
        first = np.unique(owner, return_index=True)[1]
        ids[size] = trials.ids[IDS[: IDS.index(what) + 1]].iloc[first].astype(str)
    return ids


@dataclass(frozen=True)
class Axes:
    declared: Mapping[str, Declaration]
    ids: Mapping[str, pd.DataFrame]

    def label(self, variables: Mapping[str, Array], leading: tuple[str, ...]) -> xr.Dataset:
        """`leading` names the axes that come before each variable's own."""
        labelled = {}
        coords: dict[str, xr.Variable] = {}
        for name, values in variables.items():
            sizes = dict(enumerate(self.declared[name].sizes if name in self.declared else ()))
            dims = list(leading)
            for index in range(values.ndim - len(leading)):
                dim = f"{name}_dim_{index}"
                if (ids := self.ids.get(sizes.get(index, ""))) is not None:
                    shared = self._free(ids.columns[-1])
                    dim = dim if shared in dims else shared
                    coords |= self._coordinates(dim, ids)
                dims.append(dim)
            labelled[f"{name}__" if name in RESERVED else name] = (dims, values)
        refuse_axes(labelled, {dim for dims, _ in labelled.values() for dim in dims})
        return xr.Dataset(labelled, coords)

    def _coordinates(self, dim: str, ids: pd.DataFrame) -> dict[str, xr.Variable]:
        """A coordinate's `column` says which column of parameters.csv it fills."""
        *above, what = ids.columns
        if not above:
            return {dim: xr.Variable(dim, ids[what].to_numpy(str), {"column": what})}
        coords: dict[str, xr.Variable] = {
            dim: xr.Variable(dim, ["/".join(row) for row in ids.to_numpy()])
        }
        for column in ids.columns:
            name = self._free(f"{dim}_{'id' if column == what else column}")
            coords[name] = xr.Variable(dim, ids[column].to_numpy(str), {"column": column})
        return coords

    def _free(self, name: str) -> str:
        """No name in Stan may end in two underscores."""
        taken = name in self.declared and "data" not in self.declared[name].block
        return f"{name}__" if taken else name
