"""Sampling a Stan program until the fit passes its checks, a bounded number of times."""

import logging
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

import xarray as xr

from gazefit.config.base import Inference
from gazefit.engine.cmdstan import cmdstan_chains
from gazefit.engine.draws import Chains, Draws, Run
from gazefit.engine.nuts import nutpie_chains
from gazefit.engine.program import Array, Program, StanData
from gazefit.inference.diagnostics import Diagnostics, convergence, diagnose
from gazefit.seeds import derive_seed

log = logging.getLogger(__name__)

SAMPLERS = {"nutpie": nutpie_chains, "cmdstan": cmdstan_chains}
WARMUP, WARMUP_AFTER_PILOTS, WARMUP_IF_NORMAL = 300, 150, 75
MOST_DRAWS = 16  # times those that the study asks for
FIRST_LOOK = 250  # draws: chains are checked for divergences here, and at each doubling
MOST_SHORTFALL = 6  # chains that need to be longer than this many times start again
TELLING_DRAWS = 1000  # shorter chains often overstate that need, and are allowed twice as much
HOPELESS_DRAWS = 10_000  # chains that seem to need more than this, and more than are allowed,
MOST_HOPELESS = 2  # in this many attempts, are given up
MOST_STEPS_IF_NORMAL = 12  # for each draw of the last pilot
MARGIN = 1.2  # on the length that seems to be needed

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
    source: StanData | Callable[[], StanData],
    settings: Inference,
    name: str,
    label: Label,
    threads: int = 1,
    refine: Refine | None = None,
    pilots: tuple[Run, ...] = (),
    ungated: tuple[str, ...] = (),
    redraw: Callable[[Fit], Draws | None] = lambda _: None,
) -> Fit:
    """Fit, check and, if need be, draw more or start again. The result may be unconverged.

    Every quantity that `label` returns is checked, but for those in `ungated`. `pilots` are
    short runs whose draws only feed `refine`; their seeds and threads are set here. `source` is the
    data, or a function that gives them, so that the time spent preparing them counts as the fit's.
    `redraw` may give better draws of the same posterior, in place of those that fall short.
    """
    program.prepare()  # compiling is not sampling time
    started = time.perf_counter()
    data = source() if callable(source) else source
    start_chains = SAMPLERS[settings.sampler]
    steep = near_normal = False
    for stage, pilot in enumerate(pilots):
        assert refine is not None
        seed = derive_seed(settings.seed, name, "pilot", stage)
        with start_chains(program, data, replace(pilot, seed=seed, threads=threads)) as chains:
            draws = chains(pilot.draws)
        data, steep = refine(data, draws), bool(draws.diverging.any())
        near_normal = not steep and float(draws.steps.mean()) < MOST_STEPS_IF_NORMAL

    asked = settings.sampling
    most = asked.draws * (MOST_DRAWS if asked.retries else 1)
    warmup = asked.warmup or (WARMUP_AFTER_PILOTS if pilots else WARMUP)
    run = Run(asked.chains, warmup, asked.draws, asked.target_accept, 0, threads)
    if near_normal:
        run = replace(run, near_normal=True, warmup=asked.warmup or WARMUP_IF_NORMAL)
    if steep and asked.retries:  # a first attempt with the usual steps would only be thrown away
        run = _with_smaller_steps(run)
        log.info("The last pilot run diverged. Starting at acceptance %.4g.", run.target_accept)

    def checked(draws: Draws) -> Fit:
        posterior = label(variables_at(program, data, draws))
        figures = convergence(posterior.drop_vars(ungated, errors="ignore"))
        seconds = time.perf_counter() - started
        diagnostics = diagnose(figures, draws, run, seconds, attempt)
        made = replace(run, draws=draws.length)
        return Fit(posterior, figures, diagnostics, draws, data, program.engine, made)

    def assess(draws: Draws) -> Fit:
        fit = checked(draws)
        if draws.diverging.any() or (better := redraw(fit)) is None:
            return fit
        log.info("%s. The units were drawn afresh.", _problems(fit))
        return checked(better)

    hopeless = 0
    for attempt in range(1, asked.retries + 2):
        is_last = attempt > asked.retries
        seed = derive_seed(settings.seed, name, attempt)
        run = replace(run, seed=seed, spare_draws=most - run.draws)
        with start_chains(program, data, run) as chains:
            fit = _draw_until_settled(chains, run, assess, abandon=not is_last)
        found = fit.diagnostics
        hopeless += not found.shortfall * fit.run.draws <= max(most, HOPELESS_DRAWS)
        if found.converged or is_last or hopeless == MOST_HOPELESS:
            break
        run = replace(run, near_normal=False, warmup=max(run.warmup, warmup))
        if found.divergences:
            run = _with_smaller_steps(run)
            log.info("A transition diverged. Restarting at acceptance %.4g.", run.target_accept)
        else:
            run = replace(
                run, warmup=run.warmup * 3 // 2, max_depth=run.max_depth + found.is_cut_short
            )
            run = replace(run, draws=run.draws if hopeless else min(2 * run.draws, most))
            log.info("%s. Restarting with %d draws.", _problems(fit), run.draws)
        if refine is not None:
            data = refine(data, fit.draws)
    if fit.diagnostics.converged:
        log.info("Converged in %.0f s.", fit.diagnostics.seconds)
    else:
        log.warning("NOT CONVERGED: %s.", _problems(fit))
    return fit


def _with_smaller_steps(run: Run) -> Run:
    return replace(run, target_accept=1 - (1 - run.target_accept) / 4)


def _draw_until_settled(
    chains: Chains, run: Run, assess: Callable[[Draws], Fit], abandon: bool
) -> Fit:
    """Lengthens the chains for as long as that could make them pass. With `abandon`, a
    divergence ends them early."""
    most, wanted, length = run.draws + run.spare_draws, run.draws, 0
    fit = None
    while True:
        length = min(max(2 * length, FIRST_LOOK), wanted) if abandon else wanted
        draws = chains(length)
        if length < wanted and not draws.diverging.any():
            continue
        fit = assess(draws.starting_with(fit.draws) if fit else draws)  # keeps what was redrawn
        shortfall = fit.diagnostics.shortfall
        allowed = MOST_SHORTFALL * (2 if length < TELLING_DRAWS else 1)
        if draws.diverging.any() or length == most or not 1 < shortfall <= allowed:
            return fit
        wanted = min(math.ceil(length * min(shortfall * MARGIN, 2)), most)
        log.info("%s. Going on to %d draws.", _problems(fit), wanted)


def _problems(fit: Fit) -> str:
    return "; ".join(fit.diagnostics.problems)


def variables_at(program: Program, data: StanData, draws: Draws) -> dict[str, Array]:
    """Every variable of the program, as chain × draw × its own shape."""
    chains, length, size = draws.points.shape
    found = program.bind(data).evaluate(draws.points.reshape(-1, size))
    return {name: v.reshape(chains, length, *v.shape[1:]) for name, v in found.items()}
