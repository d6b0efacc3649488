"""The responses that predict a choice alone."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from gazefit.model.equations.games import Flags
from gazefit.model.equations.response import Outputs, Response
from gazefit.model.responses.functions import stan_function


@dataclass(frozen=True, kw_only=True)
class Choice(Response):
    noise: Callable[[Outputs, np.random.Generator], Any]
    """What is added to the utilities before the highest is chosen."""
    probabilities: Callable[[Outputs, Flags], Any]
    """Of each option, given which are on offer."""


def _softmax(outputs: Outputs, available: Flags) -> Any:
    from scipy.special import softmax

    return softmax(np.where(available, outputs["utility"], -np.inf), axis=0)


def _thompson(outputs: Outputs, available: Flags) -> Any:
    """Stan's own density, with each option in turn as the chosen one."""
    shape = outputs["utility"].shape
    view = np.arange(1, np.prod(shape) + 1).reshape(len(available), -1)
    on_offer = np.broadcast_to(available, shape).reshape(view.shape)
    flat = {name: np.ravel(outputs[name]) for name in ("utility", "spread")}
    scores = [
        stan_function("thompson", "thompson_scores")(
            **flat, offer=np.roll(view, -k, 0), filled=1.0 * np.roll(on_offer, -k, 0)
        )
        for k in range(len(view))
    ]
    return np.exp(scores).reshape(shape) * available


def _normal_response(description: str, spread: str) -> Choice:
    return Choice(
        files=("thompson",),
        scores="thompson_scores(utility, spread, offer, filled)",
        noise=lambda outputs, rng: outputs["spread"] * rng.standard_normal(outputs["spread"].shape),
        probabilities=_thompson,
        description=description,
        terms={"spread": spread},
        positive=("spread",),
    )


CHOICES = {
    "softmax": Choice(
        files=("softmax",),
        scores="softmax_scores(utility, offer, filled, ragged, careful)",
        noise=lambda outputs, rng: rng.gumbel(size=outputs["utility"].shape[::-1]).T,
        probabilities=_softmax,
        description="An option on offer is chosen with a probability proportional to exp(utility).",
    ),
    "thompson": _normal_response(
        "Each option on offer draws a normal sample with its utility as the mean and its spread "
        "as the standard deviation, and the highest is chosen.",
        "sqrt(variance)",
    ),
    "probit": _normal_response(
        "Each utility gets normal noise, and the highest is chosen. With two options, the "
        "probability is Φ of the difference in utility.",
        "sqrt(0.5)",
    ),
}
