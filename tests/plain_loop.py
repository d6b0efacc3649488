"""The choice models as the papers state them: one trial at a time, in reward units.

Shares no code with the product. It takes complex numbers, so that the complex-step method gives
its derivatives to machine precision.
"""

import numpy as np
from scipy.special import erfc

INVERSE_LINK = {
    "identity": lambda x: x,
    "log": np.exp,
    "probit": lambda x: erfc(-x / np.sqrt(2)) / 2,
    "tanh": np.tanh,
    "logit": lambda x: 1 / (1 + np.exp(-x)),
}


def normal(x, mean, sd):
    return -(((x - mean) / sd) ** 2) / 2 - np.log(sd * np.sqrt(2 * np.pi))


def numbers_in(prior):
    return [float(part) for part in prior[prior.index("(") + 1 : -1].split(",")]


def play_game(model, trials, rows, p, laziness):
    """Yields, before each trial, the log choice probabilities, the values and the variances."""
    count, scale, start = len(trials.options), trials.reward_scale, trials.initial_value
    value = np.full(count, start + p.get("optimism", 0), complex)
    variance = np.full(count, p.get("initial_variance", 0), complex)
    surprise, times_seen = np.sqrt(variance), np.zeros(count)
    previous, won, earlier = None, None, []
    for row in rows:
        uncertainty = {"kalman_surprise": surprise, "delta": 1 / np.sqrt(1 + times_seen)}.get(
            model.learning, np.sqrt(variance)
        )
        logit = p.get("inverse_temperature", 0) * (
            value + p.get("uncertainty_bonus", 0) * uncertainty
        )
        if "gaze" in model.choice:
            share = trials.gaze[row] if trials.gaze[row].any() else np.full(count, 1 / count)
            logit += p["gaze_weight"] * (p["gaze_floor"] / count + (1 - p["gaze_floor"]) * share)
        if "option_bias" in model.choice:
            logit += [p[f"option_bias[{option}]"] for option in trials.options]
        if previous is not None:
            logit[previous] += p.get("perseveration", 0)
            logit[previous] += p.get("win_stay", 0) if won else -p.get("lose_shift", 0)
        offered = logit[trials.available[row]]
        top = offered.real.max()
        yield logit - top - np.log(np.exp(offered - top).sum()), value.copy(), variance.copy()

        choice = trials.choice[row]
        if choice >= 0:
            previous, reward = choice, trials.rewards[row, choice]
            won = reward >= (np.mean(earlier) if earlier else start)
            earlier.append(reward)
        variance = variance + p.get("innovation_variance", 0)
        for k in range(count):
            if not (trials.complete_feedback or k == choice):
                continue
            reward, noise = trials.rewards[row, k], trials.reward_variance[row, k]
            error = reward - value[k]
            if model.learning in ("kalman", "kalman_surprise"):
                gain = laziness(row) * variance[k] / (variance[k] + noise)
                variance[k] *= 1 - gain
                surprise[k] += p.get("surprise_rate", 0) * (
                    error * np.sign(error.real) - surprise[k]
                )
            elif model.learning == "k2":
                step = p["meta_rate"] / 2 * (error**2 - noise - variance[k])
                step /= 1 + p["meta_rate"] / 2 * (error**2 + noise + variance[k])
                variance[k] = np.exp(np.log(variance[k]) + step) + 1e-10 * scale**2
                gain = variance[k] / (variance[k] + noise)
            else:
                gain = p.get("learning_rate", 0)
            value[k] += reward - start if model.learning == "decay" else gain * error
            times_seen[k] += 1
        centre, kept = p.get("decay_centre", start), 1 - p.get("decay", 0)
        value, variance = centre + kept * (value - centre), kept**2 * variance


def replay(model, trials, group, z, unit="participant"):
    """Yields each row with what `play_game` says of it. Parameters are ordered as documented."""
    parameters = [
        parameter.model_copy(update={"name": name})
        for parameter in model.parameters
        for name in (
            [f"option_bias[{o}]" for o in trials.options]
            if parameter.name == "option_bias"
            else [parameter.name]
        )
    ]
    varying = [q for q in parameters if q.fixed is None and q.scale != "none"]
    free = varying + [q for q in parameters if q.fixed is None and q.scale == "none"]
    scale = trials.reward_scale
    factor = {
        "variance": scale**2,
        "per reward": 1 / scale,
        "per variance": scale**-2,
        "value": scale,
        "reward": scale,
    }
    keys = ["participant"] if unit == "participant" else ["participant", "game"]
    for u, (_, own) in enumerate(trials.ids.groupby(keys, sort=False)):
        linked = {q.name: group[i] for i, q in enumerate(free)}
        for i, q in enumerate(varying):
            linked[q.name] += group[len(free) + i] * z[u, i]
        p = {q.name: trials.ideal[q.name] if q.fixed == "ideal" else q.fixed for q in parameters}
        for q in free:
            p[q.name] = INVERSE_LINK[q.link](linked[q.name]) * factor.get(q.units, 1)
            p[q.name] += trials.initial_value * (q.units == "value")
        gaze = trials.feedback_gaze.copy()
        known = gaze[own.index][~np.isnan(gaze[own.index])]
        gaze[np.isnan(gaze)] = known.mean() if len(known) else np.nanmean(gaze)

        def laziness(row, p=p, linked=linked, gaze=gaze):
            if "laziness_slope" not in p:
                return p["laziness"]
            return INVERSE_LINK["probit"](linked["laziness"] + p["laziness_slope"] * gaze[row])

        for _, game in own.groupby("game", sort=False):
            yield from zip(
                game.index, play_game(model, trials, game.index, p, laziness), strict=True
            )


def log_likelihood(model, trials, group, z, unit="participant"):
    played = replay(model, trials, group, z, unit)
    return sum(state[0][trials.choice[row]] for row, state in played if trials.choice[row] >= 0)


def log_density(model, hierarchy, trials, group, z, unit="participant"):
    return log_likelihood(model, trials, group, z, unit) + log_prior(hierarchy, group, z)


def log_prior(hierarchy, group, z):
    """With normal and half-normal priors."""
    total = normal(z, 0, 1).sum()
    for x, parameter in zip(group, hierarchy.free, strict=False):
        total += normal(x, *numbers_in(parameter.location))
    for x, parameter in zip(group[len(hierarchy.free) :], hierarchy.varying, strict=True):
        total += np.log(2) + normal(x, 0, *numbers_in(parameter.scale))
    return total


def with_gradient(function, point):
    steps = point + 1e-40j * np.eye(len(point))
    return function(point.astype(complex)).real, np.array([function(s).imag for s in steps]) * 1e40
