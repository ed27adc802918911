"""Size limits, which readers check before they allocate memory."""

from collections.abc import Sequence
from math import prod

from workup.inference.cancelling import checkpoint
from workup.model.errors import TooLarge

MEGABYTE = 1_000_000

NETWORK_BYTES = 128 * MEGABYTE
"""For a file on disk, and again once it is unpacked. 2,000 diagnoses by 2,000 findings take 90 MB in BIF."""

OWN_NETWORK_BYTES = 512 * MEGABYTE
"""For Workup's own JSON, which is quick to read and must hold every network that Workup can build."""

SETUP_BYTES = 4 * MEGABYTE

PATHWAY_BYTES = 32 * MEGABYTE

CASE_BYTES = 512 * MEGABYTE
"""Unpacked. It holds the largest network that a reader accepts, at 24 characters an entry."""

TABLE_ENTRIES = 20_000_000
"""For all tables together: a `default` row lets a few bytes ask for any number of entries."""

PARENTS = 48
"""One-state parents add axes but no entries, and numpy's einsum stops at 52 axes."""

BRACKET_DEPTH = 100
"""For lists and blocks in NET and DNE. A table nests one list per parent."""

UNLISTED_STATES = 100_000
"""For all states that a file only counts, as UAI does: a few bytes can ask for any number of names."""

XML_DEPTH = 200
"""A PGMX tree takes three levels for each parent."""

XML_ELEMENTS = 1_000_000
"""A node takes about twenty."""

TREE_BRANCHES = 100_000
"""For one tree in PGMX. Branches that refer to each other let a few lines stand for any number."""

TREE_DEPTH = 100

SHEET_BYTES = 128 * MEGABYTE
"""For a table, as a file or on the clipboard. It holds `SHEET_CELLS` numbers with all their digits."""

WORKBOOK_BYTES = 256 * MEGABYTE
"""Unpacked."""

SHEET_CELLS = 5_000_000

LONG_ROWS, LONG_COLUMNS = 4_010_000, 3
"""A table this narrow may pass `SHEET_CELLS`: it has a row for each of 2,000 diagnoses by 2,000 findings."""

SHEET_COLUMNS = 2_100
"""For 2,000 findings, and the columns that describe each diagnosis."""

CASE_COLUMNS = 1_000
"""For learning from past cases."""


def check_bytes(size: int, limit: int, subject: str) -> None:
    if size > limit:
        raise TooLarge(f"{subject} than the limit of {limit / MEGABYTE:g} MB.")


class TableAllowance:
    """Counts one network's table entries from their shapes, and the states that its file only counts."""

    def __init__(self) -> None:
        self._entries = self._states = 0

    def claim_states(self, name: str, count: int) -> None:
        self._states += count
        if self._states > UNLISTED_STATES:
            raise TooLarge(f"{name} takes the network past the limit of {UNLISTED_STATES:,} unnamed states.")

    def claim(self, name: str, shape: Sequence[int]) -> None:
        checkpoint()  # every reader passes here once for each table
        if len(shape) - 1 > PARENTS:
            raise TooLarge(f"{name} has {len(shape) - 1} parents, and the limit is {PARENTS}.")
        self._entries += prod(shape)
        if self._entries > TABLE_ENTRIES:
            raise TooLarge(
                f"The table of {name} has {prod(shape):,} entries, which takes the network past the limit "
                f"of {TABLE_ENTRIES:,} for all its tables."
            )
