"""Job: draw every figure of a study."""

from gazefit.bandit.figures.plates import plates
from gazefit.bandit.findings.results import Results
from gazefit.bandit.paths import figures_file, tables_file, trials_file
from gazefit.bandit.study import BanditStudy
from gazefit.files import read_pickle, write_json
from gazefit.layout import Layout
from gazefit.output.style import save_figures


def draw(layout: Layout, spec: dict, threads: int) -> None:
    results = Results(BanditStudy(**spec["study"]), read_pickle(tables_file(layout)))
    simulated = read_pickle(trials_file(layout)).simulated
    write_json(save_figures(plates(results), layout, simulated=simulated), figures_file(layout))
