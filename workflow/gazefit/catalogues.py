"""The catalogues of both tasks as text, for `gazefit models`."""

from gazefit.errors import GazefitError, suggest
from gazefit.model import catalogue as bandit
from gazefit.model.entries import catalogue
from gazefit.papers.fromer2022 import variants


def list_models(names: list[str]) -> str:
    known = dict.fromkeys(catalogue(), _bandit) | dict.fromkeys(variants.catalogue(), _value)
    for name in set(names) - set(known):
        raise GazefitError(f"There is no model '{name}'. {suggest(name, known)}")
    try:
        return "\n\n".join(known[name](name) for name in names or known)
    except ValueError as error:
        raise GazefitError(f"The catalogue has a fault: {error}") from None


def _bandit(name: str) -> str:
    model = bandit.resolve_model(name)
    lines = [f"{name}: {model.description}", f"  {model.citation}"]
    lines += [f"  with the beliefs of {model.beliefs}"] if model.beliefs else []
    return "\n".join(lines + [f"  {p.name:<24}{p.describe()}" for p in model.parameters])


def _value(name: str) -> str:
    variant = variants.resolve(name, {})
    lines = [f"{name}: {variant.description}", "  Frömer et al. (2022); task: value_choice"]
    for parameter, entry in variant.parameters.items():
        if entry.fitted:
            source = "fitted between {:g} and {:g}".format(*entry.fitted)
        else:
            source = f"as in {entry.same_as}" if entry.same_as else f"fixed at {entry.fixed:g}"
        lines.append(f"  {parameter:<24}{source}")
    return "\n".join(lines)
