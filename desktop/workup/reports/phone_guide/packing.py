"""The steps of a guide as the page reads them. What several have in common is stored once."""

import json
from collections.abc import Hashable
from typing import Any

from workup.reports.phone_guide.answers import Answers, joined
from workup.reports.phone_guide.steps import GuideStep, StepHead

CUT = -1
"""In place of the index of a step that the guide does not hold."""
_INDEX = len("99999,")


def as_json(value: object) -> str:
    """Safe inside a script element, which the text `</script>` would end."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return text.replace("<", "\\u003c")


def size_of(value: object) -> int:
    return len(as_json(value).encode(errors="replace")) + 1


class PackedSteps:
    def __init__(self) -> None:
        self._parts: dict[Hashable, int] = {}
        self._indices: dict[Answers, int] = {}
        self._steps: list[tuple[list[Any], GuideStep]] = []
        self.size = 0
        """In bytes, at most."""

    def __len__(self) -> int:
        return len(self._steps)

    def __contains__(self, answers: Answers) -> bool:
        return answers in self._indices

    def add(self, answers: Answers, step: GuideStep, room: int) -> bool:
        """False, with nothing added, if the size would pass `room`."""
        parts = step.head, step.prospect, step.grounds, *step.rows, *(one.about for one in step.questions)
        new = {part: None for part in parts if part not in self._parts}
        widest = len(str(len(self._parts) + len(new))) + 1
        links = sum(len("[],") + _INDEX * len(one.branches) for one in step.questions)
        size = sum(size_of(_written(part)) for part in new) + len("[[]],") + widest * len(parts) + links
        if self.size + size > room:
            return False
        self.size += size
        self._parts |= {part: index for index, part in enumerate(new, len(self._parts))}
        texts = [self._parts[part] for part in parts[:3]]
        self._indices[answers] = len(self._steps)
        self._steps.append(([*texts, [self._parts[row] for row in step.rows]], step))
        return True

    def to_dict(self) -> dict[str, Any]:
        """A step is [head, prospect, grounds, [rows], questions…], and a question [about, next steps…]."""
        steps = []
        for answers, (shown, step) in zip(self._indices, self._steps, strict=True):
            questions = (
                [
                    self._parts[one.about],
                    *(to and self._indices.get(joined(answers, to.answers), CUT) for to in one.branches),
                ]
                for one in step.questions
            )
            steps.append([*shown, *questions])
        return {"parts": list(map(_written, self._parts)), "steps": steps}


def _written(part: Hashable) -> object:
    """A head is written with its keys, for the page's sake. Rows are too many for that."""
    return part._asdict() if isinstance(part, StepHead) else part
