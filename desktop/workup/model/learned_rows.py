"""What a network says of the tables that it was learned from: a digest of each, and nothing of any row."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class LearnedTable:
    variables: tuple[str, ...]
    """Whose results make up a row, in this order."""
    digest: str = ""
    """Of all its rows together. It also names the table's `RowFilter` in the user's private folder."""
    count: str = ""
    """The column that counted its cases."""
    update: bool = False
    """Whether its rows updated figures that were there before."""
    filter_in_file: bool = field(default=False, compare=False)
    """Whether the network's file still holds the filter, so that saving must write that file anew."""
