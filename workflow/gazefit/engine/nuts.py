"""Sampling with nutpie. Its private names are used here and nowhere else."""

import logging
import time
from typing import Any

import numpy as np

from gazefit.engine.draws import Draws, Run
from gazefit.engine.program import Program, StanData
from gazefit.errors import GazefitError

log = logging.getLogger(__name__)

SECONDS_BETWEEN_REPORTS = 15


def sample_nutpie(program: Program, data: StanData, run: Run) -> Draws:
    import nutpie
    from nutpie import _lib
    from nutpie.compile_stan import CompiledStanModel

    library = _lib.StanLibrary(str(program.library))
    model = _lib.StanModel(library, {}, {}, {}, run.seed, program.payload(data), None)
    sampler = nutpie.sample(
        CompiledStanModel(dims={}, _coords={}, code="", data=None, library=library, model=model),
        chains=run.chains,
        tune=run.warmup,
        draws=run.draws,
        target_accept=run.target_accept,
        maxdepth=run.max_depth,
        seed=run.seed,
        cores=run.threads,
        store_unconstrained=True,
        return_raw_trace=True,
        progress_bar=False,
        progress_callback=_Progress(),
        blocking=False,
    )
    try:
        _, chains = sampler.wait().get_arrow_trace()
    except RuntimeError as error:
        raise GazefitError(f"Sampling {program.path.name} failed: {error}") from None
    except KeyboardInterrupt:
        # nutpie's blocking call would return the unfinished chains as if they were a result.
        sampler.cancel()
        raise

    def statistic(name: str) -> Any:
        columns = [chain.column(name) for chain in map(_after_warmup(run), chains)]
        if name == "unconstrained_draw":
            return np.stack([c.flatten().to_numpy().reshape(run.draws, -1) for c in columns])
        return np.stack([column.to_numpy(zero_copy_only=False) for column in columns])

    return Draws(*map(statistic, ["unconstrained_draw", "logp", "diverging", "n_steps", "energy"]))


def _after_warmup(run: Run) -> Any:
    import pyarrow

    return lambda chain: pyarrow.record_batch(chain).slice(run.warmup)


class _Progress:
    """Logs a line now and then, which reads well when several jobs share a terminal."""

    def __init__(self) -> None:
        self.last = time.monotonic()

    def __call__(self, chains: list[Any]) -> None:
        if time.monotonic() - self.last >= SECONDS_BETWEEN_REPORTS:
            self.last = time.monotonic()
            done = sum(chain.finished_draws for chain in chains)
            log.info("Sampling: %d%%", 100 * done // sum(chain.total_draws for chain in chains))
