"""One finding in a few words: "age 54", "no jaundice", "female". What is not certain is refused."""

import re
from collections import defaultdict
from contextlib import suppress

from workup.entry.typed_values import VALUE, Reading, read_value
from workup.model.errors import InvalidFinding, WorkupError, suggestion
from workup.model.findings import Finding
from workup.model.labels import first_few
from workup.model.network import Network, Variable
from workup.tables.spellings import NO, YES
from workup.tables.table import key

NEGATION = re.compile(r"(?:no|not|without|denies)\b:?\s*", re.IGNORECASE)
_PRESENT, _ABSENT = {"yes", "present", "true"}, {"no", "absent", "false", "none"}
"""Positive and negative are left out: "no CT" may mean that none was done."""
_OF_ANYTHING = YES | NO | {"normal", "abnormal", "high", "low", "raised", "none", "mild", "moderate"}
_OF_ANYTHING |= {"severe", "intermediate", "medium", "other", "unknown", "active", "persistent"}
_BREAK = re.compile(r"(?<=\W)|(?=\W)|$")
_ONE_UNIT = re.compile(r"(?:[x×] ?)?\S*(?: hg)?", re.IGNORECASE)


def is_label(variable: Variable, text: str) -> bool:
    return key(text.rstrip("? ")) in (key(one.rstrip("? ")) for one in (variable.label, variable.short_label))


def states_meant(variable: Variable, text: str) -> list[str]:
    """By label, else by name, else by another word for yes or no."""
    pairs = list(zip(variable.states, variable.state_labels, strict=True))
    if found := (
        [state for state, label in pairs if label == text]
        or [state for state, label in pairs if _tight(label) == _tight(text)]
        or [state for state in variable.states if _tight(state) == _tight(text)]
    ):
        return [text] if text in found else found
    if any("+" in label and label not in YES for _, label in pairs):  # "+" is then a grade
        return []
    words = next((words for words in (YES, NO) if key(text) in words), ())
    return [state for state, label in pairs if key(label) in words]


def read_result(variable: Variable, called: str, text: str) -> Reading:
    """A state, or a measured value with or without its unit. `called` is how the variable was named."""
    states, value = states_meant(variable, text), VALUE.fullmatch(text) if any(variable.ranges) else None
    if len(states) == 1:
        if not is_label(variable, called) and _labels_cross(variable):
            raise InvalidFinding(
                f"The labels of {called} are not its states' names. Call it “{variable.label}”."
            )
        named = Finding.result(variable, states[0])
        with suppress(WorkupError):
            if value and not (value["bound"] or value["unit"]):
                named = read_value(variable, text).finding
        if named.state_index != variable.index_of(states[0]):
            raise InvalidFinding(
                f"For {variable.label}, {text} names one result and lies in another's range."
            )
        return Reading(Finding.result(variable, states[0]))
    if value and (variable.unit or _ONE_UNIT.fullmatch(value["unit"] or "")):
        return read_value(variable, text)
    raise InvalidFinding(f"“{text}” is no result of {variable.label}. {_takes(variable)}")


class Phrases:
    def __init__(self, network: Network) -> None:
        self._names: dict[str, dict[str, Variable]] = defaultdict(dict)
        self._states: dict[str, list[tuple[Variable, str]]] = defaultdict(list)
        for variable in network.visible:
            for text in (variable.name, variable.label, variable.short_label):
                self._names[key(text.rstrip("? "))][variable.name] = variable
            for state, label in zip(variable.states, variable.state_labels, strict=True):
                if label[:1].isalpha():
                    self._states[key(label)].append((variable, state))
        self._labels = [variable.label for variable in network.visible]
        texts = [*self._names, *self._states, *(text for v in network.visible for text in v.state_labels)]
        self._longest = max(map(len, texts)) + 10
        self.most_commas = 2 * max(text.count(",") for text in texts)
        """That one phrase can hold: those of a label and of a result."""

    def named(self, text: str) -> list[Variable]:
        return list(self._names.get(key(text), {}).values())

    def read(self, text: str) -> Reading:
        """Tries each phrase pattern. Raises unless those that match agree on one finding."""
        readings, faults = [], []
        for way in (self._negated, self._name_first, self._result_first, self._result_alone):
            try:
                readings += way(text)
            except WorkupError as error:
                faults.append(str(error))
        different = {reading.finding: reading for reading in readings}
        if len(different) > 1:
            raise InvalidFinding("It can be read in more than one way. Write it as “label: result”.")
        if different:
            return readings[0]
        if faults:
            raise InvalidFinding(faults[0])
        if negation := NEGATION.match(text):
            advice = suggestion(text[negation.end() :].capitalize(), self._labels)
            raise InvalidFinding(f"It is not clear what is denied.{advice or ' Give each its own “no”.'}")
        start = re.split(r"[:=\t]|\s[<>≤≥\d]", text)[0]
        raise InvalidFinding(f"Nothing has this label.{suggestion(start.capitalize(), self._labels)}")

    def _one(self, text: str) -> Variable | None:
        if len(named := self.named(text)) > 1:
            raise InvalidFinding(f"It could be {first_few([v.label for v in named], separator=' or ')}.")
        return named[0] if named else None

    def _breaks(self, text: str) -> list[int]:
        return [match.start() for match in _BREAK.finditer(text) if 0 < match.start() <= self._longest]

    def _negated(self, text: str) -> list[Reading]:
        name = text[negation.end() :] if (negation := NEGATION.match(text)) else ""
        return [_implied(variable, name, _ABSENT)] if name and (variable := self._one(name)) else []

    def _name_first(self, text: str) -> list[Reading]:
        """The longest name counts, so that "CA 125" is not a CA of 125."""
        for end in reversed(self._breaks(text)):
            if not text[end - 1].isspace() and (variable := self._one(text[:end])):
                if not text[end:].strip(" "):
                    return [_implied(variable, text, _PRESENT)]
                result = " ".join(re.sub(r"^\??\s*(?:[:=,;]|is\b)?", "", text[end:]).split())
                if not any(span and span.low < 0 for span in variable.ranges):  # else it may be a minus
                    result = re.sub(r"^[-–—] ", "", result)
                if not result:
                    raise InvalidFinding(f"{variable.label} has no result here. {_takes(variable)}")
                return [read_result(variable, text[:end], result)]
        return []

    def _result_first(self, text: str) -> list[Reading]:
        """As in "positive D-dimer"."""
        return [
            read_result(variable, text[end:], text[:end])
            for end in self._breaks(text)
            if text[end : end + 1] == " " and len(text[:end]) > 1 and not NEGATION.match(text)
            for variable in self.named(text[end:])
            if text[0].isalpha() and states_meant(variable, text[:end])
        ]

    def _result_alone(self, text: str) -> list[Reading]:
        found = self._states.get(key(text), [])
        if len(found) > 1 or (found and (key(text) in _OF_ANYTHING or len(text) < 3)):
            raise InvalidFinding("Say what it is the result of, as “label: result”.")
        return [Reading(Finding.result(variable, state)) for variable, state in found]


def _implied(variable: Variable, name: str, words: set[str]) -> Reading:
    """The result that a name alone stands for, or a name after "no"."""
    pairs = zip(variable.states, variable.state_labels, strict=True)
    states = [state for state, label in pairs if key(label) in words]
    if len(states) != 1 or (words is _PRESENT and len(variable.states) > 2):
        raise InvalidFinding(f"Give the result of {variable.label}. {_takes(variable)}")
    doubt = "" if is_label(variable, name) else f"“{name}” is only the model's name for {variable.label}."
    return Reading(Finding.result(variable, states[0]), doubt)


def _labels_cross(variable: Variable) -> bool:
    """Whether one state's label is another state's name, as where "yes" is shown as "No"."""
    names = list(map(key, variable.states))
    labels = map(key, variable.state_labels)
    return any(label != name and label in names for name, label in zip(names, labels, strict=True))


def _takes(variable: Variable) -> str:
    return f"It takes {'a number, or ' * any(variable.ranges)}one of: {first_few(variable.state_labels)}."


def _tight(text: str) -> str:
    return re.sub(r"(?<=\W) | (?=\W)", "", key(text).replace(">=", "≥").replace("<=", "≤"))
