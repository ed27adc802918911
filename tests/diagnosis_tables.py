"""Models with one variable of diagnoses above tests that are present or absent."""

import numpy as np

import workup
from workup.model.network import Network, Variable

ACTIONS = ("Emergency", "GP", "Self-care")


def from_matrix(diagnoses, chances, priors, more=(), decision=None, **keys):
    """`chances` has P(yes) under each diagnosis, for each test."""
    root = Variable("Diagnosis", tuple(diagnoses), (), np.divide(priors, sum(priors)))
    tests = [
        Variable(name, ("yes", "no"), (root.name,), np.column_stack([row, np.subtract(1.0, row)]))
        for name, row in chances.items()
    ]
    decision = decision or {"rule": "most-probable", "target": root.name}
    return workup.new_case(
        Network([root, *tests, *more]), decision=decision, tests=dict.fromkeys(chances, 1), **keys
    )


def alike_faults(rates, **keys):
    """A result has left only three faults, which the remaining test does not tell apart."""
    chances = {"Dead": [1, 1, 1, 0], "Noise": [0, 0, 0, 1]}
    return from_matrix(["Fuse", "Relay", "Wire", "Pump"], chances, [*rates, 50], **keys).observe(
        "Dead", "yes"
    )


def triage(**keys):
    """30 illnesses with actions. A sign is common in its own illness, and less so in the one before."""
    count = 30
    table = np.maximum(0.9 * np.eye(count) + 0.3 * np.eye(count, k=-1), 0.01)
    action = Variable("Action", ACTIONS, ("Diagnosis",), np.eye(3)[np.arange(count) % 3])
    losses = [0, 5, 8], [100, 0, 3], [200, 10, 0]
    loss = {name: dict(zip(ACTIONS, row, strict=True)) for name, row in zip(ACTIONS, losses, strict=True)}
    return from_matrix(
        [f"Illness {i}" for i in range(count)],
        {f"Sign {i}": row for i, row in enumerate(table)},
        [1] * count,
        [action],
        {"rule": "loss", "target": "Action", "loss": loss},
        **keys,
    )
