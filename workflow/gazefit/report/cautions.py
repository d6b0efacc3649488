"""What a reader must be told: fits that failed their checks, and parts that were not run."""

from collections.abc import Iterator
from dataclasses import fields

from gazefit.data.trials import Trials
from gazefit.inference.diagnostics import Diagnostics
from gazefit.model.cells import usable_controls
from gazefit.report.findings.results import Results
from gazefit.wording import listing


def warnings(results: Results) -> Iterator[str]:
    fits = results.tables["fits"]
    stored = dict(zip(fits["model"], fits["problems"], strict=True))
    remedies = fits.set_index("model")["remedy"].dropna() if "remedy" in fits else {}
    for _, row in results.rows("diagnostics", converged=False).iterrows():
        figures = Diagnostics(*(row[field.name] for field in fields(Diagnostics)))
        problems = stored.get(row["model"]) or "; ".join(figures.problems)
        warning = f"{row['model']} has not converged: {problems}. Do not use its estimates."
        yield f"{warning} {remedies.get(row['model'], '')}".strip()
    for model, note in results.without_evidence.items():
        yield f"{model} is not ranked. {note}"
    if results.doubts:
        named = ". ".join(f"In {model}, {doubt}" for model, doubt in results.doubts.items())
        yield (
            f"Some estimates are not plausible. {named}. Such a parameter often stands in for "
            "something that the model lacks, so do not read it at face value."
        )


def skipped(results: Results, trials: Trials) -> Iterator[str]:
    study = results.study
    for need in dict.fromkeys(study.skipped.values()):
        models = [name for name, lacking in study.skipped.items() if lacking == need]
        yield f"{listing(models, len(models))}: not fitted without {need}, which the data lack."
    few = [
        name for name, listed in study.comparisons.items() if listed and name not in study.ranked
    ]
    if few:
        yield f"Comparisons with fewer than two fitted models: {listing(few, len(few))}."
    for _, row in results.rows("skipped").iterrows():
        yield f"The regression {row['regression']}: {row['reason']}."
    for name, model in study.fitted.items():
        if absent := [c for c in model.controls if c not in usable_controls(model, trials)]:
            yield f"{name} does not control for {listing(absent)}: absent, or never varying."
