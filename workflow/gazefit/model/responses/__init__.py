"""The responses, by the name that a model gives under `response`."""

from gazefit.model.responses.choices import CHOICES, Choice
from gazefit.model.responses.timed import TIMED, Timed

RESPONSES: dict[str, Choice | Timed] = {**CHOICES, **TIMED}
