"""Ending a process when the one that started it is gone, however that one was killed."""

import os
import signal
import threading
import time
from collections.abc import Callable

POLL_SECONDS = 0.5
GRACE_SECONDS = 5


def stop_job_when(is_superseded: Callable[[], bool]) -> None:
    """Interrupts this job once that is true, or Snakemake has died."""
    parent = os.getppid()

    def watch() -> None:
        while os.getppid() == parent and not is_superseded():
            time.sleep(POLL_SECONDS)
        _interrupt()
        time.sleep(GRACE_SECONDS)
        os._exit(1)  # it is deep in compiled code

    threading.Thread(target=watch, daemon=True).start()


def stop_snakemake_with_launcher(stop_jobs: Callable[[], None]) -> None:
    """`gazefit run` holds the other end of our standard input, which closes when it ends."""

    def watch() -> None:
        os.read(0, 1)
        stop_jobs()
        _interrupt()

    threading.Thread(target=watch, daemon=True).start()


def _interrupt() -> None:
    ignored = signal.getsignal(signal.SIGINT) == signal.SIG_IGN  # as in a shell's background job
    os.kill(os.getpid(), signal.SIGTERM if ignored else signal.SIGINT)
