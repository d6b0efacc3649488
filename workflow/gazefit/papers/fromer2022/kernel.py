"""One trial of the sequential sampling model of Frömer et al. (2022), compiled by Numba.

Time is counted in steps, so precisions and costs here are per step. All compiled functions share
this file because Numba's cache notices a change only in the file of the function that it stores.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit
from scipy.special import ndtr, ndtri

compiled = njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract"})
inlined = njit(inline="always", error_model="numpy")


class Agent(NamedTuple):
    prior_mean: float
    prior_precision: float
    attention: float
    cost: float


class Clock(NamedTuple):
    """The timing of the task, in steps."""

    limit: int
    look_ahead: int
    long_mean: float
    long_sd: float
    short_mean: float
    short_sd: float


# Random numbers are a function of (stream, counter), so a trial's noise depends neither on the
# parameters nor on which thread runs it. Normal draws are looked up among equally likely
# quantiles, rescaled to a variance of exactly 1.
_QUANTILES = ndtri((np.arange(4096) + 0.5) / 4096)
_QUANTILES /= _QUANTILES.std()


@inlined
def random_bits(stream: int | np.uint64, counter: int) -> np.uint64:
    """Output number `counter` of the SplitMix64 generator (Steele, Lea and Flood, 2014)."""
    bits = np.uint64(stream) + np.uint64(counter) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def normal_pair(stream: int | np.uint64, counter: int) -> tuple[float, float]:
    bits = random_bits(stream, counter)
    first, second = bits >> np.uint64(52), (bits >> np.uint64(40)) & np.uint64(4095)
    return _QUANTILES[first], _QUANTILES[second]


# Eq. 16 and 18 give VOI = spread * gain(gap / spread), with gain(z) = φ(z) - z Φ(-z).
_GAIN_STEPS = 512  # table entries per unit of z
_Z = np.arange(8 * _GAIN_STEPS + 1) / _GAIN_STEPS
_GAIN = np.exp(-(_Z**2) / 2) / math.sqrt(2 * math.pi) - _Z * ndtr(-_Z)
_INVERSE_STEPS = 8192  # table entries per unit of gain
_INVERSE_GAIN = _Z[  # rounded down
    np.maximum(np.searchsorted(-_GAIN, -np.arange(1, _INVERSE_STEPS // 2) / _INVERSE_STEPS) - 1, 0)
]


@inlined
def spread(precision: tuple[float, float], growth: tuple[float, float], samples: float) -> float:
    """Standard deviation of the change in μ₁ - μ₂ over some more samples (Eq. 17)."""
    first, second = samples * growth[0], samples * growth[1]
    return math.sqrt(
        first / (precision[0] * (precision[0] + first))
        + second / (precision[1] * (precision[1] + second))
    )


@inlined
def value_of_information(gap: float, change: float) -> float:
    """Eq. 16 and 18, for means that are `gap` apart and change with that standard deviation."""
    position = gap / change * _GAIN_STEPS
    if not position < len(_GAIN) - 1:
        return 0.0
    below = int(position)
    return change * (_GAIN[below] + (position - below) * (_GAIN[below + 1] - _GAIN[below]))


@inlined
def worthwhile_samples(
    gap: float, precision: tuple[float, float], growth: tuple[float, float], cost: float, most: int
) -> int:
    """The largest number of samples up to `most` whose value exceeds their cost, or 0 (Eq. 14).

    Fewer samples are never worth more, so one that fails rules out all that cost over its value.
    It rules out all the rest if value per sample rises up to it. That is so if the elasticity of
    value in spread, φ(z) / gain(z), times that of spread in samples is at least 1. The lower
    bounds used for these two only grow as samples get fewer.
    """
    fastest = max(growth[0] / precision[0], growth[1] / precision[1])
    samples = most
    while samples > 0:
        change = spread(precision, growth, samples)
        value = value_of_information(gap, change)
        if value > samples * cost:
            break
        z = gap / change
        if 1 + 1.25 * z + z * z / 2 >= 2 * (1 + samples * fastest):
            return 0
        samples = min(samples - 1, int(value / cost))
    return samples


@inlined
def safe_gap(
    precision: tuple[float, float], growth: tuple[float, float], cost: float, samples: int
) -> float:
    """A gap below which that many more samples are certainly worth their cost."""
    change = spread(precision, growth, samples)
    position = samples * cost / change * _INVERSE_STEPS
    return change * _INVERSE_GAIN[int(position)] if position < len(_INVERSE_GAIN) else 0.0


@inlined
def run_trial(
    value: tuple[float, float],
    true: tuple[float, float],
    believed: tuple[float, float],
    long_first: bool,
    agent: Agent,
    clock: Clock,
    stream: int | np.uint64,
) -> tuple[bool, int, int]:
    """Whether the first item is chosen, the steps taken, and those spent on the first item.

    The gap at which sampling stops only shrinks as a trial goes on. So a gap that is safe at the
    end of a presentation is safe throughout it, and few steps need the stopping rule itself.
    """
    share = (clock.long_mean if long_first else clock.short_mean) / (
        clock.long_mean + clock.short_mean
    )
    growth = (  # Eq. 11
        believed[0] * (share + agent.attention * (1 - share)),
        believed[1] * (1 - share + agent.attention * share),
    )
    noise = (believed[0] / math.sqrt(true[0]), believed[1] / math.sqrt(true[1]))
    root_attention = math.sqrt(agent.attention)
    # Eq. 2, as μ = prior mean + evidence / precision.
    evidence1 = evidence2 = 0.0
    precision1 = precision2 = agent.prior_precision
    step = on_first = presentation = 0
    plan = clock.look_ahead  # the number of samples last found worthwhile
    while True:
        showing_first = presentation % 2 == 0
        draw = normal_pair(stream, -1 - presentation)[0]
        if showing_first == long_first:
            duration = clock.long_mean + clock.long_sd * draw
        else:
            duration = clock.short_mean + clock.short_sd * draw
        start, end = step, min(step + max(1, int(duration + 0.5)), clock.limit)

        hidden = root_attention if presentation else 0.0  # Eq. 4
        root1, root2 = (1.0, hidden) if showing_first else (hidden, 1.0)
        gain1, gain2 = root1 * root1 * believed[0], root2 * root2 * believed[1]
        drift1, drift2 = (
            gain1 * (value[0] - agent.prior_mean),
            gain2 * (value[1] - agent.prior_mean),
        )
        noise1, noise2 = root1 * noise[0], root2 * noise[1]
        final = (precision1 + (end - start) * gain1, precision2 + (end - start) * gain2)
        safe = safe_gap(final, growth, agent.cost, min(plan, clock.limit - end))

        while step < end:
            draw1, draw2 = normal_pair(stream, step)  # Eq. 3
            evidence1 += drift1 + noise1 * draw1
            evidence2 += drift2 + noise2 * draw2
            precision1 += gain1
            precision2 += gain2
            step += 1
            lead = evidence1 * precision2 - evidence2 * precision1
            if abs(lead) < safe * precision1 * precision2:
                continue
            gap, precision = abs(lead) / (precision1 * precision2), (precision1, precision2)
            most = min(clock.look_ahead, clock.limit - step)
            plan = min(plan, most)
            if value_of_information(gap, spread(precision, growth, plan)) > plan * agent.cost:
                continue
            plan = worthwhile_samples(gap, precision, growth, agent.cost, most)
            if plan == 0:
                return lead > 0, step, on_first + (step - start if showing_first else 0)
        on_first += end - start if showing_first else 0
        presentation += 1


@compiled
def run_trials(
    value: np.ndarray,
    true: np.ndarray,
    believed: np.ndarray,
    chance_long_first: np.ndarray,
    agent: Agent,
    clock: Clock,
    seed: int,
    rows: np.ndarray,
    outcome: np.ndarray,
) -> None:
    """Fill `outcome[:, row, repeat]` with `run_trial`'s three results, for each of `rows`."""
    for row in rows:
        for repeat in range(outcome.shape[2]):
            stream = random_bits(random_bits(seed, row), repeat)
            coin = (stream >> np.uint64(11)) / 2.0**53
            outcome[0, row, repeat], outcome[1, row, repeat], outcome[2, row, repeat] = run_trial(
                (value[row, 0], value[row, 1]),
                (true[row, 0], true[row, 1]),
                (believed[row, 0], believed[row, 1]),
                coin < chance_long_first[row],
                agent,
                clock,
                stream,
            )
