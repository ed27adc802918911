"""A network as JSON, with nothing lost: in a case file, or as a file for a network that came from none."""

from collections.abc import Mapping
from functools import cache

import msgspec
import numpy as np
from msgspec.structs import asdict

from workup.formats.case_schema import (
    LearnedTableSpec,
    NetworkSpec,
    StoredFilter,
    UtilityNodeSpec,
    VariableSpec,
)
from workup.formats.limits import TableAllowance
from workup.formats.row_filter import RowFilter, save_filters, with_filter
from workup.formats.setup_schema import Spec
from workup.formats.setup_specs import range_from_spec, spec_from_range
from workup.formats.stored_text import with_entered_apart
from workup.formats.variable_specs import (
    items_from_spec,
    keys_from_scale,
    scale_from_keys,
    shaped,
    spec_from_items,
)
from workup.model.arrays import Floats
from workup.model.errors import InvalidNetwork
from workup.model.network import LearnedTable, Network, Utility, Variable
from workup.model.noise import denoised_network
from workup.model.ranges import Scale
from workup.model.repairs import without_repairs

EXTENSION = ".json"
_FORMAT = 1

_Text = list[bytes]
"""JSON in parts, which are joined once, since a table can have many megabytes."""


class _File(Spec):
    workup_network: int
    network: NetworkSpec


def network_json(network: Network) -> bytes:
    """With a line for each key and each row of a table, so that a line-by-line comparison shows a change."""
    network = denoised_network(without_repairs(network))
    spec = spec_from_network(network)
    variables = [_object(one, 3, {"cpt": len(one.states), "sample_sizes": 1}) for one in spec.variables]
    utilities = [
        _object(one, 3, {"table": network.sizes[one.parents[-1]] if one.parents else 1})
        for one in spec.utilities
    ]
    lists = {"variables": variables, "utilities": utilities}
    written = {key: _block(b"[]", items, 2) for key, items in lists.items()}
    head = b'{"workup_network": %d, "network": ' % _FORMAT
    return b"".join([head, *_object(spec, 1, {}, written), b"}\n"])


def _object(spec: Spec, depth: int, widths: Mapping[str, int], written: Mapping[str, _Text] = {}) -> _Text:
    """`widths` gives the length of a row for the fields that are tables, and `written` ready JSON."""
    lines = []
    for name, key, default in _keys(type(spec)):
        if (value := getattr(spec, name)) == default:
            continue
        if name in widths:
            text = _rows(value, widths[name], depth + 1)
        else:
            text = written.get(name) or [msgspec.json.format(msgspec.json.encode(value), indent=0)]
        lines.append([b'"%b": ' % key, *text])
    return _block(b"{}", lines, depth)


@cache
def _keys(kind: type[Spec]) -> list[tuple[str, bytes, object]]:
    """Each field's name, key and default."""
    return [
        (
            one.name,
            one.encode_name.encode(),
            one.default_factory() if callable(one.default_factory) else one.default,
        )
        for one in msgspec.structs.fields(kind)
    ]


def _rows(numbers: list[float | None], width: int, depth: int) -> _Text:
    """The list stays flat. Its text is broken up as an array, since a table can have millions of rows."""
    text = np.frombuffer(msgspec.json.encode(numbers), dtype=np.uint8)[1:-1].copy()
    text[np.flatnonzero(text == ord(","))[width - 1 :: width]] = ord("\n")
    rows = text.tobytes().replace(b",", b", ").replace(b"\n", b",\n" + b" " * depth)
    return _block(b"[]", [[rows]], depth)


def _block(brackets: bytes, lines: list[_Text], depth: int) -> _Text:
    start = b"\n" + b" " * depth
    parts = (part for place, line in enumerate(lines) for part in (b"," * bool(place) + start, *line))
    return [brackets[:1], *parts, start[:-1], brackets[1:]]


def read_network_json(content: bytes) -> Network:
    try:
        file = msgspec.json.decode(content, type=_File)
    except (ValueError, msgspec.DecodeError) as error:
        raise InvalidNetwork(
            f"This is no network of Workup's, or it is damaged, or newer: {error}."
        ) from None
    if file.workup_network > _FORMAT:
        raise InvalidNetwork("This network was saved by a newer Workup. Update Workup to open it.")
    return network_from_spec(file.network)


def spec_from_network(network: Network) -> NetworkSpec:
    """For saving. What recognises single rows goes to the user's private folder instead."""

    def variable_spec(one: Variable) -> VariableSpec:
        fields = keys_from_scale(one.scale)
        fields |= {name: getattr(one, name) for name in VariableSpec.__struct_fields__ if name not in fields}
        fields["checklist"] = spec_from_items(one.checklist)
        fields["cpt"] = one.cpt.reshape(-1).tolist()
        fields["ranges"] = tuple(spec_from_range(span) if span else None for span in one.ranges)
        if one.sample_sizes is not None:
            fields["sample_sizes"] = one.sample_sizes.ravel().tolist()  # msgspec writes infinity as null
        return VariableSpec(**fields)

    variables = list(map(variable_spec, network))
    utilities = [
        UtilityNodeSpec(one.name, one.parents, one.table.reshape(-1).tolist(), one.label, one.position)
        for one in network.utilities
    ]
    save_filters(network.learned_from)
    tables = msgspec.convert(network.learned_from, tuple[LearnedTableSpec, ...], from_attributes=True)
    return NetworkSpec(network.name, variables, utilities, network.remarks, network.comment, tables)


def network_from_spec(spec: NetworkSpec) -> Network:
    sizes = {variable.name: len(variable.states) for variable in spec.variables}
    allowance = TableAllowance()

    def table(name: str, axes: tuple[str, ...], values: list[float]) -> Floats:
        shape = [sizes.get(axis, 0) for axis in axes]
        allowance.claim(name, shape)
        if len(values) != np.prod(shape):
            raise InvalidNetwork(f"The table of {name} does not fit its states and parents.")
        return np.array(values, dtype=float).reshape(shape)

    def variable(one: VariableSpec) -> Variable:
        fields = {name: value for name, value in asdict(one).items() if name not in keys_from_scale(Scale())}
        fields["scale"] = scale_from_keys(one, Scale())
        fields["checklist"] = items_from_spec(one.checklist)
        fields["cpt"] = table(one.name, (*one.parents, one.name), one.cpt)
        fields["ranges"] = tuple(range_from_spec(given) if given else None for given in one.ranges)
        if one.sample_sizes is not None:
            given = [np.inf if n is None else n for n in one.sample_sizes]
            fields["sample_sizes"] = shaped(one.name, given, fields["cpt"].shape[:-1])
        return with_entered_apart(Variable(**fields))

    variables = list(map(variable, spec.variables))
    utilities = [
        Utility(one.name, one.parents, table(one.name, one.parents, one.table), one.label, one.position)
        for one in spec.utilities
    ]
    network = Network(
        variables,
        spec.name,
        utilities,
        remarks=spec.remarks,
        comment=spec.comment,
        learned_from=(LearnedTable(**asdict(one)) for one in spec.learned_from),
    )
    return _with_stored(network, spec.row_filter)


def _with_stored(network: Network, stored: StoredFilter | None) -> Network:
    """Leaves only a digest of each of an older file's filters in the network."""
    if stored is None:
        return network
    table = LearnedTable(stored.variables, count=stored.count, update=stored.update, filter_in_file=True)
    rows = msgspec.convert(vars(stored), RowFilter)
    return with_filter(_with_stored(network, stored.earlier), table, rows)
