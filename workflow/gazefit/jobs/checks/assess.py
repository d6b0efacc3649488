"""Job: one check's tables."""

from gazefit.checks.assessing import (
    FROM_REFITS,
    every_run,
    joined,
    later_trials,
    prior_width,
)
from gazefit.files import read_pickle, write_pickle
from gazefit.inference.store import open_tree
from gazefit.jobs.checks.paths import (
    check_file,
    later_file,
    model_file,
    refits_file,
    widened_file,
)
from gazefit.layout import Layout
from gazefit.study.check_config import EVERY_RUN, PRIOR_WIDTHS


def assess(layout: Layout, spec: dict, threads: int) -> None:
    check, models = spec["check"], spec["models"]
    if check == EVERY_RUN:
        parts = joined(read_pickle(model_file(layout, name)) for name in models)
        tables = every_run(parts, spec["comparisons"], spec["seed"], spec["own"])
    elif check == "prior_width":
        fits = {1.0: [dict(open_tree(layout.fit(name)).attrs) for name in models]}
        for width, factor in PRIOR_WIDTHS.items():
            fits[factor] = [read_pickle(widened_file(layout, width, name)) for name in models]
        tables = prior_width(spec["comparison"], fits)
    elif check == "later_trials":
        tables = later_trials(
            spec["comparison"], [read_pickle(later_file(layout, m)) for m in models]
        )
    else:
        parts = joined(read_pickle(refits_file(layout, *file)) for file in spec["files"])
        # A batch may hold further simulations, for another check that shares it.
        asked = {name: t[t["simulation"] <= spec["simulations"]] for name, t in parts.items()}
        tables = {n: t.assign(simulated=True) for n, t in FROM_REFITS[check](asked, spec).items()}
    write_pickle(
        {name: t.reset_index(drop=True) for name, t in tables.items()}, check_file(layout, check)
    )
