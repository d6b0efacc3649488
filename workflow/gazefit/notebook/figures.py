"""The report's figures, drawn again from a results folder."""

from collections.abc import Iterable, Mapping
from itertools import chain

import matplotlib as mpl
import pandas as pd
from matplotlib.figure import Figure

from gazefit.errors import GazefitError
from gazefit.files import read_json, read_pickle
from gazefit.jobs import plan
from gazefit.jobs.fromer2022 import plan as value_plan
from gazefit.jobs.paths import figures_file, tables_file
from gazefit.layout import Layout
from gazefit.output.style import Plate, finish
from gazefit.papers.fromer2022.figures import Figures
from gazefit.papers.stojic2020.figures import paper_plates
from gazefit.pipeline.owner import owner_file
from gazefit.pipeline.plan import Plan
from gazefit.pipeline.receipts import read_receipts
from gazefit.report.figures.plates import data_plates, plates
from gazefit.report.findings.results import Results
from gazefit.tasks import StudyFile, load_study


def draw_figures(layout: Layout, tables: Mapping[str, pd.DataFrame]) -> dict[str, Figure]:
    """By name. The caller's Matplotlib settings stay as they were."""
    follows_fromer = "illustration" in tables
    simulated = bool(tables["statistics" if follows_fromer else "parameters"]["simulated"].any())
    figures = {}
    with mpl.rc_context():
        paper = Figures(tables).plates() if follows_fromer else []
        for plate in chain(_model_plates(layout) if "evidence" in tables else [], paper):
            finish(plate.figure, plate.simulated or simulated)
            plate.figure.draw_without_rendering()  # ticks take their style when first drawn
            figures[plate.name] = plate.figure
    return figures


def _model_plates(layout: Layout) -> Iterable[Plate]:
    layout = Layout(layout.folder.resolve())
    study = _study_of(layout) if tables_file(layout).is_file() else None
    if study is None or not _drew_the_figures(study, layout):
        raise GazefitError(
            f"To draw the figures of {layout.folder} again, gazefit needs its `work` folder, and "
            "the study file and version of gazefit that made it. Run the study again, or use the "
            f"files in {layout.figures}."
        )
    results = Results(study.config.modelled, read_pickle(tables_file(layout)))
    first = paper_plates(results) if results.follows_paper else data_plates(results)
    return chain(first, plates(results))


def _study_of(layout: Layout) -> StudyFile | None:
    if not owner_file(layout).is_file():
        return None
    owner = read_json(owner_file(layout))
    places = [(layout.folder / owner[key]).resolve() for key in ("from_folder", "study")]
    return next((load_study(path) for path in places if path.is_file()), None)


def _drew_the_figures(study: StudyFile, layout: Layout) -> bool:
    planner = Plan({"results": layout.folder.parent}, None)
    if study.task == "bandit":
        job, output = plan.figures(study, layout), figures_file(layout)
    else:
        job, output = value_plan.report(study, layout), layout.report
    order = planner.order(job, layout.folder.name, str(output))
    receipt = read_receipts(layout).get(order["name"])
    return receipt is not None and receipt.fingerprint == order["fingerprint"]
