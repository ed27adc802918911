"""Adds the line number to an error that `Network` raises about a table."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from workup.formats.readers.tokens import Tokens
from workup.model.errors import InvalidNetwork
from workup.model.network import Network, Variable


@contextmanager
def naming_line(
    tokens: Tokens, variables: Mapping[str, Variable], starts: Mapping[str, int]
) -> Iterator[None]:
    """If the network made inside is invalid, checks each table alone to raise with the faulty line."""
    try:
        yield
    except InvalidNetwork:
        for name, variable in variables.items():
            parents = [_as_root(variables[parent]) for parent in variable.parents]
            try:
                Network([replace(variable, informational_parents=()), *parents])
            except InvalidNetwork as error:
                raise tokens.error(str(error), starts[name]) from None
        raise


def _as_root(variable: Variable) -> Variable:
    return Variable(variable.name, variable.states, (), np.ones(len(variable.states)) / len(variable.states))
