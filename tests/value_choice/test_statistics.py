"""Pooled statistics and their resampled values, against plain computations."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import log_expit

from gazefit.papers.fromer2022.behaviour import Behaviour, Design
from gazefit.regression.config import Regression
from gazefit.regression.design import build_design


def plain_statistics(twin, weights):
    """With each participant's trials repeated `weights` times, and predictors as they were."""
    design, behaviour = twin.design, twin.behaviour
    by_label = dict(zip(design.participant[design.starts], weights, strict=True))
    rows = np.repeat(np.arange(len(design)), [by_label[label] for label in design.participant])
    first, second = design.value[rows].T
    values = [np.mean((behaviour.chose_first[rows, 0] == (first > second))[first != second])]
    values += list(np.quantile(behaviour.response_time[rows], [0.25, 0.5, 0.75]))
    frame = twin.frame.loc[twin.frame.index.repeat(twin.frame["participant"].map(by_label))]
    for entry in twin.spec["regressions"].values():
        built = build_design(Regression(**entry), frame)
        x, y = built.fixed.to_numpy(), built.outcome
        estimate = np.linalg.lstsq(x, y)[0]
        if not built.gaussian:
            signed = x * (2 * y - 1)[:, None]
            estimate = minimize(lambda b, x=signed: -log_expit(x @ b).sum(), estimate).x
        values += list(estimate)
    return np.array(values)


def test_statistics_are_the_plain_ones(twin):
    ours = twin.statistics.measure(twin.behaviour)
    plain = plain_statistics(twin, np.ones(31, int))
    assert ours[1:4] == pytest.approx(plain[1:4], abs=0.005)
    assert np.delete(ours, [1, 2, 3]) == pytest.approx(np.delete(plain, [1, 2, 3]), abs=2e-4)


def test_resampled_statistics_are_close_to_refitted_ones(twin):
    resampled = twin.statistics.resample(twin.behaviour, twin.counts)
    for row in range(3):
        errors = np.abs(resampled[row] - plain_statistics(twin, twin.counts[row]))
        assert errors[1:4].max() <= 0.005  # half a step, over which our quartiles interpolate
        assert np.delete(errors / resampled.std(axis=0), [1, 2, 3]).max() < 0.25


def test_repeats_count_like_further_trials(twin, authors, study_of):
    behaviour = twin.simulator("Bayesian", study_of().variants["Bayesian"])(authors, 3)
    longer = Design(*(np.repeat(array, 3, axis=0) for array in vars(twin.design).values()))
    flat = Behaviour(*(array.reshape(-1, 1) for array in vars(behaviour).values()))
    expected = replace(twin.statistics, design=longer).resample(flat, twin.counts[:5])
    assert twin.statistics.resample(behaviour, twin.counts[:5]) == pytest.approx(expected)


def test_predictors_follow_their_definitions(study_of, setup_of):
    setup = setup_of(study_of(exclude={"second_item_unseen": False}))
    design, frame = setup.design, setup.frame
    pair = pd.Series(design.confidence.mean(axis=1))
    own = pair.groupby(design.participant).transform("mean")
    overall = design.value.sum(axis=1) / 20
    np.testing.assert_allclose(frame["set_confidence"], pair - own, atol=1e-12)
    np.testing.assert_allclose(frame["confidence_bias"], own - pair.mean(), atol=1e-12)
    np.testing.assert_allclose(frame["overall_value"], overall - overall.mean(), atol=1e-12)
    kept = setup_of(study_of()).frame
    assert len(kept) < len(frame)
    pd.testing.assert_frame_equal(kept, frame[frame.relative_duration < 0.5].reset_index(drop=True))
