"""Studies with made-up fits, so that figures and reports can be tested without sampling."""

import json

import numpy as np
import pandas as pd
import xarray as xr
import yaml

from gazefit.files import read_pickle, write_pickle, write_text
from gazefit.inference.store import FORMAT_VERSION, save_tree
from gazefit.jobs import plan
from gazefit.jobs.figures import draw
from gazefit.jobs.paths import tables_file, trials_file
from gazefit.jobs.report import report
from gazefit.jobs.tables import gather
from gazefit.layout import Layout
from gazefit.model.cells import build_hierarchy
from gazefit.report.findings.results import Results
from gazefit.study.check import study_trials
from gazefit.tasks import load_study

COLUMNS = {name: name for name in ("participant", "game", "choice", "reward")}


def lab_table(options=("A", "B"), participants=("p1", "p2", "p3", "p4"), trials=12):
    """Random choices and gaze, in two games of unequal length."""
    rng = np.random.default_rng(1)
    rows = [
        {"participant": name, "game": game, "group": "xyz"[index % 3]}
        for index, name in enumerate(participants)
        for game in (1, 2)
        for _ in range(trials + 3 * game)
    ]
    table = pd.DataFrame(rows).assign(
        choice=rng.choice(options, len(rows)), reward=rng.normal(5, 2, len(rows)).round(2)
    )
    gaze = rng.dirichlet(np.ones(len(options)), len(rows))
    return table.join(pd.DataFrame(gaze).add_prefix("gaze_"))


class MadeUp:
    """A study whose tables job has run on made-up fits.

    `evidence` gives log evidence and error by model; `estimates` gives mean and half the HDI's
    width by parameter or term.
    """

    def __init__(
        self, folder, study, table=None, evidence=None, estimates=None, unconverged=(), doubts=()
    ):
        self.evidence, self.estimates = evidence or {}, estimates or {}
        self.unconverged, self.doubts = unconverged, doubts
        if "data" not in study and "extends" not in study:
            study = {"data": {"path": "trials.csv", "columns": COLUMNS}} | study
            study = {"options": ["A", "B"]} | study
        (lab_table() if table is None else table).to_csv(folder / "trials.csv", index=False)
        (folder / "study.yaml").write_text(
            yaml.safe_dump(json.loads(json.dumps(study)), sort_keys=False)
        )
        self.file, self.layout = load_study(folder / "study.yaml"), Layout(folder / "study")
        self.study = self.file.config
        self.trials = study_trials(self.study)
        write_pickle(self.trials, trials_file(self.layout))
        parts = {name: self._model(name) for name in self.study.fitted}
        parts |= {name: self._regression(name) for name in self.study.formulas}
        for name, tables in parts.items():
            write_pickle(tables, self.layout.work(name))
        gather(self.layout, self._spec(plan.tables) | {"parts": [f"work/{n}" for n in parts]}, 1)
        self.results = Results(self.study, read_pickle(tables_file(self.layout)))

    def publish(self):
        """Run the figures and report jobs, and return the figures' captions by name."""
        draw(self.layout, self._spec(plan.figures), 1)
        report(self.layout, self._spec(plan.report), 1)
        return {path.stem: path.read_text("utf-8") for path in self.layout.figures.glob("*.txt")}

    def _spec(self, job):
        return json.loads(json.dumps(job(self.file, self.layout).spec))

    def _estimate(self, name, shift=0.0):
        mean, half = self.estimates.get(name, (0.5, 0.2))
        mean += shift * half
        return {"mean": mean, "sd": half / 2, "hdi_low": mean - half, "hdi_high": mean + half}

    def _marked(self, name, tables):
        converged = name not in self.unconverged
        figures = {"max_r_hat": 1.0 if converged else 1.2, "min_ess_bulk": 900.0}
        figures |= {"min_ess_tail": 900.0, "divergences": 0, "seconds": 1.0, "attempts": 1}
        figures |= {"min_e_bfmi": 0.9, "at_max_depth": 0.0}
        tables["diagnostics"] = [{"model": name} | figures]
        return {key: pd.DataFrame(rows).assign(converged=converged) for key, rows in tables.items()}

    def _regression(self, name):
        terms = ("intercept", "block", "game_type", "block:game_type")
        rows = [{"regression": name, "term": term} | self._estimate(term) for term in terms]
        return self._marked(name, {"regressions": rows})

    def _quantities(self, model):
        if model.stan:
            yield from [("rate", "stan", ""), *(("z", "stan", str(i + 1)) for i in range(60))]
            return
        hierarchy, _ = build_hierarchy(model, self.trials, self.study.unit)
        derived = ["effective_gaze_weight"] * model.has("gaze_weight")
        for name in [parameter.name for parameter in hierarchy.free] + derived:
            yield from [(name, "group", "")] + [(name, "unit", "")] * len(hierarchy.units)
        yield from ((on, "effect", t) for on, effect in hierarchy.effects for t in effect.terms)

    def _model(self, name):
        model, rng = self.study.fitted[name], np.random.default_rng(1)
        position = list(self.study.fitted).index(name)
        tables = {"parameters": [], "posterior_curves": [], "choice_probability": []}
        for parameter, level, term in self._quantities(model):
            label = {"model": name, "parameter": parameter, "level": level, "term": term}
            shift = rng.normal() if level in ("unit", "stan") else 0
            row = self._estimate(name if name in self.estimates else term or parameter, shift)
            tables["parameters"].append(label | row | {"ess_bulk": 900.0, "r_hat": 1.0})
            if level == "group":
                tables["posterior_curves"] += [
                    label | {"x": row["mean"] + z * row["sd"], "density": np.exp(-(z**2) / 2)}
                    for z in np.linspace(-3, 3, 30)
                ]
        if model.family == "choice" and not model.stan:
            tables["choice_probability"] = [
                {"model": name, "trial": step + 1, "chance": 1 / len(self.trials.options)}
                | {"rolling_mean": 0.9 - 0.02 * position - 0.3 / (step + 1), "window": 2}
                for step in range(self.trials.step.max() + 1)
            ]
        if model.effects:
            effects = build_hierarchy(model, self.trials, "participant")[0].effects
            tables["effect_terms"] = [
                {"model": name, "parameter": on, "term": term, "by": effect.entry}
                for on, effect in effects
                for term in effect.terms
            ]
        if name in self.doubts:
            tables["doubts"] = [
                {"model": name, "parameter": "initial_variance", "doubt": "its variance is absurd"}
            ]
        self._store(name, *self.evidence.get(name, (-1000.0 - 20 * position, 0.05)))
        return self._marked(name, tables)

    def _store(self, name, log_evidence, mcse):
        tree = xr.DataTree()
        tree.attrs = {"format_version": FORMAT_VERSION, "model": name, "engine": "stanli"}
        tree.attrs |= {"log_evidence": log_evidence, "mcse": mcse, "overlap": 0.5}
        tree.attrs |= {"shared_draws": 500.0, "problems": ""}
        if name in self.unconverged:
            tree.attrs["no_evidence"] = "Not converged."
        write_text("", self.layout.program(name))
        save_tree(tree, self.layout.fit(name))
