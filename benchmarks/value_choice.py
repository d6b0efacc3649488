"""The value-choice simulator against a direct Numba loop, and the authors' six fits.

Run `python benchmarks/value_choice.py`. It uses the real data if it has been downloaded, and
else the simulated twins.
"""

import math
import time

import numpy as np
from numba import njit

from gazefit.papers.fromer2022.moment_matching import fit, problem_for
from gazefit.papers.fromer2022.simulation_setup import SimulationSetup
from gazefit.papers.fromer2022.study_trials import study_trials
from gazefit.tasks import load_study

THREADS = 2
AUTHORS_FITS = {
    "fromer2022_study1": ["Bayesian", "FlatPrior", "ZeroPrior"],
    "fromer2022_study2": ["Bayesian", "AverageConfidence", "ZeroPrior"],
}
AUTHORS_ESTIMATES = {"confidence_slope": 0.01487, "sample_cost": 0.01743}  # of Study 2


@njit
def keeps_sampling(mean, precision, growth, cost, most):
    """Eq. 14 to 19, trying the longest look-ahead first because it nearly always decides."""
    for samples in range(most, 0, -1):
        variance = 0.0
        for item in range(2):
            variance += 1 / precision[item] - 1 / (precision[item] + samples * growth[item])
        spread = math.sqrt(variance)
        beta = (mean[0] - mean[1]) / spread
        first_wins = math.erfc(-beta / math.sqrt(2)) / 2
        best = mean[0] * first_wins + mean[1] * (1 - first_wins)
        best += spread * math.exp(-beta * beta / 2) / math.sqrt(2 * math.pi)
        if best - max(mean[0], mean[1]) > samples * cost:
            return True
    return False


@njit
def direct_loop(values, rates, long_first, agent, clock, random):
    """The steps that each trial takes, for an agent with no attention to the hidden item."""
    steps = np.zeros(len(values), np.int64)
    mean, precision, growth = np.empty(2), np.empty(2), np.empty(2)
    for trial in range(len(values)):
        mean[:], precision[:] = agent.prior_mean, agent.prior_precision
        long_item = 0 if long_first[trial] else 1
        for item in range(2):
            shown = clock.long_mean if item == long_item else clock.short_mean
            growth[item] = rates[trial, item] * shown / (clock.long_mean + clock.short_mean)
        item, left = 1, 0
        while True:
            if left == 0:
                item = 1 - item
                if item == long_item:
                    left = max(1, round(random.normal(clock.long_mean, clock.long_sd)))
                else:
                    left = max(1, round(random.normal(clock.short_mean, clock.short_sd)))
            rate = rates[trial, item]
            sample = random.normal(values[trial, item], 1 / math.sqrt(rate))
            precision[item] += rate
            mean[item] += rate / precision[item] * (sample - mean[item])
            left -= 1
            steps[trial] += 1
            most = min(clock.look_ahead, clock.limit - steps[trial])
            if not keeps_sampling(mean, precision, growth, agent.cost, most):
                break
    return steps


def load(name, threads):
    study = load_study(name).config
    if not study.data.download.file.exists():
        study = load_study(f"{name}_simulated").config
    return study, SimulationSetup(study_trials(study.trial_settings()), study.setup([]), threads)


def best_rate(run):
    """Trials per second of CPU in the best of five runs, and the last run's result."""
    rates = []
    for _ in range(5):
        started = time.process_time()
        result = run()
        rates.append(result.size / (time.process_time() - started))
    return max(rates), result


def compare_simulators():
    study, setup = load("fromer2022_study2", threads=1)
    problem = problem_for(setup, "Bayesian", study.variants["Bayesian"], {})
    simulator, parameters = problem.simulator, problem.given | AUTHORS_ESTIMATES
    design, random = simulator.design, np.random.default_rng(1)
    rates, _ = simulator.precisions(parameters)
    task = (design.long_first, simulator.agent(parameters), simulator.clock())
    direct, steps = best_rate(lambda: direct_loop(design.value, rates, *task, random))
    ours, seconds = best_rate(lambda: simulator(parameters, 30).response_time)
    print("Simulator on one core       trials/s  mean response time")
    print(f"  direct Numba loop      {direct:11,.0f}  {steps.mean() * study.timing.step:.2f} s")
    print(f"  gazefit                {ours:11,.0f}  {seconds.mean():.2f} s")
    print(f"  ratio                  {ours / direct:11.1f}  (target: at least 10)")


def time_authors_fits():
    print(f"The authors' six fits on {THREADS} threads, intervals included")
    started, started_cpu = time.perf_counter(), time.process_time()
    for name, models in AUTHORS_FITS.items():
        study, setup = load(name, THREADS)
        data = "simulated" if study.data.is_simulated else "real"
        for model in models:
            found = fit(problem_for(setup, model, study.variants[model], {}))
            verdict = "NOT CONVERGED" if found.problems else "converged"
            print(f"  {name} ({data} data)  {model:18} loss {found.loss:.1e}  {verdict}")
    seconds, cpu = time.perf_counter() - started, time.process_time() - started_cpu
    print(f"  {seconds:.0f} s, {cpu:.0f} s of CPU (targets: at most 180 s, each loss below 1e-4)")


if __name__ == "__main__":
    compare_simulators()
    time_authors_fits()
