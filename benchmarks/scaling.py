"""How the time of a gradient, and memory, grow with the data.

Each measurement has a new process. Memory is the growth of its peak resident size from building
the design, binding it and taking gradients, after the same on a tiny design. It needs Linux.
"""

import ctypes
import multiprocessing
import re
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from benchmarks.cases import Shape, simulated_case, true_group
from benchmarks.responses import OF_RATINGS, OPTIONS, response_case
from gazefit.errors import GazefitError
from gazefit.inference.coordinates import plain_points

TINY = Shape(participants=2, trials=5)
TENFOLD = [Shape(), Shape(participants=360), Shape(trials=600)]
FEWER = [Shape(participants=12), Shape(participants=120), Shape(participants=12, trials=600)]
ODD = [Shape(40, 20, 10, 2), Shape(options=30), Shape(trials=1000, options=4)]
SHAPES = {
    "KFL-UCB": TENFOLD + ODD,
    "KF-UCB-drift": TENFOLD + ODD,
    "RF-Val-Unc": TENFOLD,
    "AF-uPE": TENFOLD,
} | {
    name: [shape._replace(options=count) for shape in (FEWER if name in OF_RATINGS else TENFOLD)]
    for name, count in OPTIONS.items()
}
ENGINES = ["compiled", "stanli"]
SECONDS = 0.3
MOST_MEGABYTES = 2000  # no further shape is tried if ten times the first would need more


def gradient_seconds(case, budget):
    """The median, at the true group values."""
    stan = case.bind()
    hierarchy, density = stan.hierarchy, stan.plain_density()
    z = np.random.default_rng(0).normal(size=(1, len(hierarchy.units), len(hierarchy.varying)))
    point = plain_points(true_group(case.model, hierarchy)[None], z)[0]
    times, deadline = [], time.perf_counter() + budget
    while len(times) < 5 or time.perf_counter() < deadline:
        started = time.perf_counter()
        density.gradient(point)
        times.append(time.perf_counter() - started)
    return np.median(times)


def peak_megabytes():
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def measure(case, tiny):
    """Milliseconds and megabytes."""
    gradient_seconds(tiny, 0)
    # Freed pages that the process still held would hide most of a small design's memory.
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # the peak starts again from the present size
    before = peak_megabytes()
    return 1000 * gradient_seconds(case, SECONDS), peak_megabytes() - before


def entry(pool, case, tiny, first):
    """One engine's part of a row. `first` keeps each engine's first measurement."""
    engine = case.settings.engine
    if engine in first and 10 * first[engine][1] > MOST_MEGABYTES:
        return "not run: too much memory"
    try:
        found = np.array(pool.submit(measure, case, tiny.using(engine=engine)).result())
    except GazefitError as error:
        return f"FAILED: {error}"
    ratio = found / first.setdefault(engine, found)
    return f"{found[0]:6.2f} ms {ratio[0]:4.1f} × {found[1]:7.1f} MB {ratio[1]:4.1f} ×"


def show_scaling(models, engines):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__, "stanli"])
    with ProcessPoolExecutor(1, context, max_tasks_per_child=1) as pool:
        for name in filter(SHAPES.__contains__, models):
            print(f"\n{name}: one gradient and memory, with their ratios to the first row")
            simulated = response_case if name in OPTIONS else simulated_case
            tiny, first = simulated(name, TINY._replace(options=SHAPES[name][0].options)), {}
            used = ["stanli"] if tiny.model.is_timed else engines  # as `engine: auto` does
            print_row(Shape._fields, used)
            for shape in SHAPES[name]:
                case = simulated(name, shape)
                print_row(shape, [entry(pool, case.using(engine=e), tiny, first) for e in used])
    print()


def print_row(shape, entries):
    print(" | ".join(f"{text:39}" for text in [" × ".join(map(str, shape)), *entries]).rstrip())
