"""A table of what differs between two things, in groups under headings."""

from collections.abc import Mapping, Sequence

from PySide6.QtWidgets import QHeaderView

from workup.gui.widgets.text_table import TextTable

Rows = Sequence[tuple[str, str, str]]


class SideBySideTable(TextTable):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setWordWrap(True)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)

    def show_groups(self, names: Sequence[str], leading: Rows, groups: Mapping[str, Rows]) -> None:
        """Of the `leading` rows, those that differ are tinted, and so is a warning."""
        rows = list(leading)
        tones = {
            (index, side): "warning" if subject == "Warning" else "accent"
            for index, (subject, one, other) in enumerate(rows)
            for side in (1, 2)
            if one != other or subject == "Warning"
        }
        for heading, pairs in groups.items():
            if pairs:
                tones[len(rows) + 1, 0] = "muted"
                rows += [("", "", ""), (heading, "", ""), *pairs]
        self.show_rows(["", *names], rows, tones=tones)
