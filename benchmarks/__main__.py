"""The command line of the benchmarks."""

import argparse
import logging
import sys

import benchmarks
from benchmarks.addm import compare_gradients
from benchmarks.cases import MODELS
from benchmarks.commands import time_commands
from benchmarks.evidence import compare_proposals
from benchmarks.sampling import CONTENDERS, compare_samplers
from benchmarks.scaling import ENGINES, SHAPES, show_scaling

PARTS = {
    "scaling": lambda asked: show_scaling(asked.models, asked.engines),
    "sampling": lambda asked: compare_samplers(asked.models, asked.seeds, asked.contenders),
    "evidence": lambda asked: compare_proposals(asked.runs),
    "addm": lambda _: compare_gradients(),
    "commands": lambda _: time_commands(),
}

parser = argparse.ArgumentParser("python -m benchmarks", description=benchmarks.__doc__)
parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
models = list(dict.fromkeys([*MODELS, *SHAPES]))
parser.add_argument("--models", nargs="+", choices=models, default=models)
parser.add_argument("--engines", nargs="+", choices=ENGINES, default=ENGINES, help="in `scaling`")
parser.add_argument("--contenders", nargs="+", choices=CONTENDERS, default=CONTENDERS)
parser.add_argument("--seeds", type=int, default=3, help="of each contender in `sampling`")
parser.add_argument("--runs", type=int, default=10, help="independent fits in `evidence`")
arguments = parser.parse_args()

sys.stdout.reconfigure(line_buffering=True)
logging.getLogger("cmdstanpy").disabled = True
logging.getLogger("gazefit").setLevel(logging.ERROR)
for part in arguments.only:
    PARTS[part](arguments)
