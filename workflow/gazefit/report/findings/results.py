"""Looking things up in a study's tables."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from gazefit.model.catalogue import Model
from gazefit.report.findings.ranking import Ranking
from gazefit.study.modelled import ModelledStudy


@dataclass(frozen=True)
class Results:
    study: ModelledStudy
    tables: Mapping[str, pd.DataFrame]

    def rows(self, table: str, **wanted: object) -> pd.DataFrame:
        """The rows with these values; none if the study has no such table."""
        rows = self.tables.get(table, pd.DataFrame(columns=list(wanted)))
        for column, value in wanted.items():
            rows = rows[rows[column] == value]
        return rows

    @cached_property
    def rankings(self) -> dict[str, Ranking]:
        by_comparison = self.tables["evidence"].groupby("comparison", sort=False)
        return {str(name): Ranking(rows) for name, rows in by_comparison}

    @cached_property
    def unconverged(self) -> list[str]:
        """Models and regressions."""
        return self.rows("diagnostics", converged=False)["model"].tolist()

    @cached_property
    def without_evidence(self) -> dict[str, str]:
        """Models that converged and still cannot be ranked, with the reason."""
        rows = self.rows("evidence", reliable=False)
        notes = dict(zip(rows["model"], rows["note"], strict=True))
        return {model: note for model, note in notes.items() if model not in self.unconverged}

    @cached_property
    def doubts(self) -> dict[str, str]:
        """By converged model, what is not plausible in its estimates."""
        rows = self.rows("doubts", converged=True)
        return (
            {str(model): "; ".join(own["doubt"]) for model, own in rows.groupby("model")}
            if len(rows)
            else {}
        )

    @property
    def with_effects(self) -> dict[str, Model]:
        """The models with `by`, each of which has a twin without it."""
        return {name: model for name, model in self.listed.items() if model.effects}

    @cached_property
    def listed(self) -> dict[str, Model]:
        """The fitted models, but for the twins that their effects are weighed against."""
        models = self.study.fitted.items()
        return {name: m for name, m in models if not any(p.no_mean for p in m.parameters)}

    def estimate(self, fit: str, name: str) -> pd.Series | None:
        """A model's group-level value, a scalar of a user's program, or a regression's term."""
        if fit in self.study.formulas:
            rows = self.rows("regressions", regression=fit, term=name)
        else:
            rows = self.rows("parameters", model=fit, parameter=name, term="")
            rows = rows[rows["level"].isin(["group", "stan"])]
        return rows.iloc[0] if len(rows) else None

    @property
    def follows_paper(self) -> bool:
        """Whether the study has inherited the comparisons of Stojić et al. (2020)."""
        return bool({"learning_and_choice", "gaze_in_choice"} & self.study.comparisons.keys())
