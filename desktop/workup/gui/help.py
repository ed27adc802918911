"""The Help menu, its window and its topics."""

from dataclasses import dataclass
from functools import partial
from html import escape

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QListWidget, QMenu, QTextBrowser, QWidget

from workup.advice.criteria import RANKINGS
from workup.advice.stopping import StopReason
from workup.gui.toolbar import Toolbar
from workup.gui.widgets.layouts import column, lay_out, row
from workup.gui.widgets.text import button
from workup.version import __version__
from workup.wording.advice import DISCLAIMER
from workup.wording.verdict import STOP_HEADLINES, WORTH_TESTING

_Standard = QKeySequence.StandardKey


@dataclass(frozen=True)
class _Topic:
    title: str
    lead: str
    entries: dict[str, str]
    """Each term with what it means."""


_STARTING = _Topic(
    "Getting started",
    "After each finding, Workup gives one instruction: do this test, wait for that result, decide this, or "
    "escalate.",
    {
        "1. Open a model": "Search the library on the start page, or open a network file or a saved case. "
        "Make it mine copies a model, with your own prevalence and costs. "
        "To build a model from a spreadsheet, choose Workup → New model from a table. "
        "To type one in from published figures, choose Workup → New model from nothing.",
        "2. Enter what you know": "Type part of a finding’s name in the box on the left, and press Enter.",
        "3. Follow the instruction": "Click the test’s result, type its value or tick its checklist. "
        "If the result is still to come, click Ordered. “Why?” gives the reasons.",
        "4. Stop": "Go on until the instruction is a decision, or to escalate.",
        "5. Keep it": "Save keeps the case with its record. Share makes a note, a report or a sheet for the "
        "patient.",
        "Guided and Details": "Two views of the same advice. Details adds the whole ranking, the plan, the "
        "network and the figures behind them. Your choice is remembered for each model.",
        "A guideline": "If the model has one, its step leads, and Workup says where the model disagrees.",
        "To correct a finding": "Click it on the left, or its × to retract it. Undo takes back any change.",
        "To change the setup": "In Details, click the threshold, the stop rule or a cost. Workup → Setup "
        "holds all the rest.",
    },
)
_NUMBERS = _Topic(
    "Reading the numbers",
    "≈, “about” and “estimated” mark a number that comes from a sample. All others are exact, for this "
    "model. Nothing uncertain is rounded to 0% or 100%.",
    {
        "A result in Guided": "The probability that it leads to, and how many of 100 cases like this get it.",
        "If you had to decide now": "The best action on the findings so far, and the probability behind it.",
        "With these studies' uncertainty": "Where the probability could lie, and how often the decision "
        "would hold, if the model's true figures were known. It is the band in the evolution plot.",
        "Same-decision probability (SDP)": "The chance that the decision would stand if all the remaining "
        "tests were done. It is not the chance of being right.",
        "A result in the ranking": "How common it is, the probability that it leads to, and whether it "
        "changes the decision.",
        "Total cost": "The expected cost and harm of all tests until testing can stop, if that test is next. "
        "When stopping by value, it also counts what mistakes are expected to cost.",
        "Worth": "When stopping by value: the most that it pays to spend on that test now.",
        "About equally good": "The sample cannot tell these tests apart. Take whichever is most convenient.",
        "Waits for …": "The test needs that result first. Any other result rules it out.",
    },
)
_STOPPING = _Topic(
    "When to stop",
    "A setup stops by one of three rules: when the decision would stand (the SDP), when the probability is "
    "past a threshold, or when more tests are not worth their cost. The SDP is shown under all three.",
    {
        STOP_HEADLINES[None]: "The SDP or the probability is short of its level. For an estimated SDP, the "
        "low end counts, and the sample is doubled if it is close.",
        WORTH_TESTING: "Tests, their harm and the mistakes left are expected to cost less than deciding now.",
        "Wait for …": "A result that bears on the decision is pending. The ranking is for when you cannot "
        "wait.",
        STOP_HEADLINES[StopReason.SETTLED]: "The SDP has reached the stop level.",
        STOP_HEADLINES[StopReason.THRESHOLD_CROSSED]: "The probability is outside the middle zone. With one "
        "level in place of two thresholds, it reads “Certain enough”.",
        STOP_HEADLINES[StopReason.NOT_WORTH_IT]: "No plan of tests is expected to beat deciding now.",
        STOP_HEADLINES[StopReason.UNLIKELY_TO_SETTLE]: "The probability would stay short of the thresholds. "
        "Other tests are needed: nothing is ruled out.",
        "Not settled: a test is unavailable": "Testing would go on if it could be done. Losing a test adds "
        "no certainty, so the bar counts the unavailable tests wherever that is lower.",
        "… but worth testing, or not": "The setup prices mistakes, and at those prices the rule’s verdict is "
        "clearly the dearer course. Both totals are given beside it.",
    },
)
_CRITERIA = _Topic(
    "The criteria",
    "In Details, the switch above the ranking chooses how tests are ordered. Look-ahead weighs whole routes. "
    "The others look one test ahead, and rank by gain per cost and harm.",
    {criterion.title: criterion.sentence for criterion in RANKINGS.values()},
)
_ABOUT = _Topic(
    "About Workup",
    f"Workup {__version__}. {DISCLAIMER} Its advice is only as good as the model.",
    {
        "Privacy": "Workup makes no network connection. Cases stay on this computer.",
        "Methods": "The same-decision probability of Chen, Choi and Darwiche, and the EC² and EffECXtive "
        "criteria of Golovin, Krause and Ray (2010).",
        "Models": "Workup → About this model gives the open model’s population, caveats and sources.",
        "Licences": "Workup is under the MIT licence, and uses Qt under the LGPL, version 3. The networks "
        "that come with pgmpy are from Marco Scutari’s bnlearn repository, under CC BY-SA 3.0.",
    },
)


def add_help(bar: Toolbar, window: QWidget) -> None:
    def show(index: int) -> None:
        (window.findChild(HelpDialog) or HelpDialog(window)).show_topic(index)

    menu = QMenu(window)
    for index, topic in enumerate(topics()):
        bar.command(topic.title, "" if index else "F1", partial(show, index), menu, needs_case=False)
    bar.add_menu("Help", menu, needs_case=False)


class HelpDialog(QDialog):
    """The help's own window, which can stay open beside a case."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Workup help")
        pages = topics()
        self.contents, self.page = QListWidget(), QTextBrowser()
        self.contents.setAccessibleName("Topics")
        self.contents.addItems([topic.title for topic in pages])
        self.contents.setFixedWidth(self.contents.sizeHintForColumn(0) + 30)
        self.contents.currentRowChanged.connect(lambda index: self.page.setHtml(_html(pages[index])))
        self.page.setAccessibleName("Help")
        close = button("Close", on_click=self.reject)
        lay_out(self, column((row(self.contents, (self.page, 1), spacing=16), 1), row(None, close)), 16, 14)
        self.resize(820, 520)

    def show_topic(self, index: int) -> None:
        self.contents.setCurrentRow(index)
        self.show()
        self.raise_()
        self.activateWindow()


def topics() -> list[_Topic]:
    """Made on demand, since only a running application knows the system's shortcuts."""
    return [_STARTING, _NUMBERS, _STOPPING, _CRITERIA, _keyboard(), _ABOUT]


def _keyboard() -> _Topic:
    return _Topic(
        "Keyboard",
        "Tab moves from one control to the next.",
        {
            _keys("Ctrl+K"): "Search the findings. Up and Down pick one, Enter offers its results.",
            _keys("Shift+Tab"): "From the search, go to the case’s name.",
            _keys("Del"): "Retract the selected finding.",
            _keys("Ctrl+T"): "Go to the next test’s results. Left and Right pick one, and Enter enters it. "
            "Space ticks an item of a checklist, and in Details opens the test’s menu.",
            _keys("Ctrl+G"): "Switch between Guided and Details.",
            _keys(_Standard.Undo, _Standard.Redo): "Undo, redo.",
            _keys(_Standard.New, _Standard.Open, _Standard.Save): "New case, open, save.",
            _keys("Ctrl+M"): "Go to The model, and back to the case.",
            _keys("Ctrl+Shift+C"): "Copy the note.",
            _keys("Ctrl+E", "Ctrl+P"): "Export or print the report.",
            _keys("Ctrl+,"): "Edit the setup.",
            _keys("Ctrl+L"): "Go to Cases. There Ctrl+F searches, and Ctrl+1 to Ctrl+7 sort by a column.",
            _keys(_Standard.NextChild, "Ctrl+1"): "Go to the next open case, or to the first; "
            "and so on to the ninth.",
            _keys("Ctrl+D"): "Copy the case, to try “what if”.",
            _keys("Ctrl+Shift+D"): "Compare it with another case.",
            _keys("Ctrl+W"): "Close the case.",
            _keys("F1"): "Open this help.",
        },
    )


def _keys(*shortcuts: str | QKeySequence.StandardKey) -> str:
    return ", ".join(QKeySequence(one).toString(QKeySequence.SequenceFormat.NativeText) for one in shortcuts)


def _html(topic: _Topic) -> str:
    cell = 'style="padding: 6px 12px 6px 0"'
    rows = "".join(
        f'<tr><td width="30%" {cell}><b>{escape(term)}</b></td><td {cell}>{escape(meaning)}</td></tr>'
        for term, meaning in topic.entries.items()
    )
    return f'<h2>{escape(topic.title)}</h2><p>{escape(topic.lead)}</p><table width="100%">{rows}</table>'
