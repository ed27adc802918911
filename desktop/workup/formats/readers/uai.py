"""UAI, the format of the inference competitions. Variables and states are named by their index."""

import math
import re

import numpy as np

from workup.formats.files import decode
from workup.formats.limits import TableAllowance
from workup.formats.readers.tokens import Syntax, Tokens, naming_line
from workup.model.network import Network, Variable, repeated

_SYNTAX = Syntax(marks=",", line_comment="#", block_comments=False)
_COUNT = re.compile(r"[0-9]{1,18}")
_ORDER_REMARK = (
    "Tables are read in the standard order, with the last parent changing fastest; "
    "a file written for aGrUM has the first parent fastest, and does not say so."
)


def read_uai(content: bytes) -> Network:
    tokens = Tokens(decode(content), _SYNTAX)
    kind = tokens.take()
    if kind.keyword == "markov":
        raise tokens.error("This is a Markov network, which is not supported.", kind.start)
    if kind.keyword != "bayes":
        raise tokens.unexpected(kind, "“BAYES”")
    allowance = TableAllowance()
    sizes = _sizes(tokens, allowance)
    variables: dict[str, Variable] = {}
    starts: dict[str, int] = {}
    for *parents, child in _scopes(tokens, sizes, allowance):
        name, shape = str(child), [sizes[member] for member in (*parents, child)]
        starts[name] = tokens.peek().start
        if (count := _count(tokens, f"the size of the table of variable {name}")) != math.prod(shape):
            cause = f"The table of variable {name} needs {math.prod(shape)} numbers and declares {count}."
            raise tokens.error(cause, starts[name])
        expected = f"a number in the table of variable {name}"
        table = np.array([tokens.number(tokens.take(), expected) for _ in range(count)]).reshape(shape)
        states = tuple(map(str, range(sizes[child])))
        variables[name] = Variable(name, states, tuple(map(str, parents)), table)
    remarks = [_ORDER_REMARK] if any(len(variable.parents) > 1 for variable in variables.values()) else []
    if tokens.plain_words() or tokens.take().kind != "end":
        remarks.append("What follows the last table is left out.")
    with naming_line(tokens, variables, starts):
        return Network((variables[str(index)] for index in range(len(sizes))), remarks=remarks)


def _count(tokens: Tokens, expected: str, least: int = 0, below: float = math.inf) -> int:
    token = tokens.take()
    if not _COUNT.fullmatch(token.keyword) or not least <= int(token.text) < below:
        raise tokens.unexpected(token, expected)
    return int(token.text)


def _sizes(tokens: Tokens, allowance: TableAllowance) -> list[int]:
    sizes: list[int] = []
    for index in range(_count(tokens, "the number of variables", least=1)):
        sizes.append(_count(tokens, f"the number of states of variable {index}", least=1))
        allowance.claim_states(f"Variable {index}", sizes[-1])
    return sizes


def _scopes(tokens: Tokens, sizes: list[int], allowance: TableAllowance) -> list[list[int]]:
    """In the order of the tables, each with its child last."""
    start = tokens.peek().start
    scopes: dict[int, list[int]] = {}
    for _ in range(_count(tokens, "the number of tables")):
        line = tokens.peek().start
        length = _count(tokens, "the number of variables in a table", least=1, below=len(sizes) + 1)
        expected = f"a variable from 0 to {len(sizes) - 1}"
        scope = [_count(tokens, expected, below=len(sizes)) for _ in range(length)]
        if (twice := repeated(map(str, scope))) is not None:
            raise tokens.error(f"This table names variable {twice} twice.", line)
        if scope[-1] in scopes:
            raise tokens.error(
                f"Variable {scope[-1]} has a second table. A table lists its child last.", line
            )
        allowance.claim(f"variable {scope[-1]}", [sizes[member] for member in scope])
        scopes[scope[-1]] = scope
    for index in range(len(sizes)):
        if index not in scopes:
            raise tokens.error(f"Variable {index} has no table.", start)
    return list(scopes.values())
