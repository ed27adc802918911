"""The properties by which BIF's old diagnostic dialect marks faults and tests."""

import math
import re
from collections.abc import Sequence

from workup.formats.readers.bif_blocks import VariableBlock
from workup.formats.readers.tokens import NUMBER, shown
from workup.model.roles import Roles, Test

_ROLE = re.compile(
    r"(hypothesis|observable|mandatory|cost|fault)(?![^\s=])\s*+=?(.*)", re.IGNORECASE | re.DOTALL
)
_FLAGS = ("hypothesis", "observable", "mandatory")


def read_roles(variables: Sequence[VariableBlock], remarks: list[str]) -> Roles:
    """Properties are free text, so one that makes no sense as a role is a remark and not an error."""
    faults, tests = [], []
    for variable in variables:
        flags: set[str] = set()
        faulty: list[str] = []
        cost = 1.0
        for match in filter(None, map(_ROLE.fullmatch, variable.properties)):
            key, value = match[1].lower(), match[2].strip().strip('"')
            if key in _FLAGS and value.lower() in ("", "true", "yes"):
                flags.add(key)
            elif key == "fault" and value in variable.states:
                faulty.append(value)
            elif key == "cost" and NUMBER.fullmatch(value) and 0 <= float(value) < math.inf:
                cost = float(value)
            elif not (key in _FLAGS and value.lower() in ("false", "no")):
                remarks.append(
                    f"The property “{shown(match[0])}” of {variable.name} is not understood, and is left out."
                )
        is_test = not flags.isdisjoint(("observable", "mandatory"))
        # On a test, `fault` can only mark the abnormal result.
        if "hypothesis" in flags or (faulty and not is_test):
            faults.append((variable.name, tuple(dict.fromkeys(faulty))))
        if is_test:
            tests.append(Test(variable.name, cost, ask_first="mandatory" in flags))
    return Roles(tuple(faults), tuple(tests))
