"""The sections of a report, in order."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import pandas as pd

from gazefit.data.describe import summarise
from gazefit.data.trials import Trials
from gazefit.output.claims import AGREES_MEANS
from gazefit.output.content import Picture, Report, Section, Table
from gazefit.report import cautions, statements
from gazefit.report.checks import presentation as checks
from gazefit.report.conclusions import conclusions
from gazefit.report.findings.questions import QUESTIONS, pairs
from gazefit.report.findings.results import Results
from gazefit.report.methods import methods, provenance
from gazefit.report.regressions import by_trial_findings
from gazefit.report.timed_questions import timed_answers
from gazefit.wording import listing

PAPER_FIGURES = ("figure-1C", "figure-2", "figure-3", "figure-4")
ESTIMATE = ["mean", "sd", "hdi_low", "hdi_high", "generating"]
REPLICA = (
    "These data are simulated, so they cannot reproduce the paper, whose numbers describe real "
    "people: agreement shows only that the analysis finds what the simulation put in. "
    "A generating value is given "
    "only for models with the equations that generated the data, since a parameter means "
    "something else in any other."
)
OTHER_DATA = (
    "Published numbers belong to the paper's own data, design and units of reward. Other data need "
    "not agree with them."
)

Block = str | Picture | Table


@dataclass(frozen=True)
class Contents:
    results: Results
    trials: Trials
    figures: Collection[str]
    """The names of those that were drawn."""

    def report(self, name: str) -> Report:
        results, trials = self.results, self.trials
        paper = self._pictures(*PAPER_FIGURES)
        skipped = list(cautions.skipped(results, trials))
        absent = [n.removeprefix("figure-") for n in PAPER_FIGURES if n not in self.figures]
        if results.follows_paper and absent:
            skipped.append(f"The paper's figures without data or models here: {listing(absent)}.")
        return Report(
            title=results.study.title or name,
            simulated=trials.simulated,
            conclusions=conclusions(results),
            warnings=list(cautions.warnings(results)),
            skipped=skipped,
            sections=[
                Section("The figures of Stojić et al. (2020), from these data", paper),
                Section("Published results", list(self._claims())),
                Section("Questions", list(self._questions())),
                Section("Model comparison", list(self._comparisons())),
                Section("Effects", list(self._effects())),
                Section("Parameters", list(self._parameters())),
                Section("Behaviour", self._pictures("rewards", "behaviour", "blocks")),
                Section("Regressions", list(self._regressions())),
                *checks.sections(results.tables),
                Section("Diagnostics", list(self._diagnostics())),
                Section("Data", list(self._data())),
            ],
            methods=list(methods(results, trials)),
            provenance=provenance(name, results, trials),
        )

    def _pictures(self, *names: str) -> list[Picture]:
        return [Picture(name) for name in names if name in self.figures]

    def _estimates(self, caption: str, level: str, *labels: str) -> Iterator[Table]:
        rows = self.results.rows("parameters", level=level)
        if len(rows := rows[rows["model"].isin(self.results.listed)]):
            shown = rows.filter(["model", "converged", "parameter", *labels, *ESTIMATE])
            yield Table(caption, shown.dropna(axis=1, how="all"), "parameters")

    def _claims(self) -> Iterator[Block]:
        if (claims := self.results.rows("claims")).empty:
            return
        yield from statements.claims(self.results)
        yield REPLICA if self.trials.simulated else OTHER_DATA
        yield AGREES_MEANS
        names_model = claims["published"].map(lambda value: isinstance(value, str))
        best = claims[names_model].drop(columns=["hdi_low", "hdi_high"])
        for what, rows in {"rankings": best, "estimates": claims[~names_model]}.items():
            if len(rows):
                yield Table(f"Published {what} beside ours.", rows, "claims", folded=False)

    def _comparisons(self) -> Iterator[Block]:
        results = self.results
        for name in results.rankings:
            yield statements.comparison(results, name)
            yield from self._pictures(f"evidence-{name}")
        evidence = results.tables["evidence"]
        contested = evidence["comparison"].map(lambda name: results.rankings[name].has_rivals)
        shown = evidence.assign(probability=evidence["probability"].where(contested))
        shown = shown.drop(columns="note")  # the warnings give these
        caption = (
            "Log evidence, its Monte Carlo standard error (MCSE), and posterior probability. The "
            "estimate needs overlap between the posterior and its approximation; 1 is perfect."
        )
        yield Table(caption, shown, "evidence")
        yield from self._pictures("choice-probability")

    def _questions(self) -> Iterator[Block]:
        results = self.results
        yield from statements.answers(results)
        yield from timed_answers(results)
        nested = [
            {"question": question.text, "with": pair.full, "without": pair.reduced}
            | {"log_Bayes_factor": pair.margin and pair.margin.log_factor}
            | {"mcse": pair.margin and pair.margin.error, "reliable": bool(pair.margin)}
            for question in QUESTIONS
            for pair in pairs(results, question)
        ]
        if nested:
            caption = "Models that differ in one term. A positive log Bayes factor favours it."
            yield Table(caption, pd.DataFrame(nested))

    def _effects(self) -> Iterator[Block]:
        yield from statements.effects(self.results)
        yield from self._pictures(*(f"effects-{name}" for name in self.results.study.fitted))
        if len(rows := self.results.rows("effects")):
            caption = (
                "Effects on parameters, on the link scale, with the probability that each is "
                "positive. A positive log Bayes factor favours the column as a whole."
            )
            yield Table(caption, rows, "effects")
        yield from self._pictures(*(f"groups-{name}" for name in self.results.study.fitted))
        yield from self._estimates("Each group's own value.", "group mean", "term")
        yield from statements.correlations(self.results)
        yield from self._estimates("Correlations between participants.", "correlation", "term")

    def _parameters(self) -> Iterator[Block]:
        study = self.results.study
        yield from statements.recovery(self.results)
        caption = (
            f"Group-level values, in the figures' units. The CSV also has each {study.unit}'s."
        )
        yield from self._estimates(caption, "group")
        yield from self._estimates("Parameters of your own Stan programs.", "stan", "term")
        yield from self._pictures(*(f"posterior-{name}" for name in study.fitted))

    def _regressions(self) -> Iterator[Block]:
        yield from by_trial_findings(self.results)
        yield from self._pictures("regressions")
        if len(rows := self.results.rows("regressions")):
            caption = "Posterior means and 95% HDIs, in the outcome's units or log odds."
            yield Table(caption, rows, "regressions")

    def _diagnostics(self) -> Iterator[Block]:
        yield statements.convergence(self.results)
        if not (self.results.unconverged or self.results.without_evidence):
            yield "Every estimate of evidence is reliable."
        caption = "Each fit's worst value over its parameters. ESS is the effective sample size."
        rows = self.results.tables["diagnostics"].set_index(["model", "converged"]).reset_index()
        yield Table(caption, rows, "diagnostics")

    def _data(self) -> Iterator[Block]:
        facts = pd.DataFrame(summarise(self.trials).items(), columns=["quantity", "value"])
        yield Table("The trials that were analysed.", facts)
        yield from self.trials.notes
