"""The spread of the reference case's log evidence between runs, against dense normal proposals.

Every estimate of a run uses the same posterior draws. One dense proposal has the coordinates that
the sampler was tuned to. The other has the textbook program's (locations, log scales and z), as a
general tool such as R's bridgesampling would.
"""

import pandas as pd

from benchmarks.baselines import PROGRAMS, textbook_data, textbook_points
from benchmarks.cases import CORES, standard_case
from gazefit.engine.program import Program
from gazefit.inference.evidence import flat_evidence


def estimates(stan, fit, textbook, seed):
    plain = textbook_points(*(fit.posterior[n].to_numpy() for n in ("location", "scale", "z")))
    return {
        "gazefit": stan.evidence(fit, seed),
        "dense, tuned": flat_evidence(stan.program.bind(fit.data), fit.draws.points, seed),
        "dense, textbook": flat_evidence(textbook, plain, seed),
    }


def compare_proposals(runs):
    case, rows = standard_case("KFL-UCB"), []
    stan = case.bind()
    textbook = Program(PROGRAMS["KFL-UCB"], "stanli").bind(textbook_data(case))
    for seed in range(1, runs + 1):
        fit = stan.fit(case.using(seed=seed).settings, case.model.name, CORES)
        if not fit.diagnostics.converged:
            print(f"seed {seed}: left out, NOT CONVERGED: {'; '.join(fit.diagnostics.problems)}")
            continue
        found = estimates(stan, fit, textbook, seed)
        parts = [f"{name} {e.log_evidence:.2f} ± {e.mcse:.2f}" for name, e in found.items()]
        took = fit.diagnostics
        print(
            f"seed {seed}, {fit.run.draws} draws at attempt {took.attempts}, {took.seconds:.1f} s, "
            f"ESS {took.min_ess_bulk:.0f}: {'; '.join(parts)}"
        )
        rows += [(name, e.log_evidence, e.mcse) for name, e in found.items()]

    by_proposal = pd.DataFrame(rows, columns=["proposal", "value", "mcse"]).groupby(
        "proposal", sort=False
    )
    table = by_proposal["value"].agg(runs="count", mean="mean", SD="std")
    table["reported error"] = by_proposal["mcse"].mean()
    table["gazefit's SD / this"] = table["SD"].get("gazefit", float("nan")) / table["SD"]
    print(f"\nLog evidence of KFL-UCB\n{table.round(3).to_string()}\n")
