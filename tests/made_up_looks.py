"""Rated trials on fixed looks, and timed models at given values."""

import numpy as np
import pandas as pd

from gazefit.data.looks import Looks
from gazefit.data.order import single_games
from gazefit.data.timing import Timing
from gazefit.data.value_choices import rated_trials
from gazefit.model.bound import bind
from gazefit.model.catalogue import resolve_model
from gazefit.model.entries import ModelEntry
from gazefit.model.settings import ModelSettings
from gazefit.papers.fromer2022.kernel import Agent, Clock, run_trials
from gazefit.study.true_values import LINK

LONG, SHORT, LIMIT = 0.5, 0.2, 5.0


def on_schedule(ratings, choice, seconds, schedule, who=None, **fields):
    """`schedule` holds the durations of looks at the two items in turn, by trial or for all."""
    count = len(seconds)
    schedule = np.broadcast_to(schedule, (count, np.shape(schedule)[-1]))
    trial, position = np.indices(schedule.shape).reshape(2, -1)
    share = schedule[:, 0] / schedule[:, :2].sum(1)
    looks = Looks(trial, position % 2, schedule.ravel(), share, imposed=True).until(seconds)
    ratings = np.broadcast_to(np.array(ratings, float), (count, np.shape(ratings)[-1]))
    fields.setdefault("gaze", looks.shares(ratings.shape[1]))
    return rated_trials(
        single_games(pd.Series(np.zeros(count, int) if who is None else who).astype(str)),
        pd.DataFrame(index=range(count)),
        np.asarray(choice),
        tuple("abcdef"[: ratings.shape[1]]),
        ratings=ratings,
        response_time=seconds,
        looks=looks,
        timing=Timing(),
        **fields,
    )


def every_outcome(ratings, schedule, until, step=0.01, **fields):
    """Each item chosen at each time of a grid."""
    times, items = np.arange(step / 2, until, step), len(ratings)
    choice = np.arange(items).repeat(len(times))
    return on_schedule(ratings, choice, np.tile(times, items), schedule, **fields)


def at_values(name, trials, values, watching="presentations", **entry):
    """The model with just these parameters free, and no lapses unless they are among them."""
    changes = {"lapse": {"fixed": 0}} | {key: {"fixed": None} for key in values}
    entry = ModelEntry(extends=name, parameters=changes, **entry)
    model = resolve_model("Tried", {"Tried": entry}, watching=watching)
    bound = bind(model, trials, ModelSettings(engine="stanli"))
    hierarchy = bound.stan.hierarchy
    group = np.full((1, len(hierarchy.priors)), 0.3)
    group[0, hierarchy.locations] = [LINK[p.link](values[p.name]) for p in hierarchy.free]
    return bound, group, np.zeros((1, *hierarchy.z_shape))


def log_likelihood(*arguments, **keywords):
    bound, group, z = at_values(*arguments, **keywords)
    return next(bound.stan.generate("log_lik", 2, group, z))[0]


def shares_by_bin(choice, seconds, until, weights=None, width=0.1):
    """Item × bin of time. The last bin holds all that comes later."""
    edges = np.append(np.arange(0, until + 1e-9, width) + 1e-9, np.inf)
    items = np.arange(choice.max() + 2) - 0.5
    found = np.histogram2d(choice, seconds, [items, edges], weights=weights)[0]
    return found if weights is not None else found / len(choice)


def authors_process(ratings, confidence, long_first, values, prior, seed, repeats=1):
    """Trial × repeat, from the step-by-step simulator: who won, and the seconds of sampling.
    `prior` holds the mean rating and the prior's precision."""
    true = values["confidence_slope"] * np.array(confidence, float) * 0.01
    limit = round((LIMIT - values.get("non_decision_time", 0)) / 0.01)
    outcome = np.empty((3, len(ratings), repeats), np.int32)
    run_trials(
        np.array(ratings, float),
        true,
        true * values.get("overconfidence", 1),
        np.array(long_first, float),
        Agent(
            values.get("prior_bias", 0) * prior[0],
            prior[1],
            float(values["attention"]),
            values["sample_cost"] * 0.01,
        ),
        Clock(limit, 100, LONG / 0.01, 0.0, SHORT / 0.01, 0.0),
        seed,
        np.arange(len(ratings)),
        outcome,
    )
    return 1 - outcome[0], outcome[1] * 0.01
