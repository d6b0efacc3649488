"""Imports follow the flow of data: see docs/architecture.md."""

import ast

import pytest

from gazefit.bundle import PACKAGE
from gazefit.pipeline.hashes import modules_behind

# A module may import from its own stage and earlier ones. The longest matching name places it.
SHARED = [
    "errors wording seeds bundle files layout",
    "config tasks",
    "engine",
    "inference",
    "reading model",
    "regression",
    "output",
    "pipeline",
    "bandit value_choice",
    "api catalogues cli job schema __init__",
]
BANDIT = [
    "paths checks.paths trials simulated_config checks.config __init__",
    "data",
    "models",
    "study checks.requests scanpaths replica",
    "remedy fitting stored",
    "blocks plausibility summarising checks",
    "findings labels",
    "figures checks.wording checks.figures checks.verdicts checks.presentation",
    "report",
    "check jobs plan checks.jobs checks.plan",
]
VALUE_CHOICE = [
    "paths timing variants data_config config behaviour __init__",
    "kernel simulator",
    "reading replica preparing presentation",
    "predictors intervals statistics setting search emulator fitting estimating regressing",
    "curves comparison claims illustration",
    "figures illustration_figure",
    "conclusions report",
    "check plan results",
]


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{'.' * node.level}{node.module}.{alias.name}" for alias in node.names)


IMPORTS = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): set(imported_by(path))
    for path in PACKAGE.rglob("*.py")
}


def within(module, package):
    return f"{module}.".startswith(f"{package}.")


@pytest.mark.parametrize(
    ("package", "stages"),
    [("gazefit", SHARED), ("gazefit.bandit", BANDIT), ("gazefit.value_choice", VALUE_CHOICE)],
    ids=["shared", "bandit", "value_choice"],
)
def test_no_module_imports_from_a_later_stage(package, stages):
    place = {f"{package}.{name}": i for i, names in enumerate(stages) for name in names.split()}

    def stage(module):
        matches = [name for name in place if within(module, name)]
        assert matches, f"Give {module} a stage in this file."
        return place[max(matches, key=len)]

    assert not [
        f"{module} imports {name}"
        for module, names in IMPORTS.items()
        for name in names
        if within(module, package) and within(name, package) and stage(name) > stage(module)
    ]


@pytest.mark.parametrize(
    ("package", "banned"),
    [
        ("bandit", "gazefit.value_choice"),
        ("value_choice", "gazefit.bandit"),
        ("bandit.figures", "scipy arviz_stats xarray"),
        ("bandit.checks.figures", "scipy arviz_stats xarray"),
        ("value_choice.figures", "scipy arviz_stats xarray"),
    ],
)
def test_tasks_stay_apart_and_figures_compute_no_statistics(package, banned):
    names = {n for m, found in IMPORTS.items() if within(m, f"gazefit.{package}") for n in found}
    assert names and not [n for n in names for other in banned.split() if within(n, other)]


def test_drawing_figures_does_not_load_the_sampler():
    assert "nuts.py" not in {path.name for path in modules_behind("bandit.jobs.figures")}
