"""A file's bytes, unpacked if it is compressed."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable
from pathlib import Path

from gazefit.errors import GazefitError
from gazefit.reading import limits

_OPENERS: dict[bytes, Callable] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY&SY": bz2.open,  # R's `save` may use any of the three
    rb"\xfd7zXZ\x00": lzma.open,
}


def file_content(file: Path) -> bytes:
    try:
        content = file.read_bytes()
    except OSError as error:
        raise GazefitError(f"{file} cannot be opened: {error.strerror}.") from error
    for signature, opener in _OPENERS.items():
        if re.match(signature, content):
            try:
                with opener(io.BytesIO(content)) as stream:
                    # Seeking measures the content without holding it in memory.
                    limits.check_bytes(file, stream.seek(limits.MAX_BYTES + 1))
                    stream.seek(0)
                    return stream.read()
            except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
                raise GazefitError(f"{file} is damaged and cannot be unpacked: {error}.") from error
    return content
