"""NET, for Hugin and SamIam. pgmpy's writer has no decisions or utilities, and rounds the tables."""

import re
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from workup.formats.net_text import needs_codes, spellings
from workup.formats.readers.net import HIDDEN, OPEN_END, SMILE, STATE_LABELS, UNIT
from workup.formats.writers.export import (
    Export,
    boundaries,
    has_state_labels,
    identifier,
    lost_from,
    lost_in_detail,
    numbers,
    positions,
    renamed,
    row_texts,
)
from workup.model.arrays import Floats
from workup.model.labels import remark_on
from workup.model.network import Network, Variable
from workup.model.roles import Roles

_KEPT = ("labels", "comments", "units", "numeric ranges", "diagnostic roles", "sample sizes")
_KEYWORDS = {
    *("net", "class", "node", "decision", "utility", "potential", "discrete", "continuous", "function"),
    *("instance", "temporal", "data", "states", "label", "position", "subtype", "number", "boolean"),
    *("interval", "normal", "infinity", "true", "false", "experience", "nan"),
}
# Hugin takes any text without quotes. pgmpy takes printable ASCII, and splits at blanks, commas and brackets.
_PLAIN_STATE = re.compile(r"(?!.*/[/*])[-A-Za-z0-9_<>=+.%/:?&*]+")


def write_net(network: Network) -> Export:
    fitted, remarks = renamed(network, partial(identifier, keywords=_KEYWORDS), _state)
    places = positions(fitted)
    bottom = max(y for _, y in places.values()) + min(y for _, y in places.values())
    where = {name: f"({x} {bottom - y})" for name, (x, y) in places.items()}  # Hugin's y points up
    about = {"node_size": "(120 40)"} | _texts({"name": network.name, "HR_Desc": network.comment})
    blocks = [_block("net", about)]
    for v in fitted:
        fields = _texts({"label": v.label}) | {"position": where[v.name]} | _fields(v)
        blocks.append(
            _block(f"{'decision' if v.decision else 'node'} {v.name}", fields | _role(v, fitted.roles))
        )
    for u in fitted.utilities:
        blocks.append(_block(f"utility {u.name}", _texts({"label": u.label}) | {"position": where[u.name]}))
    for v in fitted:
        tables = {} if v.decision else {"data": _nested(v.cpt)}
        if (sizes := _experience(v)) is not None:
            tables["experience"] = _nested(np.atleast_1d(sizes))
        blocks.append(_potential(v.name, (*v.parents, *v.informational_parents), tables))
    blocks += [
        _potential(u.name, u.parents, {"data": _nested(np.atleast_1d(u.table))}) for u in fitted.utilities
    ]
    partly = (v.label for v in network if v.sample_sizes is not None and _experience(v) is None)
    remarks += remark_on("Sample sizes are left out where some rows are exact: {}.", partly)
    coded = (v.label for v in network if any(map(needs_codes, (v.label, *v.state_labels))))
    remarks += remark_on("The file is ASCII, so other programs show codes for characters in: {}.", coded)
    remarks += [*lost_in_detail(network), *lost_from(network, _KEPT)]
    return Export("\n".join(blocks).encode(), fitted, remarks)


def _state(name: str) -> str:
    return name if _PLAIN_STATE.fullmatch(name) else identifier(name)


def _experience(variable: Variable) -> Floats | None:
    sizes = variable.sample_sizes
    return sizes if sizes is not None and np.isfinite(sizes).all() else None


def _fields(variable: Variable) -> dict[str, str]:
    fields = {"states": f"({' '.join(map(_quoted, variable.states))})"}
    if ends := boundaries(variable):
        finite = np.nan_to_num(ends, neginf=-OPEN_END, posinf=OPEN_END)
        fields |= {"subtype": "interval", "state_values": f"({numbers(finite)})"}
    texts = {"HR_Desc": variable.comment, UNIT: variable.unit, HIDDEN: "true" * variable.auxiliary}
    if has_state_labels(variable):
        texts |= {f"HR_State_{i}": label for i, label in enumerate(variable.state_labels)}
        texts[STATE_LABELS] = "true"
    return fields | _texts(texts)


def _role(variable: Variable, roles: Roles) -> dict[str, str]:
    """In SamIam's attributes, which Hugin carries along."""
    if (faulty := dict(roles.faults).get(variable.name)) is not None:
        flags = f"[{', '.join(str(int(state in faulty)) for state in variable.states)}]" if faulty else ""
        return _texts({"diagnosistype": "TARGET", f"{SMILE}FAULT_STATES": flags})
    if test := next((test for test in roles.tests if test.name == variable.name), None):
        return _texts({"diagnosistype": "OBSERVATION", f"{SMILE}MANDATORY": "true" * test.ask_first})
    return {}


def _potential(name: str, parents: Sequence[str], tables: Mapping[str, str]) -> str:
    family = f"{name} | {' '.join(parents)}" if parents else name
    return _block(f"potential ({family})".replace("node ", "node\n"), tables)  # pgmpy would see a declaration


def _block(header: str, fields: Mapping[str, str]) -> str:
    return f"{header}\n{{\n" + "".join(f"    {key} = {value};\n" for key, value in fields.items()) + "}\n"


def _nested(table: Floats) -> str:
    if table.ndim == 1:
        return f"({numbers(table)})"
    rows = map(_nested, table) if table.ndim > 2 else map("({})".format, row_texts(table))
    return "(" + "\n        ".join(rows) + ")"


def _texts(texts: Mapping[str, str]) -> dict[str, str]:
    return {
        name: _quoted(spelt)
        for key, text in texts.items()
        if text
        for name, spelt in spellings(key, text).items()
    }


def _quoted(text: str) -> str:
    return f'"{text}"'
