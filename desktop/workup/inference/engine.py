"""The one way to ask for exact inference. The layers above construct no engine themselves."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workup.inference.batched import BatchedElimination
from workup.inference.buckets import MOST_ENTRIES, BucketTree
from workup.inference.derivatives import log_derivatives
from workup.inference.drawn_tables import DrawnTables
from workup.inference.elimination import BucketElimination
from workup.inference.factors import Factor, Scope, case_factors
from workup.inference.partial_results import PartialResultElimination
from workup.inference.star import Star, hub_of, likelihoods_given
from workup.inference.star_futures import MANY_TESTS, StarFutures
from workup.inference.wide import WideElimination
from workup.model.arrays import Floats, Indices
from workup.model.errors import TooLarge
from workup.model.findings import Finding
from workup.model.influence_diagram import require_decisions
from workup.model.network import Network

FutureSolver = BatchedElimination | StarFutures


@dataclass(frozen=True, eq=False)
class Inference:
    """Queries on a network given findings. Each prunes the barren variables that it does not need."""

    network: Network
    findings: Sequence[Finding] = ()

    def given(self, *findings: Finding) -> "Inference":
        """With these findings added, in place of any on the same variables."""
        merged = {finding.variable: finding for finding in (*self.findings, *findings)}
        return Inference(self.network, tuple(merged.values()))

    @cached_property
    def log_evidence(self) -> float:
        """log P(findings); minus infinity if they are impossible."""
        try:
            return self.eliminate().log_evidence if self.findings else 0.0
        except TooLarge:
            return WideElimination(self._factors(), self.network.sizes).log_evidence

    def marginals(self, names: Sequence[str]) -> dict[str, Floats]:
        require_decisions(self.network, self.findings, names)
        joints = self.joints([(name,) for name in names])
        return {name: joint / joint.sum() for name, joint in zip(names, joints, strict=True)}

    def joints(self, queries: Sequence[Scope], joint_with: Scope = ()) -> list[Floats]:
        """Each query's posterior jointly with `joint_with`. Reaches wider networks than `eliminate` does."""
        with suppress(TooLarge):
            return self.eliminate(queries, joint_with).joints()
        if len(queries) > 1 and self._is_cheap(joint_with, len(queries)):
            # What is barren for all queries but one then widens only that one's elimination.
            return [self.joints([query], joint_with)[0] for query in queries]
        factors = self._factors(*queries, joint_with)
        return WideElimination(factors, self.network.sizes, queries, joint_with).joints()

    def _is_cheap(self, scope: Scope, times: int) -> bool:
        shapes = [factor.scope for factor in self._factors(scope)]
        with suppress(TooLarge):
            return BucketTree(shapes, self.network.sizes, scope).entries * times <= MOST_ENTRIES
        return False

    def sample(self, names: Sequence[str], count: int, rng: np.random.Generator) -> Indices:
        """Instantiations from the exact posterior, shaped (names, count)."""
        return self.eliminate([(name,) for name in names]).sample(names, np.zeros(count, dtype=np.intp), rng)

    def eliminate(
        self, queries: Sequence[Scope] = (), joint_with: Scope = (), selector_scopes: Sequence[Scope] = ()
    ) -> BucketElimination:
        """For the posterior of each query. See `BucketElimination` for the other two arguments."""
        factors = self._factors(*queries, joint_with, *selector_scopes)
        return BucketElimination(factors, self.network.sizes, queries, joint_with, selector_scopes)

    def star(self, scopes: Sequence[Scope], tests: Sequence[str]) -> Star | None:
        """The tests as plain matrices, if they are independent given their unobserved parents."""
        if not (hub := hub_of(self.network, self.findings, scopes, tests)):
            return None
        queries = () if list(scopes) == [hub] else scopes
        try:
            elimination = self.eliminate(queries, hub)
        except TooLarge:
            return None
        if elimination.log_evidence == -np.inf:
            return None
        posterior = elimination.root_marginal
        given = elimination.joints(np.ones_like(posterior)) if queries else []
        return Star(
            log_evidence=elimination.log_evidence,
            log_posterior=elimination.log_root.reshape(-1) - elimination.log_evidence,
            posterior=posterior.reshape(-1),
            likelihoods=likelihoods_given(self.network, self.findings, hub, tests),
            starts=np.cumsum([0, *(self.network.sizes[test] for test in tests)]),
            entries=np.vstack([joint.reshape(-1, posterior.size) for joint in given]) if given else None,
        )

    def over_futures(
        self, scopes: Sequence[Scope], tests: Sequence[str], star: Star | None = None
    ) -> FutureSolver:
        """For the posterior of each scope under many instantiations of all these tests.

        `star` is their `star`, if the caller has it already.
        """
        if len(tests) >= MANY_TESTS and (star := star or self.star(scopes, tests)):
            return StarFutures(star)
        return BatchedElimination(self._factors(*scopes, tests), self.network.sizes, scopes, tests)

    def over_partial_results(self, scopes: Sequence[Scope], tests: Sequence[str]) -> PartialResultElimination:
        """The same where each instantiation may leave tests out."""
        return PartialResultElimination(self._factors(*scopes, tests), self.network.sizes, scopes, tests)

    def over_drawn_tables(self, scopes: Sequence[Scope]) -> DrawnTables:
        """For the posterior of each scope under many draws of the CPTs that have sample sizes."""
        return DrawnTables(self.network, self.findings, scopes)

    def log_derivatives(self, scope: Scope, weights: Floats, asked: Sequence[str]) -> dict[str, Floats]:
        """Of weighted sums over `scope`, by every table entry: see `derivatives.log_derivatives`."""
        return log_derivatives(self.network, self.findings, scope, weights, asked)

    def _factors(self, *scopes: Sequence[str]) -> list[Factor]:
        return case_factors(self.network, self.findings, [name for scope in scopes for name in scope])
