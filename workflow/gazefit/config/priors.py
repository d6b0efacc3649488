"""Priors as users write them, such as "normal(0, 1)"."""

import math
import re
from dataclasses import dataclass

REAL_LINE = {
    "normal": ("mean", "sd"),
    "student_t": ("df", "centre", "scale"),
    "cauchy": ("centre", "scale"),
}
POSITIVE = {
    "half_normal": ("sd",),
    "half_student_t": ("df", "scale"),
    "half_cauchy": ("scale",),
    "exponential": ("rate",),
    "gamma": ("shape", "rate"),
    "lognormal": ("mean", "sd"),
}


@dataclass(frozen=True)
class Prior:
    family: str
    arguments: tuple[float, ...]

    def __str__(self) -> str:
        return f"{self.family}({', '.join(f'{value:.12g}' for value in self.arguments)})"

    @property
    def is_half(self) -> bool:
        return self.family.startswith("half_")

    def general_form(self) -> tuple[str, tuple[float, ...]]:
        """As a normal, student_t, gamma or lognormal, leaving aside any folding at zero."""
        arguments = self.arguments
        if self.is_half:
            arguments = (*arguments[:-1], 0.0, arguments[-1])
        match self.family.removeprefix("half_"):
            case "cauchy":
                return "student_t", (1.0, *arguments)
            case "exponential":
                return "gamma", (1.0, *arguments)
            case family:
                return family, arguments

    def widened(self, factor: float) -> Prior:
        """With its spread multiplied by `factor`: about the centre, or from zero for a scale."""
        *others, last = self.arguments
        if self.family == "lognormal":
            return Prior(self.family, (others[0] + math.log(factor), last))
        is_rate = self.family in ("exponential", "gamma")
        return Prior(self.family, (*others, last / factor if is_rate else last * factor))


def parse_prior(text: str, families: dict[str, tuple[str, ...]] = REAL_LINE | POSITIVE) -> Prior:
    written = re.fullmatch(r"\s*([\w-]+)\s*\((.*)\)\s*", text)
    if not written:
        raise ValueError(
            f"'{text}' is not a prior. Write it in quotes, such as \"{next(iter(families))}(...)\""
        )
    family = written[1].lower().replace("-", "_")
    if family not in families:
        raise ValueError(f"'{family}' is not a prior for this key. Use {', '.join(families)}")
    names = families[family]
    try:
        arguments = tuple(float(part) for part in written[2].split(","))
    except ValueError:
        arguments = ()
    if len(arguments) != len(names) or not all(map(math.isfinite, arguments)):
        raise ValueError(f"'{text}' needs numbers for {family}({', '.join(names)})")
    for name, value in zip(names, arguments, strict=True):
        if name not in ("mean", "centre") and value <= 0:
            raise ValueError(f"the {name} in '{text}' must be above 0")
    return Prior(family, arguments)
