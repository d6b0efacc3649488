"""Fitting by simulation: recovery, the emulator against full refits, and the checks."""

from dataclasses import replace

import numpy as np
import pytest

from gazefit.papers.fromer2022.emulator import emulate
from gazefit.papers.fromer2022.moment_matching import best_point, fit, problem_for
from gazefit.papers.fromer2022.search import refine


@pytest.fixture(scope="module")
def problem_of(study_of, setup_of):
    def problem(model, study="fromer2022_study2_simulated", **changes):
        study = study_of(study, **changes)
        return problem_for(setup_of(study), model, study.variants[model], {})

    return problem


def covered(found, truth):
    return {name: low <= truth[name] <= high for name, (low, high) in found.intervals.items()}


def test_authors_target_recovers_the_generating_parameters(problem_of, authors):
    data = {"simulate": {"parameters": authors}}
    found = fit(problem_of("Bayesian", data=data, repeats=5, resamples=200))
    assert not found.problems
    assert found.loss < 1e-4
    assert covered(found, authors) == {"confidence_slope": True, "sample_cost": True}
    for name in found.resampled:
        assert found.parameters[name] == pytest.approx(authors[name], rel=0.25)


def test_coefficients_recover_attention_and_prior_bias(problem_of, study_of):
    truth = study_of().data.simulate.parameters
    found = fit(problem_of("Extended", repeats=5, resamples=200))
    assert not found.problems
    assert len(found.resampled) == 4
    for name, draws in found.resampled.items():
        assert np.std(draws) < 0.25 * truth[name]
        assert found.parameters[name] == pytest.approx(truth[name], abs=2.5 * np.std(draws))


def test_a_parameter_without_effect_is_not_passed_as_fitted(problem_of):
    # With next to no slope, overconfidence multiplies nothing.
    parameters = {
        "base_precision": {"fixed": 0.05},
        "confidence_slope": {"fixed": 1e-9},
        "overconfidence": {"fitted": [0.2, 5]},
    }
    changes = {"models": ["Idle"], "define": {"Idle": {"parameters": parameters}}}
    found = fit(problem_of("Idle", **changes, repeats=1, resamples=100))
    assert "the targets do not determine all of its free parameters" in found.problems


def test_emulator_is_exact_for_a_quadratic_and_respects_bounds():
    def residuals(point):
        x, y = point
        return np.array([x + 0.3 * x * y, y - 0.2 * x * x, x - y + 0.1 * y * y])

    bounds, random = np.array([[-1, -0.2], [1, 1]]), np.random.default_rng(1)
    shifts, scales = random.normal(0, 0.2, (20, 3)), random.uniform(0.8, 1.2, (20, 3))
    emulator = emulate(lambda point: scales * residuals(point) + shifts, np.zeros(2), bounds)
    assert emulator.error == pytest.approx(0, abs=1e-9)
    grid = np.stack(np.meshgrid(*np.linspace(*bounds, 501).T)).reshape(2, -1)
    for row, (shift, scale) in enumerate(zip(shifts, scales, strict=True)):
        best = grid[:, ((scale * residuals(grid).T + shift) ** 2).sum(axis=1).argmin()]
        assert emulator.minimum(row) == pytest.approx(best, abs=0.004)


@pytest.mark.slow
@pytest.mark.parametrize("study", ["fromer2022_study1", "fromer2022_study2"])
def test_emulated_resamples_agree_with_full_refits(study, public_data, problem_of):
    """In their estimates, and in their loss on a larger simulation with other random numbers."""
    problem = problem_of("Extended", study)
    found, (start, _) = fit(problem), best_point(problem)
    fresh = replace(problem.simulator, seed=1)
    errors, excess = [], []
    for row in range(100, 108):  # not among those that placed the emulator's points
        counts = problem.counts[[row]]
        residuals = problem.residuals(problem.repeats, counts)
        point, _ = refine(lambda x, f=residuals: f(x)[0], start, problem.space.bounds)
        refitted = problem.space.values(point)
        emulated = {name: draws[row] for name, draws in found.resampled.items()}
        errors.append([(refitted[k] - emulated[k]) / np.std(v) for k, v in found.resampled.items()])
        people = problem.measure(problem.people, counts)
        models = [
            problem.measure(fresh(problem.given | x, 90), counts) for x in (emulated, refitted)
        ]
        losses = [np.sum(((model - people) / problem.units) ** 2) for model in models]
        excess.append(losses[0] - losses[1])
    typical = np.sqrt(np.mean(np.square(errors), axis=0))
    print(f"{study}: {list(emulated)} differ by {typical.round(2)} SDs")
    print(f"The emulator's loss is higher by {np.mean(excess):.2f} on average")
    assert np.mean(excess) < 0.5
    assert typical.max() < 0.5


@pytest.mark.slow
@pytest.mark.parametrize("study", ["fromer2022_study1_simulated", "fromer2022_study2_simulated"])
def test_intervals_cover_the_generating_parameters(study, problem_of, study_of):
    truth, hits, estimates = study_of(study).data.simulate.parameters, [], []
    for seed in range(100, 125):
        found = fit(problem_of("Extended", study, seed=seed, repeats=5, resamples=400))
        if not found.problems:
            hits.append(list(covered(found, truth).values()))
            estimates.append([found.parameters[name] / truth[name] for name in found.resampled])
    print(f"{len(hits)} converged; {list(found.resampled)} covered in {np.sum(hits, axis=0)}")
    print("estimate / truth: mean", np.mean(estimates, axis=0), "SD", np.std(estimates, axis=0))
    assert len(hits) >= 23
    assert np.mean(hits) > 0.87
    assert np.mean(estimates, axis=0) == pytest.approx(1, abs=0.1)
