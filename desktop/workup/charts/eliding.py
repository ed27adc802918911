"""Where to cut labels that are too long."""

from collections.abc import Sequence

from PySide6.QtCore import Qt

_BEGINNING = 14


def where_to_cut(labels: Sequence[str]) -> Qt.TextElideMode:
    """At the end, unless only their ends tell them apart. A cut in the middle could lose a "not"."""
    alike = len({label[:_BEGINNING] for label in labels}) < len(labels)
    return Qt.TextElideMode.ElideMiddle if alike else Qt.TextElideMode.ElideRight
