"""Showing a run: live lines on a terminal, and plain ones anywhere else."""

import math
import time
from collections.abc import Callable

from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from gazefit.pipeline.board import Board, Line
from gazefit.pipeline.events import EventReader

POLL_SECONDS = 0.25
SECONDS_BETWEEN_PLAIN_LINES = 30
STYLES = {"waiting": "dim", "failed": "red", "done": "green", "done, see warning": "yellow"}


def follow(events: EventReader, is_running: Callable[[], bool]) -> Board:
    """Show the run until it ends."""
    board, console = Board(), Console(markup=False, emoji=False, highlight=False)
    is_live = console.is_interactive
    printed: dict[str, tuple[str, float]] = {}

    def print_changes() -> None:
        now = time.time()
        for line, left in zip(board.lines, board.seconds_left(now), strict=True):
            stage, when = printed.get(line.label, ("", now))
            is_due = now - when > SECONDS_BETWEEN_PLAIN_LINES and line.having("running")
            if line.stage != "waiting" and (line.stage != stage or is_due):
                parts = [line.stage, _percent(line), _time_left(left)]
                console.print(f"{line.label}: {', '.join(filter(None, parts))}", soft_wrap=True)
                printed[line.label] = line.stage, now

    live = Live(Text("Planning the run"), console=console, auto_refresh=False)
    try:
        if is_live:
            live.start(refresh=True)
        running = True
        while running:
            time.sleep(POLL_SECONDS)
            running = is_running()
            for source, event in events.new_events():
                if notice := board.update(source, event):
                    # Unwrapped, so that any YAML in it can be pasted.
                    console.print(notice, style="yellow", soft_wrap=True)
            if not is_live:
                print_changes()
            elif board.lines or not running:
                live.update(_table(board, console.height - 2), refresh=True)
    finally:
        live.stop()
    return board


def _table(board: Board, height: int) -> Table:
    """If the lines do not all fit, those at work come first."""
    rows = list(zip(board.lines, board.seconds_left(time.time()), strict=True))
    table = Table.grid(padding=(0, 2))
    for width in (None, max(map(len, STYLES)), None, 4, None):
        table.add_column(min_width=width, no_wrap=True)
    if len(rows) > height:
        done = sum(line.share == 1 for line in board.lines)
        table.caption = f"{done} of {len(rows)} done"
        rows.sort(key=lambda row: (not row[0].having("running"), row[0].share == 1))
    for line, left in rows[:height]:
        table.add_row(
            Text(line.label),
            Text(line.stage, STYLES.get(line.stage, "")),
            ProgressBar(1, line.share, width=16, complete_style="blue", finished_style="green"),
            Text(_percent(line), justify="right"),
            _time_left(left),
        )
    return table


def _percent(line: Line) -> str:
    return f"{math.floor(100 * line.share)}%"


def _time_left(seconds: float | None) -> str:
    if seconds is None:
        return ""
    if seconds < 55:
        return f"about {5 * math.ceil(seconds / 5)} s left"
    if seconds < 90 * 60:
        return f"about {round(seconds / 60)} min left"
    return f"about {seconds / 3600:.1f} h left"
