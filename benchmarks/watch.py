"""Runs a command, and reports its time and the memory of its jobs. Linux only.

python benchmarks/watch.py make large
"""

import contextlib
import re
import sys
import time
from pathlib import Path

import psutil


def watch(command):
    started, process = time.perf_counter(), psutil.Popen(command)
    peaks, most_at_once = {}, 0
    while process.poll() is None:
        at_once = 0
        for child in [process, *process.children(recursive=True)]:
            with contextlib.suppress(psutil.Error, OSError, TypeError):
                at_once += child.memory_info().rss
                status = Path(f"/proc/{child.pid}/status").read_text()
                job = re.search(r"gazefit\.job (\S+)", " ".join(child.cmdline()))
                name = job[1] if job else child.name()
                peak = 1024 * int(re.search(r"VmHWM:\s*(\d+)", status)[1])
                peaks[name] = max(peaks.get(name, 0), peak)
        most_at_once = max(most_at_once, at_once)
        time.sleep(0.5)
    print(f"{time.perf_counter() - started:.0f} s, and at most {most_at_once / 1e9:.2f} GB at once")
    for name in sorted(peaks, key=peaks.get, reverse=True)[:8]:
        print(f"{peaks[name] / 1e9:.2f} GB  {name}")
    return process.returncode


if __name__ == "__main__":
    sys.exit(watch(sys.argv[1:]))
