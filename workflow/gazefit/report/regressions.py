"""The regressions of a bandit study, in sentences."""

from collections.abc import Iterator

from gazefit.regression.config import INTERCEPT, MODEL_PREFIX
from gazefit.report.findings.results import Results
from gazefit.report.phrases import excludes_zero, interval
from gazefit.study.regressions import left_out
from gazefit.wording import counted, listing

SUMMARIES = {
    "prediction_error": "the reward less its value",
    "unsigned_error": "the absolute difference between its reward and its value",
    "value_lead": "its value less that of the best other option on offer",
    "relative_uncertainty": "its uncertainty less the mean of the other options on offer",
    "total_uncertainty": "the root of the summed squared uncertainties of the options on offer",
}


def by_trial_findings(results: Results) -> Iterator[str]:
    for name, regression in results.study.formulas.items():
        if regression.by_trial and len(results.rows("regressions", regression=name)):
            yield _finding(results, name)


def skipped_regressions(results: Results) -> Iterator[str]:
    if len(skipped := results.rows("skipped")):
        reasons = [f"{row.regression} ({row.reason})" for row in skipped.itertuples()]
        subject = "These regressions were" if len(reasons) > 1 else "One regression was"
        yield f"{subject} not fitted: {listing(reasons)}."


def _finding(results: Results, name: str) -> str:
    regression = results.study.formulas[name]
    source = regression.beliefs
    if name in results.unconverged:
        failed = f"{source}, whose beliefs it uses," if source in results.unconverged else "it"
        return f"Nothing follows from the regression {name}, since {failed} has not converged."
    rows = results.rows("regressions", regression=name)
    slopes = rows[rows["term"] != INTERCEPT]
    clear = excludes_zero(slopes)
    found = [
        f"a {'positive' if row['mean'] > 0 else 'negative'} slope on {row['term']}, {interval(row)}"
        for _, row in slopes[clear].iterrows()
    ]
    if not clear.all():
        found.append(f"no clear slope on {listing(slopes['term'][~clear])}")
    found = found or [f"an intercept of {interval(rows.iloc[0])}"]
    setting = f", with the beliefs of {source}" if source else ""
    setting += " (some of whose estimates are not plausible)" * (source in results.doubts)
    setting += ", in log odds" * (regression.family == "bernoulli")
    sentence = f"Trial by trial ({name}){setting}, {regression.outcome} has {'; '.join(found)}"
    for common in results.rows("regression_trials", regression=name).get("common_slopes", []):
        if common:
            sentence += (
                f"; but the formula gives everyone the same slope on {listing(common)}, so the "
                "intervals are too narrow if people differ"
            )
    return f"{sentence}."


def by_trial_methods(results: Results) -> Iterator[str]:
    used = results.rows("regression_trials")
    if used.empty:
        return
    regressions = [results.study.formulas[name] for name in used["regression"]]
    yield "Regressions by trial had one row for each choice. No predictor was centred or scaled."
    for row in used.itertuples():
        yield (
            f"The regression {row.regression} used {counted(row.trials, 'trial')}"
            f"{left_out(row.missed, row.incomplete)}."
        )
    if names := {c.removeprefix(MODEL_PREFIX) for r in regressions if r.beliefs for c in r.columns}:
        yield (
            "Beliefs are posterior means under the named model, treated as known: the intervals "
            "leave out the uncertainty about that model's parameters. They are those of the "
            "chosen option, and its states are those held before the trial's outcome."
        )
        own = {n for r in regressions if r.beliefs for n in _assigned(results, r.beliefs)}
        for name, meaning in SUMMARIES.items():
            if name in names - own:
                yield f"The variable {name} is {meaning}."


def _assigned(results: Results, model: str) -> list[str]:
    equations = results.study.fitted[model].equations
    return [line.name for line in equations.parsed().updates] if equations else []
