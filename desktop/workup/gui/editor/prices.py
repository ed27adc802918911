"""Asks what mistakes cost, for a model of many diagnoses: between its actions, where it has any."""

from string import ascii_uppercase

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QBoxLayout, QFormLayout, QWidget

from workup.gui.editor.grid import Fixed, Grid
from workup.gui.widgets.controls import line_edit
from workup.gui.widgets.layouts import column, container, lay_out, row
from workup.gui.widgets.text import Message, label
from workup.learning.from_table import staked
from workup.learning.recipe import Built, parse_stakes
from workup.learning.urgency import GUARD
from workup.model.errors import InvalidSetup
from workup.model.rounding import setting
from workup.model.stakes import action_costs

MOST_ACTIONS = 6
"""With more, one price stands for all mistakes."""
_TITLES = {
    "miss": "Too little urgency, per step",
    "false_alarm": "Too much urgency, per step",
    "wrong": "Any wrong decision",
}
_HINT = "Optional, in the unit of the tests’ costs."
_ON_PRICES = "With prices, testing stops when it no longer pays."
_ON_GUARD = f"Without prices, no action {GUARD}."
_LONGEST_HEADINGS, _NARROW = 28, 50
_JOINT = "\t"


class Prices(QWidget):
    """The fields price all mistakes and fill the grid, where single ones can be typed over."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._actions: tuple[str, ...] = ()
        self._urgency: tuple[str, ...] = ()
        self._cells: dict[tuple[str, str], str] = {}
        """What was typed in the grid, by the action needed and the action taken."""
        self._shown: dict[tuple[str, str], str] = {}
        self.fields = {name: line_edit(f"Cost: {title}") for name, title in _TITLES.items()}
        self.grid, self.message = Grid("What each mistake costs"), Message()
        self.message.setProperty("role", "caption")
        self._form = QFormLayout()
        self._form.setVerticalSpacing(4)
        for name, field in self.fields.items():
            field.setFixedWidth(84)
            field.textChanged.connect(self.changed)
            self._form.addRow(_TITLES[name], field)
        self._fields_and_message = column(container(self._form), (self.message, 1), spacing=6)
        body = row((self._fields_and_message, 4), (self.grid, 7), spacing=14)
        lay_out(self, column(label("What mistakes cost", "eyebrow"), body, spacing=3))
        self.grid.changed.connect(self._read_grid)
        self.grid.refused.connect(self.message.tell)

    def ask_for(self, built: Built) -> None:
        """What was typed stays, wherever it still applies."""
        target = built.setup.network[built.setup.losses.targets[0]]
        few = bool(target.parents) and len(target.states) <= MOST_ACTIONS
        self._urgency, self._actions = built.urgency, (built.urgency or target.states) if few else ()
        for name, field in self.fields.items():
            self._form.setRowVisible(field, name in self._asked)
        texts = [target.label_of(action) for action in self._actions]
        headings = texts
        if sum(map(len, texts)) > _LONGEST_HEADINGS or len(texts) > 4:  # they would not fit side by side
            headings = list(ascii_uppercase[: len(texts)])
            texts = [f"{letter}  {text}" for letter, text in zip(headings, texts, strict=True)]
        rows = [
            [Fixed(text), *(Fixed("0") if needed == taken else "" for needed in self._actions)]
            for taken, text in zip(self._actions, texts, strict=True)
        ]
        self.grid.fill(["Decision", *(f"If {text}" for text in headings)], rows, stretch=None)
        header = self.grid.horizontalHeader()
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        header.setSectionResizeMode(header.ResizeMode.Stretch)
        for place in range(1, 1 + len(texts)) if headings is not texts else ():
            header.setSectionResizeMode(place, header.ResizeMode.Fixed)
            header.resizeSection(place, _NARROW)
        self.grid.setVisible(few)
        directions = QBoxLayout.Direction
        self._fields_and_message.setDirection(directions.TopToBottom if few else directions.LeftToRight)
        self.message.setAlignment(Qt.AlignmentFlag.AlignTop if few else Qt.AlignmentFlag.AlignVCenter)
        self._fit()

    def showEvent(self, event: QShowEvent) -> None:
        self._fit()  # the style sheet has only now given the headings their height

    def _fit(self) -> None:
        headings = self.grid.horizontalHeader().sizeHint().height()
        self.grid.setFixedHeight(self.grid.verticalHeader().length() + headings + 4)

    def applied_to(self, built: Built) -> Built | None:
        """`built` has no prices yet. None, with the reason shown, while they cannot be used."""
        try:
            priced = self._priced(built)
        except InvalidSetup as error:
            self.message.tell(str(error))
            return None
        self.message.tell(f"{_HINT} {_ON_GUARD if priced is built and built.urgency else _ON_PRICES}", "")
        return priced

    def typed(self) -> dict[str, str]:
        """All that was typed, for `put`."""
        cells = {_JOINT.join(pair): text for pair, text in self._cells.items()}
        return {name: field.text() for name, field in self.fields.items()} | cells

    def put(self, typed: dict[str, str]) -> None:
        pairs = {key.partition(_JOINT)[::2]: text for key, text in typed.items() if _JOINT in key}
        self._cells = pairs
        for name, field in self.fields.items():
            with QSignalBlocker(field):
                field.setText(typed.get(name, ""))

    @property
    def _asked(self) -> tuple[str, ...]:
        return ("miss", "false_alarm") if self._urgency else ("wrong",)

    @property
    def _places(self) -> dict[tuple[str, str], tuple[int, int]]:
        return {
            (needed, taken): (line, 1 + place)
            for line, taken in enumerate(self._actions)
            for place, needed in enumerate(self._actions)
            if needed != taken
        }

    def _priced(self, built: Built) -> Built:
        self._show({})
        stakes = parse_stakes(
            {name: text for name in self._asked if (text := self.fields[name].text().strip())}
        )
        self._show(derived := action_costs(self._actions, stakes, self._urgency))
        cells = {
            pair: parse_stakes({"wrong": self._cells[pair]})["wrong"]
            for pair in self._places
            if pair in self._cells
        }
        complete = (
            len(derived | cells) == len(self._places) if self._actions else len(stakes) == len(self._asked)
        )
        if (stakes or cells) and not complete:
            raise InvalidSetup("Give the other prices too, or leave all of them empty.")
        return staked(built, stakes, cells)

    def _show(self, derived: dict[tuple[str, str], float]) -> None:
        texts = {pair: setting(cost) for pair, cost in derived.items()} | self._cells
        self._shown = {pair: texts.get(pair, "") for pair in self._places}
        with QSignalBlocker(self.grid):
            for pair, place in self._places.items():
                self.grid.cell(*place).setText(self._shown[pair])

    def _read_grid(self) -> None:
        """A cell that is emptied follows the fields again."""
        now = {pair: self.grid.text(*place) for pair, place in self._places.items()}
        edited = self._cells | {pair: text for pair, text in now.items() if text != self._shown[pair]}
        self._cells = {pair: text for pair, text in edited.items() if text}
        self.changed.emit()
