"""The process that a Snakemake rule starts: one function of the package, with a log.

A job function takes `(layout, spec, threads)`. `spec` is the job's own slice of the config, as
plain values. Whatever it logs goes to the terminal and to the rule's log file.
"""

import importlib
import logging
import sys
from pathlib import Path

from gazefit.errors import GazefitError
from gazefit.files import read_json
from gazefit.layout import Layout


def main(target: str, folder: str, spec_file: str, log: str, threads: str) -> int:
    logger = logging.getLogger("gazefit")
    logger.setLevel(logging.INFO)
    logger.propagate = False
    label = f"{Path(folder).name}/{Path(log).stem}".replace("%", "%%")
    for handler in (logging.StreamHandler(), logging.FileHandler(log, "w", encoding="utf-8")):
        handler.setFormatter(logging.Formatter(f"[{label}] %(message)s"))
        logger.addHandler(handler)
    module, function = target.split(":")
    try:
        job = getattr(importlib.import_module(f"gazefit.{module}"), function)
        job(Layout(Path(folder)), read_json(Path(spec_file)), int(threads))
    except (GazefitError, OSError) as error:
        logger.error("Error: %s", error)
        return 1
    except KeyboardInterrupt:
        return 130
    except Exception:
        logger.exception("This is a fault in gazefit; please report it with this log.")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
