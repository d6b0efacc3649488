"""The one exception that users are meant to read."""

from collections.abc import Iterable
from difflib import get_close_matches

RESUMING = "Finished fits are kept, and the same command resumes."


class GazefitError(Exception):
    """A problem that the user can fix. Shown as one paragraph, without a traceback."""


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence naming the known name nearest to `name`, or listing them all."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    nearest = get_close_matches(name.casefold(), by_folded, n=1, cutoff=0.5)
    if nearest:
        return f"Did you mean '{by_folded[nearest[0]]}'?"
    return f"Known: {', '.join(by_folded.values()) or 'none'}."
