"""What the help says."""

from dataclasses import dataclass

from PySide6.QtGui import QKeySequence

import workup
from workup.advice.criteria import RANKINGS
from workup.advice.stopping import StopReason
from workup.wording.advice import DISCLAIMER, STOP_HEADLINES

_Standard = QKeySequence.StandardKey


@dataclass(frozen=True)
class Topic:
    title: str
    lead: str
    entries: dict[str, str]
    """Each term with what it means."""


def topics() -> list[Topic]:
    """Made on demand, since only a running application knows the system's shortcuts."""
    return [_STARTING, _NUMBERS, _CRITERIA, _keyboard(), _ABOUT]


_STARTING = Topic(
    "Getting started",
    "After each finding, Workup says what to decide now, whether more tests could change that, and which "
    "test to do next.",
    {
        "1. Open a model": "Pick an example on the start page, or open a network file or a saved case. "
        "To build a model from a spreadsheet, choose More → New model from a table.",
        "2. Enter what you know": "Type part of a finding’s name in the box on the left, and press Enter.",
        "3. Do the next test": "The best one is at the top of the ranking. Click its result to enter it.",
        "4. Stop": "Go on until the middle card says that testing can stop. The Why tab gives the reasons.",
        "5. Keep it": "Save keeps the case with its record. Report makes a PDF, a web page or a note.",
        "To correct a finding": "Click it on the left, or its × to retract it. Undo takes back any change.",
        "To change the setup": "Click the threshold, the stop level or a cost. Setup holds all the rest.",
    },
)
_NUMBERS = Topic(
    "Reading the numbers",
    "≈, “about” and “estimated” mark a number that comes from a sample. All others are exact, for this "
    "model. Nothing uncertain is rounded to 0% or 100%.",
    {
        "If you had to decide now": "The best action on the findings so far, and the probability behind it.",
        "Same-decision probability (SDP)": "The chance that the decision would stand if all the remaining "
        "tests were done. It is not the chance of being right.",
        "A result in the ranking": "How common it is, the probability that it leads to, and whether it "
        "changes the decision.",
        "Total cost": "The expected cost of all tests until testing can stop, if that test is next.",
        STOP_HEADLINES[None]: "The SDP is below the stop level. For an estimate, its low end counts.",
        STOP_HEADLINES[StopReason.SETTLED]: "The SDP has reached the stop level.",
        STOP_HEADLINES[StopReason.UNLIKELY_TO_SETTLE]: "The probability would stay between two thresholds. "
        "Other tests are needed.",
    },
)
_CRITERIA = Topic(
    "The criteria",
    "The switch above the ranking chooses how tests are ordered. Look-ahead weighs whole routes. The others "
    "look one test ahead, and rank by gain per cost.",
    {criterion.title: criterion.sentence for criterion in RANKINGS.values()},
)
_ABOUT = Topic(
    "About Workup",
    f"Workup {workup.__version__}. {DISCLAIMER} Its advice is only as good as the model.",
    {
        "Privacy": "Workup makes no network connection. Cases stay on this computer.",
        "Methods": "The same-decision probability of Chen, Choi and Darwiche, and the EC² and EffECXtive "
        "criteria of Golovin, Krause and Ray (2010).",
        "Models": "More → About this model gives the open model’s population, caveats and sources.",
    },
)


def _keyboard() -> Topic:
    return Topic(
        "Keyboard",
        "Tab moves from one control to the next.",
        {
            _keys("Ctrl+K"): "Search the findings. Up and Down pick one, Enter offers its results.",
            _keys("Del"): "Retract the selected finding.",
            _keys("Ctrl+T"): "Go to the ranked tests. Left and Right pick a result, Enter enters it, "
            "Space opens the test’s menu.",
            _keys(_Standard.Undo, _Standard.Redo): "Undo, redo.",
            _keys(_Standard.New, _Standard.Open, _Standard.Save): "New case, open, save.",
            _keys("Ctrl+E", "Ctrl+P"): "Export or print the report.",
            _keys("Ctrl+,"): "Edit the setup.",
            _keys("Alt+Home"): "Go to the start page.",
            _keys("F1"): "Open this help.",
        },
    )


def _keys(*shortcuts: str | QKeySequence.StandardKey) -> str:
    return ", ".join(QKeySequence(one).toString(QKeySequence.SequenceFormat.NativeText) for one in shortcuts)
