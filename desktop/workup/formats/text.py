"""Bytes to text, for every text format."""

import math

from charset_normalizer import from_bytes

from workup.formats.files import UnreadableFile

# Left to itself the library takes short Western files for cp1250. Strictest first: nearly all is cp1252.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decode(content: bytes) -> str:
    """The text, without a byte-order mark and with every line ending as a newline."""
    # No threshold: tables of numbers look like a mess to a measure that was made for prose.
    matches = from_bytes(content, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None or "\0" in str(match):
        raise UnreadableFile("This is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return str(match).replace("\r\n", "\n").replace("\r", "\n")
