"""Job: fit one model and estimate its evidence."""

from gazefit.files import write_text
from gazefit.inference.store import save_tree
from gazefit.jobs.stored import fit_stored
from gazefit.layout import Layout


def fit(layout: Layout, spec: dict, threads: int) -> None:
    name, tree = spec["model"]["name"], fit_stored(layout, spec, threads)
    write_text(tree.attrs["program"], layout.program(name))
    save_tree(tree, layout.fit(name))
