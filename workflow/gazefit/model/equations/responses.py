"""How utilities become choices. Each response has its density in stan/responses/."""

import atexit
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from gazefit.bundle import STAN
from gazefit.model.equations.games import Flags

Outputs = Mapping[str, Any]
"""`utility` and any `spread`, as option × anything."""


@dataclass(frozen=True)
class Response:
    file: str
    scores: str
    """Stan's call for the log probability of each choice."""
    noise: Callable[[Outputs, np.random.Generator], Any]
    """What is added to the utilities before the highest is chosen."""
    probabilities: Callable[[Outputs, Flags], Any]
    """Of each option, given which are on offer."""
    description: str
    spread: str | None = None
    """The default of `spread`, if the response takes one."""


def _softmax(outputs: Outputs, available: Flags) -> Any:
    from scipy.special import softmax

    return softmax(np.where(available, outputs["utility"], -np.inf), axis=0)


@cache
def _thompson_scores() -> Callable[..., Any]:
    import stanli

    from gazefit.engine.program import stanli_mir

    code = f"functions {{\n{(STAN / 'responses/thompson.stanfunctions').read_text('utf-8')}\n}}"
    return stanli.Function("thompson_scores", mir=stanli_mir(code, "Thompson sampling"))


atexit.register(_thompson_scores.cache_clear)  # stanli cannot free it once it has been unloaded


def _thompson(outputs: Outputs, available: Flags) -> Any:
    """Stan's own density, with each option in turn as the chosen one."""
    shape = outputs["utility"].shape
    view = np.arange(1, np.prod(shape) + 1).reshape(len(available), -1)
    on_offer = np.broadcast_to(available, shape).reshape(view.shape)
    flat = {name: np.ravel(outputs[name]) for name in ("utility", "spread")}
    scores = [
        _thompson_scores()(
            **flat, offer=np.roll(view, -k, 0), filled=1.0 * np.roll(on_offer, -k, 0)
        )
        for k in range(len(view))
    ]
    return np.exp(scores).reshape(shape) * available


def _normal_response(description: str, spread: str) -> Response:
    return Response(
        "thompson",
        "thompson_scores(utility, spread, offer, filled)",
        lambda outputs, rng: outputs["spread"] * rng.standard_normal(outputs["spread"].shape),
        _thompson,
        description,
        spread,
    )


RESPONSES = {
    "softmax": Response(
        "softmax",
        "softmax_scores(utility, offer, filled, ragged, careful)",
        lambda outputs, rng: rng.gumbel(size=outputs["utility"].shape[::-1]).T,
        _softmax,
        "An option on offer is chosen with a probability proportional to exp(utility).",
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
