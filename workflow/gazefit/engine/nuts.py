"""Sampling with nutpie. Its private names are used here and nowhere else."""

import contextlib
import logging
import time
from typing import Any

import numpy as np

from gazefit.engine.draws import Diverged, Draws, Run
from gazefit.engine.program import Program, StanData
from gazefit.errors import GazefitError

log = logging.getLogger(__name__)

SECONDS_BETWEEN_REPORTS = 15


def sample_nutpie(program: Program, data: StanData, run: Run) -> Draws:
    import nutpie
    import pyarrow
    from nutpie import _lib
    from nutpie.compile_stan import CompiledStanModel

    progress: list[Any] = []

    def note_progress(chains: list[Any]) -> None:
        progress[:] = chains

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
        progress_callback=note_progress,
        blocking=False,
    )
    try:
        chains = [pyarrow.record_batch(c).slice(run.warmup) for c in _wait(sampler, progress, run)]
    except RuntimeError as error:
        raise GazefitError(f"Sampling {program.path.name} failed: {error}") from None
    except (KeyboardInterrupt, Diverged):
        # nutpie's blocking call would return the unfinished chains as if they were a result.
        sampler.cancel()
        raise

    def statistic(name: str) -> Any:
        columns = [chain.column(name) for chain in chains]
        if name == "unconstrained_draw":
            return np.stack([c.flatten().to_numpy().reshape(run.draws, -1) for c in columns])
        return np.stack([column.to_numpy(zero_copy_only=False) for column in columns])

    return Draws(*map(statistic, ["unconstrained_draw", "logp", "diverging", "n_steps", "energy"]))


def _wait(sampler: Any, progress: list[Any], run: Run) -> list[Any]:
    """Each chain's statistics. Logs a line now and then, which suits a shared terminal."""
    reported = time.monotonic()
    while True:
        with contextlib.suppress(TimeoutError):
            return sampler.wait(timeout=0.2).get_arrow_trace()[1]
        if run.stop_if_diverged and any(chain.divergences for chain in progress):
            raise Diverged
        if time.monotonic() - reported >= SECONDS_BETWEEN_REPORTS:
            reported, done = time.monotonic(), sum(chain.finished_draws for chain in progress)
            log.info("Sampling: %d%%", 100 * done // (run.chains * (run.warmup + run.draws)))
