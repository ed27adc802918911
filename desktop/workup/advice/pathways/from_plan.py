"""A plan as a pathway."""

import heapq
from collections.abc import Mapping
from itertools import count

from workup.advice.assessment import assessments
from workup.advice.criteria import PLAN
from workup.advice.decision import decide
from workup.advice.pathways.annotated import PathwayNode, annotate
from workup.advice.planning.plan import Branch, Plan
from workup.casework.case import Case
from workup.model.errors import TooLarge
from workup.model.pathway import MOST_NODES, MOST_TESTS_ON_A_PATH, Pathway


def planned_pathway(case: Case, most_nodes: int = MOST_NODES) -> Pathway:
    """Makes the case's plan first. Where no test has a bearing, the pathway is the decision now."""
    # A sampled plan's figures can take far longer than its tree, and are not waited for.
    steps = assessments(decide(case), PLAN, interim=False, warnings=False)
    assessment = next(step for step in steps if not step.awaits_plan)
    if assessment.no_plan:
        raise TooLarge(assessment.no_plan)
    return (
        from_plan(assessment.plan, most_nodes) if assessment.plan else Pathway(decision=assessment.decision)
    )


def from_plan(plan: Plan, most_nodes: int = MOST_NODES) -> Pathway:
    """The whole strategy, with a branch for each possible result. Past `most_nodes`, the rarest are cut."""
    if plan.exact and not plan.optimal:
        plan = plan.completed()  # planning again after each result changes its tree
    case = plan.tree.tree.objective.case
    network = case.setup.network
    kept = _commonest(plan.tree, most_nodes, network.sizes)

    def copied(branch: Branch | None) -> Pathway:
        if branch is None or branch.test is None:
            return Pathway(unfinished=branch is None or branch.unfinished)
        if branch not in kept:
            return Pathway(cut=True)
        below = {child.state: child for child in branch.branches}
        return Pathway(branch.test, {s: copied(below.get(s)) for s in network[branch.test].states})

    def decided(node: PathwayNode) -> Pathway:
        """With exact decisions, which a sample does not give, and without results that cannot occur."""
        if node.test is None:
            return node.pathway if node.open_end else Pathway(decision=node.decision)
        return Pathway(node.test, {state: decided(branch) for state, branch in node.branches.items()})

    return decided(annotate(case, copied(plan.tree)).root)


def _commonest(root: Branch, most_nodes: int, sizes: Mapping[str, int]) -> set[Branch]:
    """The nodes that keep their test, likeliest first. The root always does."""
    kept: set[Branch] = set()
    ticket, nodes = count(), 1
    waiting = [(-1.0, next(ticket), root)]
    while waiting:
        share, _, node = heapq.heappop(waiting)
        if node.test is None or node.depth >= MOST_TESTS_ON_A_PATH:
            continue
        if (nodes := nodes + sizes[node.test]) > most_nodes and kept:
            break
        kept.add(node)
        for child in node.branches:
            heapq.heappush(waiting, (share * child.chance, next(ticket), child))
    return kept
