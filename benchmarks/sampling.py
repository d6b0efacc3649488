"""Effective samples per second, against textbook programs under CmdStan and against NumPyro.

Every contender gets the same data, priors and cores, and keeps 1,000 draws of each chain unless it
runs until converged. Time runs from the call to the draws, with warm-up and without C++ compiling.
ESS is the smallest bulk ESS over the locations, the scales and every unit's parameters.
"""

import time
from functools import partial
from typing import NamedTuple

import cmdstanpy
import numpy as np
import nutpie  # noqa: F401  Importing is no part of any contender's time.
import pandas as pd
from arviz_stats.base import array_stats

from benchmarks.baselines import PROGRAMS, textbook_data
from benchmarks.cases import CORES, standard_case
from gazefit.config.base import Sampling
from gazefit.engine.cmdstan import compile_executable

DRAWS = 1000


class Result(NamedTuple):
    seconds: float
    ess: float
    r_hat: float
    divergences: int
    note: str = ""


def judge(seconds, arrays, divergences, note=""):
    """From arrays that are chain × draw × quantity."""
    draws = np.moveaxis(np.concatenate(arrays, -1), -1, 0)
    ess, r_hat = array_stats.ess(draws, method="bulk").min(), array_stats.rhat(draws).max()
    return Result(seconds, ess, r_hat, int(divergences), note)


def with_cmdstan(name, case, seed):
    # One round of chains on the cores gives the ESS per second of two rounds, in half the time.
    chains = CORES
    executable = compile_executable(PROGRAMS[name].read_text(), optimise=False)
    model, data = cmdstanpy.CmdStanModel(exe_file=executable), textbook_data(case)
    started = time.perf_counter()
    fit = model.sample(
        data,
        chains=chains,
        parallel_chains=CORES,
        iter_warmup=DRAWS,
        iter_sampling=DRAWS,
        seed=seed,
        show_progress=False,
    )
    seconds = time.perf_counter() - started
    arrays = [v.reshape(chains, DRAWS, -1) for n, v in fit.stan_variables().items() if n != "z"]
    return judge(seconds, arrays, fit.divergences.sum(), f"{chains} chains")


def with_numpyro(_, case, seed):
    from benchmarks.numpyro_kfl_ucb import sampler

    run = sampler(textbook_data(case), DRAWS)
    started = time.perf_counter()
    arrays, divergences = run(seed)
    return judge(time.perf_counter() - started, arrays, divergences)


def with_gazefit(_, case, seed, engine="compiled", until_converged=False):
    """Unless `until_converged`, it is one run like the others', none of which is gated."""
    sampling = Sampling() if until_converged else Sampling(chains=4, draws=DRAWS, retries=0)
    case = case.using(seed=seed, engine=engine, sampling=sampling)
    stan = case.bind()
    stan.program.prepare()
    started = time.perf_counter()
    fit = stan.fit(case.settings, case.model.name, CORES)
    seconds = time.perf_counter() - started
    names = ["location", "scale", *(parameter.name for parameter in stan.hierarchy.varying)]
    note = f"{fit.posterior.sizes['draw']} draws, attempt {fit.diagnostics.attempts}"
    if until_converged and not fit.diagnostics.converged:
        note += f", NOT CONVERGED: {'; '.join(fit.diagnostics.problems)}"
    arrays = [fit.posterior[name].to_numpy() for name in names]
    return judge(seconds, arrays, fit.diagnostics.divergences, note)


CONTENDERS = {
    "textbook": with_cmdstan,
    "numpyro": with_numpyro,
    "compiled": with_gazefit,
    "stanli": partial(with_gazefit, engine="stanli"),
    "converged": partial(with_gazefit, until_converged=True),
}


def compare_samplers(models, seeds, contenders):
    for name in filter(PROGRAMS.__contains__, models):
        case, rows = standard_case(name), []
        entered = [c for c in contenders if c != "numpyro" or name == "KFL-UCB"]
        for seed in range(1, seeds + 1):
            for contender in entered:
                result = CONTENDERS[contender](name, case, seed)
                print(
                    f"{name}, seed {seed}, {contender}: {result.seconds:.1f} s, "
                    f"ESS {result.ess:.0f}, {result.ess / result.seconds:.2f} a second, "
                    f"R-hat {result.r_hat:.3f}, {result.divergences} divergences"
                    + (f" ({result.note})" if result.note else "")
                )
                rows.append({"contender": contender, **result._asdict()})
        if rows:
            print(f"\n{name}: medians over {seeds} seeds, and totals of the last two columns")
            print(summary(pd.DataFrame(rows)).round(2).to_string(), end="\n\n")


def summary(runs):
    runs = runs.assign(rate=runs["ess"] / runs["seconds"])
    runs["failed"] = runs["note"].str.contains("NOT CONVERGED")
    by_contender = runs.groupby("contender", sort=False)
    table = by_contender[["seconds", "ess", "rate"]].median()
    for baseline in table.index.intersection(["textbook", "numpyro"]):
        table[f"× {baseline}"] = table["rate"] / table["rate"][baseline]
    table = table.join(by_contender[["divergences", "failed"]].sum())
    return table.rename(columns={"ess": "ESS", "rate": "ESS/s", "failed": "gave up"})
