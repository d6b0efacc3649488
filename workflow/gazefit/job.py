"""The process that a Snakemake rule starts: one function of the package, with a log.

A job function takes `(layout, spec, threads)`. `spec` is the job's own slice of the config, as
plain values. Whatever it logs goes to the terminal and to the rule's log file. Whatever it
writes through `gazefit.files` goes on its receipt.
"""

import importlib
import logging
import os
import sys
from pathlib import Path

from gazefit.errors import GazefitError
from gazefit.files import read_json, watch_publishing
from gazefit.layout import Layout
from gazefit.pipeline.events import send_events
from gazefit.pipeline.lifeline import stop_job_when
from gazefit.pipeline.receipts import Recorder

logger = logging.getLogger("gazefit")


def main(target: str, folder: str, order_file: str, log: str, threads: str) -> int:
    # Chains and rules are the parallelism. One thread of BLAS also keeps results identical.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    logger.setLevel(logging.INFO)
    logger.propagate = False
    label = f"{Path(folder).name}/{Path(log).stem}".replace("%", "%%")
    for handler in (logging.StreamHandler(), logging.FileHandler(log, "w", encoding="utf-8")):
        handler.setFormatter(logging.Formatter(f"[{label}] %(message)s"))
        handler.setLevel(logging.INFO)
        logger.addHandler(handler)
    order = read_json(Path(order_file))
    send_events(f"{Path(folder).name}-{order['name']}")
    logger.debug("", extra={"progress": {"state": "running"}})
    status = _run(target, Layout(Path(folder)), order, int(threads))
    logger.debug("", extra={"progress": {"state": "failed" if status else "done"}})
    return status


def _run(target: str, layout: Layout, order: dict, threads: int) -> int:
    module, function = target.split(":")
    try:
        recorder = Recorder(layout, order["name"], order["fingerprint"], order["inputs"])
        watch_publishing(recorder.record)
        stop_job_when(recorder.is_superseded)
        job = getattr(importlib.import_module(f"gazefit.{module}"), function)
        job(layout, order["spec"], threads)
        recorder.finish()
    except (GazefitError, OSError) as error:
        logger.error("Error: %s", error)
        return 1
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        logger.exception("This is a fault in gazefit; please report it with the log. %r", error)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
