"""One finding in a few words: "age 54", "no jaundice", "female". What is not certain is refused."""

import re
from collections import defaultdict
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from workup.entry.typed_values import REFERENCE, Reading, can_be_negative, read_value, typed_value
from workup.model.errors import InvalidFinding, WorkupError, suggestion
from workup.model.findings import Finding
from workup.model.labels import case_matters, first_few
from workup.model.network import Network, Variable
from workup.tables.spellings import NO, YES
from workup.tables.table import key
from workup.tables.units import is_unit

NEGATION = re.compile(
    r"(?:(?P<verb>denies(?: any)?|denied|negative for|no (?:evidence|signs?) of)|no|not|nil|neither|without)"
    r"\b:?\s*",
    re.IGNORECASE,
)
"""A `verb` takes a whole list as its object; "no" may belong to the first name alone."""
TEST_RESULT = (
    r"(?:pos(?:itive)?|neg(?:ative)?|[+-]ve|(?:not |none |un)?detected|(?:non[- ]?|not )?reactive)\b"
)
_TITRE = r"(?:at )?(?:tit(?:re|er):? ?)?[<>≤≥]? ?1 ?(?:: ?\d+|/\d+0)\b"
_ANNOTATED = re.compile(
    rf"({TEST_RESULT})(?:[ ,()\[\]*!]|{_TITRE}|\b(?:abnormal|A|H)\b|(?:{REFERENCE}|(?<=[(\[]))"
    rf"(?:{TEST_RESULT}|{_TITRE}))++",
    re.IGNORECASE,
)
_YES = YES | {"detected", "reactive"}
_NO = NO | {"not detected", "none detected", "undetected", "non-reactive", "nonreactive", "non reactive"}
_NO |= {"not reactive", "not present"}
_NONE = {"none", "nil", "denied", "denies"}
_PRESENT, _ABSENT = {"yes", "present", "true"}, {"no", "absent", "false", "none"}
"""Positive and negative are left out: "no CT" and "CT: none" may mean that none was done."""
_OF_ANYTHING = _YES | _NO | _NONE | {"normal", "abnormal", "high", "low", "raised", "mild", "moderate"}
_OF_ANYTHING |= {"severe", "intermediate", "medium", "other", "unknown", "active", "persistent"}
_BREAK = re.compile(r"(?<=\W)|(?=\W)|$")
_BLANK_FIELD = re.compile(r"^ *_|\( *\)|[\s(\[_]$")
"""`key` drops brackets and underscores, but "Fever ___" and "( ) fever" are more than a name."""
_ONE_UNIT = re.compile(r"(?:[x×] ?)?[^\s,;]*(?: hg)?", re.IGNORECASE)


class PhraseForm(Enum):
    NAME = auto()  # itching
    DENIED = auto()  # no itching
    NAME_FIRST = auto()  # AMA: positive
    RESULT_FIRST = auto()  # positive AMA
    RESULT = auto()  # female


class Phrase(NamedTuple):
    finding: Finding
    doubt: str
    form: PhraseForm
    result: str = ""
    """The words that give the result, if there are any."""


def says_no(text: str) -> bool:
    return _answer(text) in _NO | _NONE


def says_yes(text: str) -> bool:
    return _answer(text) in _YES


def states_meant(variable: Variable, text: str) -> list[str]:
    """The states that the text could mean: by label, else by name, else by another word for yes or no."""
    pairs = list(zip(variable.states, variable.state_labels, strict=True))
    if len(text) == 1 and text.isalpha() and case_matters(variable.states):  # beside C and c, e is not E
        return [text] if text in variable.states else [state for state, label in pairs if label == text]
    if found := (
        [state for state, label in pairs if label == text]
        or [state for state, label in pairs if _tight(label) == _tight(text)]
        or [state for state in variable.states if _tight(state) == _tight(text)]
    ):
        return [text] if text in found else found
    if any("+" in label and label not in YES for _, label in pairs):  # "+" is then a grade
        return []
    if key(text) in _NONE:  # of a checklist, it means that no item applies
        return [state for state, label in pairs if key(label) in _ABSENT and not variable.checklist]
    # Unless its opposite is a result too, "Reactive" is no word for yes: it may stand beside "Malignant".
    yes = _YES if any(key(label) in _NO for _, label in pairs) else YES
    words = yes if says_yes(text) else _NO if says_no(text) else ()
    return [state for state, label in pairs if key(label) in words]


def read_result(variable: Variable, called: str, text: str) -> Reading:
    """A state, or a measured value with or without its unit. `called` is how the variable was named."""
    states = states_meant(variable, text)
    value = typed_value(text, variable.unit) if any(variable.ranges) else None
    if len(states) == 1:
        if not _is_label(variable, called) and _labels_cross(variable):
            raise InvalidFinding(
                f"The labels of {called} are not its states' names. Call it “{variable.label}”."
            )
        named = Finding.result(variable, states[0])
        with suppress(WorkupError):
            if value and not (value.bound or value.unit):
                named = read_value(variable, text).finding
        if named.state_index != variable.index_of(states[0]):
            raise InvalidFinding(
                f"For {variable.label}, {text} names one result and lies in another's range."
            )
        return Reading(Finding.result(variable, states[0]))
    if value and (
        variable.unit or not value.unit or (_ONE_UNIT.fullmatch(value.unit) and is_unit(value.unit))
    ):
        return read_value(variable, text)
    raise InvalidFinding(f"“{text}” is no result of {variable.label}. {_takes(variable)}")


class Phrases:
    """Reads phrases about the variables of one network."""

    def __init__(self, network: Network) -> None:
        self._names: dict[str, dict[str, Variable]] = defaultdict(dict)
        self._states: dict[str, list[tuple[Variable, str]]] = defaultdict(list)
        for variable in network.visible:
            for text in (variable.name, variable.label, variable.short_label):
                self._names[_name_key(text.rstrip("? "))][variable.name] = variable
            for state, label in zip(variable.states, variable.state_labels, strict=True):
                if label[:1].isalpha():
                    self._states[key(label)].append((variable, state))
        self._labels = [variable.label for variable in network.visible]
        self.vocabulary = [*self._names, *(text for v in network.visible for text in v.state_labels)]
        self._longest = max(map(len, self.vocabulary)) + 10

    def named(self, text: str) -> list[Variable]:
        found = self._names.get(_name_key(text), {}).values()
        return [one for one in found if text in (one.name, one.label) or not _BLANK_FIELD.search(text)]

    def leading_name(self, text: str) -> str:
        """The longest name that the text starts with, so that "CA 125" is not a CA of 125."""
        return next((text[:end] for end in reversed(self._breaks(text)) if self.named(text[:end])), "")

    def read(self, text: str) -> Phrase | None:
        """None if no form of phrase fits. Raises if one fits in part, or two give different findings."""
        found, faults = [], []
        for way in (self._negated, self._name_first, self._result_first, self._result_alone):
            try:
                found += way(text)
            except WorkupError as error:
                faults.append(str(error))
        if len({phrase.finding for phrase in found}) > 1:
            raise InvalidFinding("It can be read in more than one way. Write it as “label: result”.")
        if faults and not found:
            raise InvalidFinding(faults[0])
        return found[0] if found else None

    def why_unknown(self, text: str) -> str:
        """What to say of a text that no form of phrase fits."""
        if negation := NEGATION.match(text):
            advice = suggestion(text[negation.end() :].capitalize(), self._labels)
            return f"It is not clear what is denied.{advice}"
        start = re.split(r"[:=\t]|\s[<>≤≥\d]", text)[0]
        return f"Nothing has this label.{suggestion(start.capitalize(), self._labels)}"

    def _one(self, text: str) -> Variable | None:
        if len(named := self.named(text)) > 1:
            raise InvalidFinding(f"It could be {first_few([v.label for v in named], separator=' or ')}.")
        return named[0] if named else None

    def _breaks(self, text: str) -> list[int]:
        ends = (match.start() for match in _BREAK.finditer(text[: self._longest + 1]))
        return [end for end in ends if 0 < end <= self._longest]

    def _negated(self, text: str) -> list[Phrase]:
        name = text[negation.end() :] if (negation := NEGATION.match(text)) else ""
        return [_implied(variable, name, PhraseForm.DENIED)] if name and (variable := self._one(name)) else []

    def _name_first(self, text: str) -> list[Phrase]:
        if not (name := self.leading_name(text)) or not (variable := self._one(name)):
            return []
        if not (rest := text[len(name) :]).strip(" "):
            return [_implied(variable, name, PhraseForm.NAME)]
        result, doubt = _result_in(variable, name, rest)
        reading = read_result(variable, name, result)
        return [Phrase(reading.finding, doubt or reading.doubt, PhraseForm.NAME_FIRST, result)]

    def _result_first(self, text: str) -> list[Phrase]:
        return [
            Phrase(*read_result(variable, text[end:], text[:end]), PhraseForm.RESULT_FIRST, text[:end])
            for end in self._breaks(text)
            if text[end : end + 1] == " " and len(text[:end]) > 1 and not NEGATION.match(text)
            for variable in self.named(text[end:])
            if text[0].isalpha() and text[end - 1] not in ",;." and states_meant(variable, text[:end])
        ]

    def _result_alone(self, text: str) -> list[Phrase]:
        found = self._states.get(key(text), [])
        if len(found) > 1 or (found and (key(text) in _OF_ANYTHING or len(text) < 3)):
            raise InvalidFinding("Say what it is the result of, as “label: result”.")
        return [
            Phrase(Finding.result(variable, state), "", PhraseForm.RESULT, text) for variable, state in found
        ]


def _result_in(variable: Variable, name: str, rest: str) -> tuple[str, str]:
    """The result in what follows a name, and a doubt if a dash before it may be a minus sign."""
    result = " ".join(re.sub(r"^\??\s*(?:[:：=,;]|is\b)?", "", rest).split())
    if not result:
        raise InvalidFinding(f"{variable.label} has no result here. {_takes(variable)}")
    if name.endswith(".") and rest[0].isdigit():  # "Troponin.04"
        raise InvalidFinding(f"Put a space between {name.rstrip('.')} and its value.")
    if not (dash := re.fullmatch(r"[-–—−]( ?)(.+)", result)):
        return result, ""
    spaced, after, attached = bool(dash[1]), dash[2], rest[0] in "-–—−"
    if not re.match(r"[.,]?\d", after):
        return (result if states_meant(variable, result) else after), ""
    either = f"The dash may be a minus sign. Write “{name} = {after}” or “{name} = -{after}”."
    if can_be_negative(variable) or states_meant(variable, f"-{after}"):
        if spaced or attached:
            raise InvalidFinding(either)
        return result, ""
    if spaced or attached:
        return after, ""
    return result, "" if re.match(r" ?=|: |\t", rest) else either


def _implied(variable: Variable, name: str, form: PhraseForm) -> Phrase:
    """The result that a name alone stands for, or a name after "no"."""
    pairs = zip(variable.states, variable.state_labels, strict=True)
    states = [
        state for state, label in pairs if key(label) in (_PRESENT if form is PhraseForm.NAME else _ABSENT)
    ]
    if len(states) != 1 or (form is PhraseForm.NAME and len(variable.states) > 2):
        raise InvalidFinding(f"Give the result of {variable.label}. {_takes(variable)}")
    doubt = "" if _is_label(variable, name) else f"“{name}” is only the model's name for {variable.label}."
    return Phrase(Finding.result(variable, states[0]), doubt, form)


def _answer(text: str) -> str:
    """The key of a result, without the titre, flag and reference that follow a test's."""
    annotated = _ANNOTATED.fullmatch(" ".join(text.split()))
    return key(annotated[1] if annotated else text)


def _name_key(text: str) -> str:
    """Equal for "CA-125" and "CA 125"."""
    return re.sub(r"(?<=\w)-(?=\w)", " ", key(text))


def _is_label(variable: Variable, text: str) -> bool:
    labels = (variable.label, variable.short_label)
    return _name_key(text.rstrip("? ")) in (_name_key(label.rstrip("? ")) for label in labels)


def _labels_cross(variable: Variable) -> bool:
    """Whether one state's label is another state's name, as where "yes" is shown as "No"."""
    names = list(map(key, variable.states))
    labels = map(key, variable.state_labels)
    return any(label != name and label in names for name, label in zip(names, labels, strict=True))


def _takes(variable: Variable) -> str:
    return f"It takes {'a number, or ' * any(variable.ranges)}one of: {first_few(variable.state_labels)}."


def _tight(text: str) -> str:
    return re.sub(r"(?<=\W) | (?=\W)", "", key(text).replace(">=", "≥").replace("<=", "≤"))
