"""BIF, the Bayesian Interchange Format: from its blocks to a network."""

import math
import re
from collections.abc import Mapping, Sequence

import numpy as np

from workup.formats.files import decode
from workup.formats.limits import TableAllowance
from workup.formats.readers.bif_blocks import (
    SYNTAX,
    ProbabilityBlock,
    ProbabilityRow,
    VariableBlock,
    as_one_name,
    read_blocks,
)
from workup.formats.readers.tokens import NUMBER, Tokens, naming_line, shown
from workup.model.arrays import Floats
from workup.model.errors import suggestion
from workup.model.network import Network, Variable, repeated
from workup.model.roles import Roles, Test

_ROLE = re.compile(
    r"(hypothesis|observable|mandatory|cost|fault)(?![^\s=])\s*+=?(.*)", re.IGNORECASE | re.DOTALL
)
_FLAGS = ("hypothesis", "observable", "mandatory")

_COORDINATE = r"\s*([-+]?\d+(?:\.\d*)?(?:[eE][-+]?\d{1,2})?)\s*"
_POSITION = re.compile(rf"position\s*=\s*\"?\({_COORDINATE},{_COORDINATE}\)")
HIDDEN = re.compile(r"workup\s*=\s*hidden")
"""The property that `export` gives a latent variable."""
_FUNCTION = re.compile(r"function\s+\w+")


def read_bif(content: bytes) -> Network:
    tokens = Tokens(decode(content), SYNTAX)
    blocks = read_blocks(tokens)
    declared = _declared(tokens, blocks.variables)
    allowance = TableAllowance()
    variables: dict[str, Variable] = {}
    starts: dict[str, int] = {}
    for block in blocks.probabilities:
        child, *parents = _family(tokens, block, declared)
        if child.name in variables:
            raise tokens.error(f"{child.name} has a second probability block.", block.start)
        allowance.claim(child.name, [len(member.states) for member in (*parents, child)])
        starts[child.name] = block.start
        variables[child.name] = Variable(
            child.name,
            tuple(child.states),
            tuple(parent.name for parent in parents),
            _table(tokens, block, child, parents),
            position=_position(child.properties),
            auxiliary=any(map(HIDDEN.fullmatch, child.properties)),
        )
    for name, declaration in declared.items():
        if name not in variables:
            raise tokens.error(f"{name} has no probability block.", declaration.start)
    remarks: list[str] = []
    roles = _read_roles(blocks.variables, remarks)
    with naming_line(tokens, variables, starts):
        # "unknown" is what bnlearn and pgmpy write for a network without a name.
        title = blocks.name if blocks.name != "unknown" else ""
        comment = "\n".join(blocks.properties)
        return Network((variables[name] for name in declared), title, (), roles, remarks, comment)


def _declared(tokens: Tokens, blocks: Sequence[VariableBlock]) -> dict[str, VariableBlock]:
    declared: dict[str, VariableBlock] = {}
    for block in blocks:
        if block.name in declared:
            raise tokens.error(f"The variable {block.name} is defined twice.", block.start)
        if (twice := repeated(block.states)) is not None:
            raise tokens.error(f"{block.name} lists the state “{twice}” twice.", block.start)
        declared[block.name] = block
    return declared


def _family(
    tokens: Tokens, block: ProbabilityBlock, declared: Mapping[str, VariableBlock]
) -> list[VariableBlock]:
    """The child, then its parents. JavaBayes writes no bar between them."""

    def resolved(words: list[str]) -> list[str]:
        separate = all(word in declared for word in words)
        return as_one_name(words) if not separate and " ".join(words) in declared else words

    before, after = resolved(block.before_bar), resolved(block.after_bar)
    names = before + after
    for name in names:
        if name not in declared:
            raise tokens.error(f"No variable “{name}” is defined.{suggestion(name, declared)}", block.start)
    if after and len(before) > 1:
        raise tokens.error(f"Only one variable can stand before “|”, not {', '.join(before)}.", block.start)
    if (twice := repeated(names)) is not None:
        raise tokens.error(f"The probability block of {names[0]} names {twice} twice.", block.start)
    return [declared[name] for name in names]


def _table(
    tokens: Tokens, block: ProbabilityBlock, child: VariableBlock, parents: Sequence[VariableBlock]
) -> Floats:
    size, sizes = len(child.states), [len(parent.states) for parent in parents]
    if len(parents) == 1 and (whole := block.table_in_order(parents[0].states, size)) is not None:
        return whole
    table = np.full((*sizes, size), np.nan)
    if block.table:
        if block.first_rows or block.later_rows:
            raise tokens.error(f"{child.name} has both a “table” and rows. Keep one of them.", block.start)
        # Unlike in a row, the child's state changes slowest here.
        flat = np.array(_counted(tokens, block.table, table.size, f"The table of {child.name}"))
        return np.moveaxis(flat.reshape(size, *sizes), 0, -1)
    rows = _labelled_rows(tokens, block, child, parents)
    if len(rows) * size < table.size:
        _refuse_function(tokens, block, child)
    if block.default:
        table[...] = _counted(tokens, block.default, size, f"The default row of {child.name}")
    if rows:
        table.reshape(-1, size)[list(rows)] = list(rows.values())
    if (missing := np.isnan(table[..., 0])).any():
        first = np.unravel_index(missing.argmax(), missing.shape)
        given = ", ".join(f"{p.name} = {p.states[i]}" for p, i in zip(parents, first, strict=True))
        lack = f"no row for {given}, and no “default”" if parents else "no numbers"
        raise tokens.error(f"The table of {child.name} has {lack}.", block.start)
    return table


def _labelled_rows(
    tokens: Tokens, block: ProbabilityBlock, child: VariableBlock, parents: Sequence[VariableBlock]
) -> dict[int, list[float]]:
    """The rows by their index in the table, which comes from their labels and not from their order."""
    indices = [{state: i for i, state in enumerate(parent.states)} for parent in parents]
    subject = f"This row of {child.name}"
    rows: dict[int, list[float]] = {}
    for row in block.rows(tokens):
        labels = as_one_name(row.labels) if len(parents) == 1 else row.labels
        if len(labels) != len(parents):
            cause = f"{subject} needs one state per parent, {len(parents)} in all, and has {len(labels)}."
            raise tokens.error(cause, row.start)
        place = 0
        for parent, index, label in zip(parents, indices, labels, strict=True):
            if label not in index:
                cause = f"{subject} names “{label}”, but the states of {parent.name} are: {', '.join(index)}."
                raise tokens.error(cause, row.start)
            place = place * len(index) + index[label]
        if place in rows:
            raise tokens.error(f"{child.name} has a second row for ({', '.join(labels)}).", row.start)
        rows[place] = _counted(tokens, row, len(child.states), subject)
    return rows


def _counted(tokens: Tokens, row: ProbabilityRow, count: int, subject: str) -> list[float]:
    if len(row.numbers) != count:
        raise tokens.error(f"{subject} needs {count} numbers and has {len(row.numbers)}.", row.start)
    return row.numbers


def _refuse_function(tokens: Tokens, block: ProbabilityBlock, child: VariableBlock) -> None:
    """Old files list a few rows under `property function max`. How they combine is not documented."""
    for text in (*block.properties, *child.properties):
        if _FUNCTION.fullmatch(text):
            cause = f"{child.name} leaves rows to “{text}”, which is not supported. Write out every row."
            raise tokens.error(cause, block.start)


def _position(properties: Sequence[str]) -> tuple[float, float] | None:
    match = next(filter(None, map(_POSITION.match, properties)), None)
    return (float(match[1]), float(match[2])) if match else None


def _read_roles(variables: Sequence[VariableBlock], remarks: list[str]) -> Roles:
    """The faults and tests that the properties of BIF's old diagnostic dialect mark.

    Properties are free text, so one that makes no sense as a role is a remark and not an error.
    """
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
