"""A salted Bloom filter of the rows that a network was learned from, and its place in the private folder.

Rows can be recovered from a filter by trying values, so it never goes into a model, case or export.
"""

import math
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from hashlib import sha256, shake_128
from pathlib import Path

import msgspec
import numpy as np

from workup.formats.files import make_private, user_folder, write_atomically
from workup.inference.cancelling import checked
from workup.model.errors import InvalidNetwork, WorkupError
from workup.model.network import LearnedTable, Network
from workup.model.training import network_fingerprint

FEWEST_ROWS = 10
"""The digest of a smaller table would come close to being one of a row."""
FALSE_POSITIVE_RATE = 1e-6
_HASHES = round(-math.log2(FALSE_POSITIVE_RATE))


@dataclass(frozen=True)
class UpdateStart:
    """What it takes to make an update again, with more cases or later outcomes."""

    tables: dict[str, tuple[bytes, bytes]]
    """Each changed variable's table and sample sizes before the update, as little-endian doubles."""
    result: str
    """A digest of the figures that the update gave, which tells whether they were edited since."""
    source: str
    """How the model's description names the update."""


@dataclass(frozen=True, kw_only=True)
class RowFilter:
    """A row is known by its findings or by its case's key, so the filter holds no diagnosis and no name."""

    salt: bytes
    """A hash of all the rows together, whatever their order."""
    bits: bytes
    information: tuple[float, ...]
    """For each variable, the bits that its value gives towards telling patients apart; 0 if it is coarse."""
    rows: int
    coarse_rows: int
    """How many of the rows had too little information to be one patient's alone."""
    coarse_repeats: int
    """How many of those equalled another."""
    columns: tuple[bytes, ...] = ()
    """For each variable, a hash of its whole column in the table's order."""
    keys: tuple[str, ...] = ()
    """If the rows were saved cases: the key of each one that was used."""
    diagnosed: tuple[str, ...] = ()
    """Those of the `keys` that had a diagnosis."""
    start: UpdateStart | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        counts_fit = 0 <= self.coarse_repeats <= self.coarse_rows <= self.rows
        if not (self.bits and self.rows and counts_fit):
            raise InvalidNetwork("The record of the rows that the network was learned from is damaged.")

    def __contains__(self, row: bytes) -> bool:
        places = _places(self.salt, row, 8 * len(self.bits))
        return all(self.bits[place >> 3] & (128 >> (place & 7)) for place in places)


_unsaved: dict[Path, RowFilter] = {}
"""Filters wait here until their network is saved, so that folds and previews leave nothing on disk."""


def with_filter(network: Network, table: LearnedTable, rows: RowFilter) -> Network:
    """Adds the table to those that the network was learned from, under the digest of `rows`."""
    digest = rows.salt.hex()
    if rows.rows < FEWEST_ROWS:
        digest = f"{network_fingerprint(network)}-{len(network.learned_from)}"
    record = sha256(msgspec.json.encode([rows.keys, rows.start])).hexdigest()[:16]
    table = replace(table, digest=digest, record=record * bool(rows.keys or rows.start))
    if rows.columns or filter_of(table) is None:  # one from an older file has no hashes of columns
        _unsaved[_path(table)] = rows
    return network.with_learned_from((*network.learned_from, table))


def filter_of(table: LearnedTable) -> RowFilter | None:
    """None if this user has none that can be read, as with a model from another computer."""
    try:
        path = _path(table)
        rows = _unsaved.get(path) or msgspec.json.decode(path.read_bytes(), type=RowFilter)
    except (OSError, ValueError, msgspec.DecodeError, WorkupError):
        return None
    return rows if len(rows.information) == len(table.variables) else None


def save_filters(tables: Iterable[LearnedTable]) -> None:
    """A failure does not stop the model from being saved: later runs then go by the digests."""
    for path in map(_path, tables):
        if rows := _unsaved.get(path):
            with suppress(OSError, WorkupError):
                make_private(path.parent)
                write_atomically(path, msgspec.json.encode(rows), private=True)
                _unsaved.pop(path, None)


def _path(table: LearnedTable) -> Path:
    # Hashed, since a digest that comes from a file could be any text.
    name = sha256((table.digest + table.record).encode()).hexdigest()[:32]
    return user_folder() / "rows" / f"{name}.json"


def filter_bits(salt: bytes, rows: Collection[bytes]) -> bytes:
    """`RowFilter.bits` for these different rows."""
    bits = np.zeros(8 * math.ceil(max(len(rows), 16) * _HASHES / math.log(2) / 8), dtype=bool)
    for row in checked(rows):
        bits[_places(salt, row, len(bits))] = True
    return np.packbits(bits).tobytes()


def _places(salt: bytes, row: bytes, size: int) -> list[int]:
    hashes = np.frombuffer(shake_128(salt + row).digest(4 * _HASHES), dtype="<u4")
    places: list[int] = (hashes % size).tolist()
    return places
