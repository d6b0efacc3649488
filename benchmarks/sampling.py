"""Effective samples per second on the reference case, and how gradients scale.

Every contender gets the same data, priors, cores and 4 chains of 1,000 draws. Time runs from the
call to the draws, with warm-up and without C++ compiling. ESS is the smallest bulk ESS over the
group and unit parameters. Run it on an idle machine.
"""

import argparse
import logging
import time
from dataclasses import replace
from pathlib import Path

import cmdstanpy
import numpy as np
import pandas as pd
from arviz_stats.base import array_stats

import gazefit
from gazefit.bandit.models.bound import bind
from gazefit.bandit.replica import blank_trials
from gazefit.bandit.simulated_config import Design
from gazefit.config.base import Sampling
from gazefit.engine.cmdstan import compile_executable
from gazefit.inference.evidence import flat_evidence

REFERENCE = Path(__file__).parents[1] / "tests/reference"
CORES = 2
STUDY = gazefit.load(REFERENCE / "kfl_ucb.yaml")
TRIALS = STUDY._trials
MODEL, SETTINGS = STUDY._model("Reference")
TEXTBOOK_DATA = {
    **{"G": 36, "T": 60, "K": 6},
    "choice": TRIALS.choice.reshape(36, 60) + 1,
    "reward": TRIALS.rewards[TRIALS.chosen].reshape(36, 60),
    "noise": TRIALS.reward_variance[::60],
}


def smallest_ess(*arrays):
    """Of arrays that are chain × draw × quantity."""
    return float(array_stats.ess(np.moveaxis(np.concatenate(arrays, -1), -1, 0)).min())


def textbook(seed):
    code = (REFERENCE / "textbook_kfl_ucb.stan").read_text()
    model = cmdstanpy.CmdStanModel(exe_file=compile_executable(code, optimise=False))
    started = time.perf_counter()
    fit = model.sample(
        TEXTBOOK_DATA, chains=4, parallel_chains=CORES, seed=seed, show_progress=False
    )
    seconds = time.perf_counter() - started
    names = ["mu", "sigma", "eta", "s0", "theta", "beta"]
    return seconds, smallest_ess(*(fit.stan_variable(name).reshape(4, 1000, -1) for name in names))


def with_numpyro(seed):
    from numpyro_kfl_ucb import sampler

    run = sampler(TEXTBOOK_DATA)
    started = time.perf_counter()
    draws = run(seed)
    return time.perf_counter() - started, smallest_ess(*draws)


def ours(seed, engine="compiled", reruns=False, evidences=None):
    """Without reruns it is one run of the same length as the others', none of which is gated."""
    sampling = Sampling() if reruns else Sampling(retries=0)
    settings = SETTINGS.model_copy(update={"seed": seed, "engine": engine, "sampling": sampling})
    stan = bind(MODEL, TRIALS, settings).stan
    stan.program.prepare()
    started = time.perf_counter()
    fit = stan.fit(settings, MODEL.name, CORES)
    seconds = time.perf_counter() - started
    assert fit.diagnostics.converged or not reruns
    if evidences is not None:
        dense = flat_evidence(stan.program.bind(fit.data), fit.draws.points, seed)
        evidences.append((stan.evidence(fit, seed).log_evidence, dense.log_evidence))
    return seconds, fit.diagnostics.min_ess_bulk


def compare_samplers(seeds):
    import nutpie  # noqa: F401  Importing is no part of any contender's time.

    logging.getLogger("gazefit").setLevel(logging.ERROR)

    contenders = {
        "textbook, CmdStan": textbook,
        "NumPyro": with_numpyro,
        "gazefit, compiled": ours,
        "gazefit, stanli": lambda seed: ours(seed, "stanli"),
        "gazefit, rerun until converged": lambda seed: ours(seed, reruns=True),
    }
    rows = []
    for seed in range(1, seeds + 1):
        for name, contender in contenders.items():
            seconds, ess = contender(seed)
            print(f"seed {seed}, {name}: {seconds:.1f} s, ESS {ess:.0f}", flush=True)
            rows.append((name, seconds, ess, ess / seconds))
    table = pd.DataFrame(rows, columns=["contender", "seconds", "ESS", "ESS/s"])
    table = table.groupby("contender", sort=False).median()
    table["× textbook"] = table["ESS/s"] / table.loc["textbook, CmdStan", "ESS/s"]
    table["× NumPyro"] = table["ESS/s"] / table.loc["NumPyro", "ESS/s"]
    print(f"\nKFL-UCB, medians over {seeds} seeds\n{table.round(2)}\n")


def compare_proposals(seeds):
    evidences = []
    for seed in range(1, max(seeds, 6) + 1):
        ours(seed, reruns=True, evidences=evidences)
    hierarchical, dense = np.std(evidences, axis=0, ddof=1)
    print(
        f"SD of the log evidence over {len(evidences)} runs: {hierarchical:.3f}, against "
        f"{dense:.3f} with a dense normal proposal (ratio {hierarchical / dense:.2f})\n"
    )


def gradient_microseconds(model, participants, games, trials, options):
    rng = np.random.default_rng(0)
    means = np.linspace(6, 2.5, options)
    design = Design(
        participants=participants, games=games, trials=trials, option_means=means, truth={"": {}}
    )
    labels = {"options": list(map(str, range(options))), "reward_variance": 2}
    blank = blank_trials(design, labels | {"initial_value": 0, "reward_scale": 1}, rng)
    chance = np.exp(means) / np.exp(means).sum()
    played = replace(blank, choice=rng.choice(options, len(blank), p=chance))
    density = bind(STUDY._model(model)[0], played, SETTINGS).stan.plain_density()
    point, times = rng.uniform(0, 0.5, density.size), []
    while sum(times) < 0.5:
        started = time.perf_counter()
        density.gradient(point)
        times.append(time.perf_counter() - started)
    return 1e6 * np.median(times)


def show_scaling(_):
    shapes = [
        (36, 1, 60, 6),
        (360, 1, 60, 6),
        (36, 1, 600, 6),
        (40, 20, 10, 2),
        (36, 1, 60, 30),
        (36, 1, 1000, 4),
    ]
    table = pd.DataFrame(shapes, columns=["participants", "games", "trials", "options"])
    for model in ("KFL-UCB", "KF-UCB-drift"):
        table[f"{model} µs"] = [round(gradient_microseconds(model, *shape)) for shape in shapes]
        table[f"{model} ratio"] = (table[f"{model} µs"] / table[f"{model} µs"][0]).round(1)
    print(f"One gradient, and its ratio to the first row\n{table.to_string(index=False)}\n")


if __name__ == "__main__":
    parts = {"samplers": compare_samplers, "proposals": compare_proposals, "scaling": show_scaling}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    arguments = parser.parse_args()
    logging.getLogger("cmdstanpy").disabled = True
    for part in arguments.only:
        parts[part](arguments.seeds)
