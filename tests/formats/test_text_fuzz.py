"""Damaged files give a network or our own error. FUZZ_ROUNDS=20000 makes a longer run."""

import os
import random
import re
import time
from pathlib import Path

import pytest

from workup.formats.networks import READERS
from workup.model.errors import WorkupError

FIXTURES = Path(__file__).parents[1] / "fixtures"
ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "300"))
ODD = [
    *(bytes([byte]) for byte in b'{}(),;=|"%#\\\n\0\xff'),
    *b"/* // -1 0 1e999 1e308 nan -infinity @imposs #9 99999999999 node () \xc2\xb2".split(),
    b"9" * 5000,
]


def mutated(content, rng):
    pieces = re.findall(rb"[\w.]+|\s+|.", content)
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(pieces) + 1)
        end = start + rng.choice([0, 1, 1, 1, 3, 20])
        pieces[start:end] = rng.choice([[], [rng.choice(ODD)], [rng.choice(pieces)], pieces[start:end] * 2])
    whole = b"".join(pieces)
    return whole[: rng.randrange(len(whole))] if rng.random() < 0.05 else whole


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["garden.net", "garden.dne", "garden.uai", "awkward.bif"])
def test_mutations(name):
    path = FIXTURES / name
    content, refused = path.read_bytes(), 0
    for seed in range(ROUNDS):
        start = time.process_time()
        try:
            READERS[path.suffix](mutated(content, random.Random(seed)))
        except WorkupError:
            refused += 1
        except Exception as error:
            error.add_note(f"seed {seed}")
            raise
        assert time.process_time() - start < 2, f"seed {seed}"
    assert 0 < refused < ROUNDS
