"""Derivatives by every table entry from one backward pass over the bucket tree (Darwiche 2003).

Nothing is divided by an entry, so entries of 0 have their derivatives too.
"""

from collections.abc import Sequence

import numpy as np

from workup.inference.buckets import Bucket, BucketTree, check_entries
from workup.inference.cancelling import checkpoint
from workup.inference.factors import Factor, Scope, case_factors, expand, log_normalise, log_product
from workup.model.arrays import Floats
from workup.model.findings import Finding, observed_states
from workup.model.network import Network

_BATCH = "\0batch"
_ENTRIES_AT_ONCE = 8_000_000


def log_derivatives(
    network: Network, findings: Sequence[Finding], scope: Scope, weights: Floats, asked: Sequence[str]
) -> dict[str, Floats]:
    """For each row w of `weights`: log(∂ Σₛ w(s) P(s, findings) / ∂ entry), less log P(findings).

    `weights` is (rows, *scope), with nothing negative. Each result is (rows, *table), for the ancestors of
    the findings and of `asked`, which must cover `scope`.
    """
    factors = case_factors(network, findings, asked)
    tree = BucketTree([factor.scope for factor in factors], network.sizes, scope)
    variables = network.ancestral([*asked, *(finding.variable for finding in findings)])
    check_entries(len(weights) * sum(variable.cpt.size for variable in variables))
    inputs: dict[Bucket, list[Factor]] = {}
    messages: dict[Bucket, Factor] = {}
    for bucket in (*tree.buckets, tree.root):
        checkpoint()
        inputs[bucket] = [*(factors[i] for i in bucket.factors), *map(messages.pop, bucket.children)]
        if bucket is not tree.root:
            product = log_product(inputs[bucket], bucket.clique)
            messages[bucket] = Factor(bucket.separator, log_normalise(product)[1])
    log_evidence = log_normalise(log_product(inputs[tree.root], scope).reshape(-1))[1]
    with np.errstate(divide="ignore"):
        seeds = np.log(weights) - log_evidence
    known = observed_states(findings)
    found = {v.name: np.full((len(weights), *v.cpt.shape), -np.inf) for v in variables}
    step = max(_ENTRIES_AT_ONCE // tree.entries, 1)
    for start in range(0, len(weights), step):
        rows = slice(start, start + step)
        by_factor = _backward(tree, inputs, Factor((_BATCH, *scope), seeds[rows]))
        for index, variable in enumerate(variables):  # `case_factors` lists their tables first
            where = (known.get(name, slice(None)) for name in (*variable.parents, variable.name))
            found[variable.name][(rows, *where)] = by_factor[index]
    return found


def _backward(tree: BucketTree, inputs: dict[Bucket, list[Factor]], seed: Factor) -> dict[int, Floats]:
    """An input's derivative is that of its bucket's message times the other inputs, summed to its scope."""
    found: dict[int, Floats] = {}
    waiting = [(tree.root, seed)]
    while waiting:
        checkpoint()
        bucket, outer = waiting.pop()
        clique = (_BATCH, *bucket.clique)
        tables = [expand(one.values, one.scope, clique) for one in inputs[bucket]]
        after: list[Floats] = [np.zeros(())]
        for table in reversed(tables[1:]):
            after.append(after[-1] + table)
        before = expand(outer.values, outer.scope, clique)
        for place, (one, table) in enumerate(zip(inputs[bucket], tables, strict=True)):
            summed = _log_sum_to(before + after.pop(), clique, (_BATCH, *one.scope))
            before = before + table
            if place < len(bucket.factors):
                found[bucket.factors[place]] = summed
            else:
                child = bucket.children[place - len(bucket.factors)]
                waiting.append((child, Factor((_BATCH, *one.scope), summed)))
    return found


def _log_sum_to(values: Floats, scope: Scope, narrower: Scope) -> Floats:
    summed_out = tuple(name for name in scope if name not in narrower)
    ordered = expand(values, scope, (*summed_out, *narrower))
    if not summed_out:
        return ordered
    return log_normalise(ordered.reshape(-1, *ordered.shape[len(summed_out) :]))[1]
