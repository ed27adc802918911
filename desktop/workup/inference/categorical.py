"""Inverse transform sampling from many categorical distributions at once."""

import numpy as np

from workup.model.arrays import Floats, Indices, pick

_RANGE = 1 << 31
"""Draws are 31 random bits: half the work of a float, and finer than any sample can tell."""
_FEW_STATES = 8
"""Up to here, comparing with each state's limit is quicker than bisecting."""


class CategoricalSampler:
    """`weights` is (states, distributions). A weight of 0 is never drawn."""

    def __init__(self, weights: Floats) -> None:
        count, width = weights.shape
        if count > width:
            running = weights.cumsum(axis=0)
        else:
            running = np.array(weights, order="C")
            for state in range(1, count):  # many times quicker than cumsum along the first axis
                running[state] += running[state - 1]
        running /= np.where(running[-1] > 0, running[-1], 1)
        self._limits = (running[:-1] * _RANGE).astype(np.uint32)
        self._bits = (count - 1).bit_length() if count > _FEW_STATES else 0
        if self._bits:
            # Padded to a power of two, so that all draws bisect in step.
            padded = np.full((width, 1 << self._bits), _RANGE, dtype=np.uint32)
            padded[:, : count - 1] = self._limits.T
            self._limits = padded.reshape(-1)

    def sample(self, columns: Indices, rng: np.random.Generator) -> Indices:
        """A state for each entry of `columns`, from that distribution."""
        count = len(columns)
        uniform = np.asarray(rng.bit_generator.random_raw(-(-count // 2))).view(np.uint32)[:count]
        uniform >>= 1
        position = columns.astype(np.intp, copy=bool(self._bits))
        if not self._bits:
            states = np.zeros(count, dtype=np.uint8)
            for limit in self._limits:
                states += (uniform >= (pick(limit, position) if len(limit) > 1 else limit)).view(np.uint8)
            return states
        position <<= self._bits
        for bit in reversed(range(self._bits)):
            position += (uniform >= pick(self._limits[(1 << bit) - 1 :], position)) * (1 << bit)
        position &= (1 << self._bits) - 1
        return position
