"""Sampling with CmdStan through cmdstanpy: the reference sampler."""

import logging
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from gazefit.engine.cache import cached
from gazefit.engine.draws import Chains, Draws, Run
from gazefit.engine.program import Program, StanData
from gazefit.engine.toolchain import Toolchain, require_toolchain
from gazefit.errors import GazefitError

log = logging.getLogger(__name__)


def compile_executable(code: str, optimise: bool = True) -> Path:
    """The cached CmdStan executable of a program."""
    import cmdstanpy

    toolchain = require_toolchain("sampler: cmdstan")
    cmdstanpy.set_cmdstan_path(str(toolchain.cmdstan))

    def build(folder: Path) -> Path:
        log.info("Compiling for CmdStan. This takes a minute or two, once.")
        (folder / "program.stan").write_text(code, encoding="utf-8")
        options = {"O1": True} if optimise else {}
        with _tools_on_path(toolchain):
            try:
                return Path(
                    cmdstanpy.compile_stan_file(folder / "program.stan", stanc_options=options)
                )
            except ValueError as error:
                raise GazefitError(f"CmdStan could not compile the program: {error}") from None

    return cached(
        [code, str(toolchain), str(cmdstanpy.cmdstan_version()), str(optimise)], ".exe", build
    )


@contextmanager
def _tools_on_path(toolchain: Toolchain) -> Iterator[None]:
    """Let CmdStan's makefile find its own environment's compiler without activation."""
    before = os.environ.get("PATH", "")
    os.environ["PATH"] = f"{toolchain.compiler.parent}{os.pathsep}{before}"
    try:
        yield
    finally:
        os.environ["PATH"] = before


@contextmanager
def cmdstan_chains(program: Program, data: StanData, run: Run) -> Iterator[Chains]:
    """CmdStan cannot resume, so longer chains are the same ones run again."""
    sample = cache(lambda length: _sample(program, data, replace(run, draws=length)))

    def first(length: int) -> Draws:
        draws = vars(sample(max(length, run.draws)))
        return Draws(**{name: values[:, :length] for name, values in draws.items()})

    yield first


def _sample(program: Program, data: StanData, run: Run) -> Draws:
    import cmdstanpy

    logging.getLogger("cmdstanpy").disabled = True  # the fit's own checks report any trouble
    model = cmdstanpy.CmdStanModel(exe_file=compile_executable(program.code))
    with tempfile.TemporaryDirectory() as folder:
        try:
            fit = model.sample(
                data=dict(data),
                chains=run.chains,
                parallel_chains=run.threads,
                iter_warmup=run.warmup,
                iter_sampling=run.draws,
                adapt_delta=run.target_accept,
                max_treedepth=run.max_depth,
                seed=run.seed,
                sig_figs=17,
                output_dir=folder,
                show_progress=log.isEnabledFor(logging.INFO),
            )
        except RuntimeError as error:
            raise GazefitError(f"Sampling {program.path.name} failed: {error}") from None
        table = fit.draws().transpose(1, 0, 2)
        column = dict(zip(fit.column_names, np.moveaxis(table, -1, 0), strict=True))

    density = program.bind(data).model
    first = sum(name.endswith("__") for name in column)
    values = np.ascontiguousarray(table[..., first : first + density.param_num()])
    return Draws(
        points=np.apply_along_axis(density.param_unconstrain, -1, values),
        log_density=column["lp__"],
        diverging=column["divergent__"] > 0,
        steps=column["n_leapfrog__"].astype(int),
        energy=column["energy__"],
    )
