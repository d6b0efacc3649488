"""Where the Snakefile, Stan programs and bundled config live, in a wheel or a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
ROOT = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]
STAN = ROOT / "stan"
CONFIG = ROOT / "config"
STUDIES = CONFIG / "studies"
STAN_TEMPLATE = STAN / "equations.stan.jinja"
