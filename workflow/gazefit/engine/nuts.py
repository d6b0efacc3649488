"""Sampling with nutpie. Its private names are used here and nowhere else.

Each chain has a sampler of its own, so that it can be paused and continued.
"""

import logging
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from typing import Any

import numpy as np

from gazefit.engine.draws import Chains, Draws, Run
from gazefit.engine.program import Program, StanData
from gazefit.errors import GazefitError
from gazefit.seeds import derive_seed

log = logging.getLogger(__name__)

POLL_MILLISECONDS = 20
SECONDS_BETWEEN_REPORTS = 15
SECONDS_BETWEEN_EVENTS = 0.5
STATISTICS = ["unconstrained_draw", "logp", "diverging", "n_steps", "energy"]
# A normal posterior is integrated exactly, so that steps can be long. Its trajectories give
# independent draws after a time of π/2, but would only turn back at π.
NEAR_NORMAL = {"exact_normal_trajectory": True, "target_integration_time": 2.4, "mindepth": 2}


@contextmanager
def nutpie_chains(program: Program, data: StanData, run: Run) -> Iterator[Chains]:
    from nutpie import _lib
    from nutpie.compile_stan import CompiledStanModel

    library = _lib.StanLibrary(str(program.library))
    stan = _lib.StanModel(library, {}, {}, {}, run.seed, program.payload(data), None)
    model = CompiledStanModel(dims={}, _coords={}, code="", data=None, library=library, model=stan)
    with ExitStack() as stack:
        chains = [stack.enter_context(closing(_Chain(model, run, n))) for n in range(run.chains)]

        def first(length: int) -> Draws:
            try:
                _advance(chains, run, length)
            except RuntimeError as error:
                raise GazefitError(f"Sampling {program.path.name} failed: {error}") from None
            return Draws(*map(np.stack, zip(*(c.first(length) for c in chains), strict=True)))

        yield first


class _Chain:
    def __init__(self, model: Any, run: Run, number: int) -> None:
        import nutpie

        self.running = True
        self._run = run
        self._progress: list[Any] = []
        self._whole: Any = None  # its statistics, once it has ended
        self._sampler = nutpie.sample(
            model,
            chains=1,
            tune=run.warmup,
            draws=run.draws + run.spare_draws,
            target_accept=run.target_accept,
            maxdepth=run.max_depth,
            seed=derive_seed(run.seed, "chain", number),
            cores=1,
            store_unconstrained=True,
            return_raw_trace=True,
            progress_bar=False,
            progress_rate=POLL_MILLISECONDS,
            progress_callback=partial(self._progress.__setitem__, slice(None)),
            blocking=False,
            **(NEAR_NORMAL if run.near_normal else {}),
        )

    @property
    def ended(self) -> bool:
        return self._whole is not None

    @property
    def iterations(self) -> int:
        return len(self._whole) if self.ended else sum(p.finished_draws for p in self._progress)

    def set_running(self, running: bool) -> None:
        if running != self.running:
            (self._sampler.resume if running else self._sampler.pause)()
        self.running = running

    def wait(self, seconds: float) -> None:
        with suppress(TimeoutError):
            self._whole = _statistics(self._sampler.wait(timeout=seconds))

    def first(self, length: int) -> list[Any]:
        table = self._whole if self.ended else _statistics(self._sampler.inspect())
        assert len(table) >= self._run.warmup + length
        points, *others = table.slice(self._run.warmup, length).columns
        points = points.flatten().to_numpy().reshape(length, -1)
        return [points, *(column.to_numpy(zero_copy_only=False) for column in others)]

    def close(self) -> None:
        self._sampler.cancel()


def _statistics(trace: Any) -> Any:
    import pyarrow

    return pyarrow.record_batch(trace.get_arrow_trace()[1][0]).select(STATISTICS)


def _advance(chains: list[_Chain], run: Run, length: int) -> None:
    """Runs `run.threads` chains at a time. A thread with nothing else to do draws ahead."""
    assert length <= run.draws + run.spare_draws
    needed, reported = run.warmup + length, time.monotonic()
    _announce(chains, run, length)
    announced = reported
    while any(chain.iterations < needed for chain in chains):
        running = sorted(
            (chain for chain in chains if not chain.ended),
            key=lambda chain: (chain.iterations >= needed, not chain.running, chain.iterations),
        )[: run.threads]
        for chain in chains:
            chain.set_running(chain in running)
        for chain in running:
            chain.wait(POLL_MILLISECONDS / 1000 / len(running))
        if time.monotonic() - announced >= SECONDS_BETWEEN_EVENTS:
            announced = time.monotonic()
            _announce(chains, run, length)
        if time.monotonic() - reported >= SECONDS_BETWEEN_REPORTS:
            reported, done = time.monotonic(), sum(min(c.iterations, needed) for c in chains)
            log.info("Sampling to %d draws: %d%%", length, 100 * done // (len(chains) * needed))
    for chain in chains:
        chain.set_running(False)
    _announce(chains, run, length)


def _announce(chains: list[_Chain], run: Run, length: int) -> None:
    """For the live lines of `gazefit run`. A pilot's shallow trees say nothing of the pace."""
    each = run.warmup + max(length, run.draws)
    drawn = sum(min(chain.iterations, each) for chain in chains)
    progress: dict[str, Any] = {"stage": "sampling", "drawn": drawn, "wanted": each * len(chains)}
    is_pilot = run.max_depth < Run.max_depth
    log.debug("", extra={"progress": {"stage": "tuning"} if is_pilot else progress})
