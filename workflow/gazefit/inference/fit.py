"""Sampling a Stan program until the fit passes its checks, a bounded number of times."""

import logging
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

import xarray as xr

from gazefit.config.base import Inference
from gazefit.engine.cmdstan import sample_cmdstan
from gazefit.engine.draws import Diverged, Draws, Run
from gazefit.engine.nuts import sample_nutpie
from gazefit.engine.program import Array, Program, StanData
from gazefit.inference.diagnostics import MIN_ESS, Diagnostics, convergence, worst
from gazefit.seeds import derive_seed

log = logging.getLogger(__name__)

SAMPLERS = {"nutpie": sample_nutpie, "cmdstan": sample_cmdstan}
MOST_DRAWS = 8  # times those of the first attempt

Label = Callable[[dict[str, Array]], xr.Dataset]
"""Turns the program's variables, each chain × draw × ..., into the quantities to report."""
Refine = Callable[[StanData, Draws], StanData]
"""Uses one run's draws to give the next run better coordinates for the same posterior."""


@dataclass(frozen=True)
class Fit:
    posterior: xr.Dataset
    convergence: xr.Dataset
    diagnostics: Diagnostics
    draws: Draws
    data: StanData
    """The data of the last attempt, to which `draws.points` belong."""
    engine: str
    run: Run


def fit_program(
    program: Program,
    data: StanData | Callable[[], StanData],
    settings: Inference,
    name: str,
    label: Label,
    threads: int = 1,
    refine: Refine | None = None,
    pilots: tuple[Run, ...] = (),
    ungated: tuple[str, ...] = (),
) -> Fit:
    """Fit, check and, if need be, refit with safer settings. The result may be unconverged.

    Every quantity that `label` returns is checked, but for those in `ungated`. `pilots` are
    short runs whose draws only feed `refine`; their seeds and threads are set here. `data` may be
    a function, so that the time spent preparing it counts as the fit's.
    """
    program.prepare()  # compiling is not sampling time
    started = time.perf_counter()
    data = data() if callable(data) else data
    sample = SAMPLERS[settings.sampler]
    for stage, pilot in enumerate(pilots):
        assert refine is not None
        pilot = replace(
            pilot, seed=derive_seed(settings.seed, name, "pilot", stage), threads=threads
        )
        data = refine(data, sample(program, data, pilot))

    asked = settings.sampling
    run = Run(asked.chains, asked.warmup, asked.draws, asked.target_accept, 0, threads)
    for attempt in range(1, asked.retries + 2):
        is_last = attempt > asked.retries
        run = replace(
            run, seed=derive_seed(settings.seed, name, attempt), stop_if_diverged=not is_last
        )
        try:
            draws = sample(program, data, run)
            if draws.diverging.any() and not is_last:
                raise Diverged  # nothing may depend on whether the sampler noticed in time
        except Diverged:
            run = replace(run, target_accept=1 - (1 - run.target_accept) / 4)
            log.info(
                "A transition diverged. Trying again with a target acceptance of %.4g.",
                run.target_accept,
            )
            continue
        posterior = label(variables_at(program, data, draws))
        figures = convergence(posterior.drop_vars(ungated, errors="ignore"))
        seconds = time.perf_counter() - started
        diagnostics = worst(figures, int(draws.diverging.sum()), seconds, attempt)
        if diagnostics.converged or is_last:
            break
        run = _longer(run, diagnostics, MOST_DRAWS * asked.draws)
        log.info("%s. Trying again with %d draws.", "; ".join(diagnostics.problems), run.draws)
        if refine is not None:
            data = refine(data, draws)
    if diagnostics.converged:
        log.info("Converged in %.0f s.", seconds)
    else:
        log.warning("NOT CONVERGED: %s.", "; ".join(diagnostics.problems))
    return Fit(posterior, figures, diagnostics, draws, data, program.engine, run)


def variables_at(program: Program, data: StanData, draws: Draws) -> dict[str, Array]:
    """Every variable of the program, as chain × draw × its own shape."""
    chains, length, size = draws.points.shape
    found = program.bind(data).evaluate(draws.points.reshape(-1, size))
    return {name: v.reshape(chains, length, *v.shape[1:]) for name, v in found.items()}


def _longer(run: Run, failed: Diagnostics, most_draws: int) -> Run:
    ess = min(failed.min_ess_bulk, failed.min_ess_tail)
    factor = min(max(1.5 * MIN_ESS / ess, 2), 4) if ess > 0 else 2
    draws = min(math.ceil(run.draws * factor), most_draws)
    return replace(run, warmup=run.warmup * 3 // 2, draws=draws)
