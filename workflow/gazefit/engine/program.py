"""A Stan program on either engine, reached through BridgeStan's API."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

import bridgestan
import numpy as np
import stanio
from numpy.typing import NDArray

from gazefit.bundle import STAN
from gazefit.engine.build import compile_library
from gazefit.engine.cache import cached
from gazefit.engine.source import program_text
from gazefit.engine.toolchain import resolve_engine
from gazefit.errors import GazefitError

Array = NDArray[np.float64]
StanData = Mapping[str, Any]


class Program:
    """A Stan source file. It is compiled, or taken from the cache, when first needed."""

    def __init__(self, path: Path, engine: str = "auto", text: str | None = None) -> None:
        self.path = path
        self.engine = resolve_engine(engine)
        self.code = program_text(path, text=text)

    @classmethod
    def written(cls, text: str, name: str, engine: str) -> Program:
        """One that the package has just written, and that is trusted like a bundled file."""
        return cls(STAN / f"{name}.stan", engine, text)

    @cached_property
    def library(self) -> Path:
        if self.engine == "compiled":
            return compile_library(self.code, self.path.name, STAN in self.path.parents)
        import stanli

        return Path(stanli._runtime_lib_path())

    def prepare(self) -> None:
        """Do any compiling now."""
        _ = self.library, self._manifest

    def payload(self, data: StanData) -> str:
        """The data as the library takes it. stanli's one library gets the program there too."""
        return stanio.dump_stan_json({**data, **self._manifest})

    @cached_property
    def _manifest(self) -> dict[str, Any]:
        if self.engine == "compiled":
            return {}
        import stanli

        mir = stanli_mir(self.code, self.path.name)
        return {"__stanli": {"build_id": stanli.build_id(), "mir": mir, "name": "program"}}

    def bind(self, data: StanData) -> Density:
        try:
            return Density(bridgestan.StanModel(self.library, self.payload(data), warn=False))
        except RuntimeError as error:
            raise GazefitError(f"{self.path.name} rejected its data: {error}") from None


def stanli_mir(code: str, name: str) -> str:
    """The program in the intermediate form that stanli runs."""
    import stanli

    def build(folder: Path) -> Path:
        try:
            (folder / "mir").write_text(stanli.stan_to_mir(code), encoding="utf-8")
        except (RuntimeError, ValueError) as error:
            raise GazefitError(f"Could not compile {name}:\n{error}") from None
        return folder / "mir"

    key = [code, version("stanli"), stanli.build_id()]  # releases can share a build ID
    return cached(key, ".mir", build).read_text(encoding="utf-8")


@dataclass(frozen=True)
class Density:
    """A program with its data, on the unconstrained scale with all constants and the Jacobian.

    stanli offers only `propto=True`, which drops nothing from a density written with `target +=`.
    The compiled adapter never drops anything.
    """

    model: bridgestan.StanModel

    @property
    def size(self) -> int:
        return self.model.param_unc_num()

    def log_density(self, point: Array) -> float:
        """Minus infinity where the program rejects the point."""
        try:
            value = self.model.log_density(np.ascontiguousarray(point))
        except RuntimeError:
            return -np.inf
        return value if np.isfinite(value) else -np.inf

    def gradient(self, point: Array) -> tuple[float, Array]:
        """The log density and its gradient."""
        value, gradient = self.model.log_density_gradient(np.ascontiguousarray(point))
        return value, np.asarray(gradient)

    def evaluate(
        self, points: Array, names: list[str] | None = None, threads: int = 1
    ) -> dict[str, Array]:
        """Variables of any block at each row of `points`; NaN where the program rejects one.
        More than one thread is for programs that draw no random numbers."""
        variables = {name: self._variables[name] for name in names or self._variables}
        found = {name: np.empty((len(points), v.num_elts())) for name, v in variables.items()}
        points, rng = np.ascontiguousarray(points, dtype=float), self._rng

        def fill(first: int) -> None:
            values = np.empty(self.model.param_num(include_tp=True, include_gq=True))
            for row in range(first, len(points), threads):
                try:
                    self.model.param_constrain(
                        points[row], include_tp=True, include_gq=True, out=values, rng=rng
                    )
                except RuntimeError:
                    values[:] = np.nan
                for name, variable in variables.items():
                    found[name][row] = values[variable.start_idx : variable.end_idx]

        with ThreadPoolExecutor(threads) as pool:
            list((pool.map if threads > 1 else map)(fill, range(threads)))
        return {
            name: found[name].reshape(-1, *variable.dimensions, order="F")
            for name, variable in variables.items()
        }

    @cached_property
    def _variables(self) -> dict[str, stanio.Variable]:
        names = self.model.param_names(include_tp=True, include_gq=True)
        return stanio.parse_header(",".join(names))

    @cached_property
    def _rng(self) -> bridgestan.model.StanRNG:
        return self.model.new_rng(1)
