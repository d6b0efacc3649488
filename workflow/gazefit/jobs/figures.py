"""Job: draw every figure of a study."""

from itertools import chain

from gazefit.files import read_pickle, write_json
from gazefit.jobs.paths import figures_file, tables_file, trials_file
from gazefit.layout import Layout
from gazefit.output.style import save_figures
from gazefit.papers.stojic2020.figures import paper_plates
from gazefit.report.figures.plates import data_plates, plates
from gazefit.report.findings.results import Results
from gazefit.study.bandit import BanditStudy


def draw(layout: Layout, spec: dict, threads: int) -> None:
    results = Results(BanditStudy(**spec["study"]), read_pickle(tables_file(layout)))
    simulated = read_pickle(trials_file(layout)).simulated
    first = paper_plates(results) if results.follows_paper else data_plates(results)
    write_json(
        save_figures(chain(first, plates(results)), layout, simulated=simulated),
        figures_file(layout),
    )
