"""A plan as a pathway. Where a sampled plan's tree ends, the policy that its total follows grows it on."""

import heapq
from dataclasses import dataclass, field
from itertools import compress, count

import numpy as np

from workup.advice.assessment import assessments
from workup.advice.criteria import PLAN
from workup.advice.decision import decide
from workup.advice.limits import LIMITS
from workup.advice.pathways.annotated import annotate
from workup.advice.pathways.reading_order import written_down
from workup.advice.planning.continuation import UNPLANNED
from workup.advice.planning.plan import Branch, Plan
from workup.advice.planning.round_continuation import RoundContinuation
from workup.casework.case import Case
from workup.inference.cancelling import checkpoint, report_progress
from workup.model.arrays import Indices
from workup.model.errors import TooLarge
from workup.model.pathway import MOST_NODES, MOST_TESTS_ON_A_PATH, Pathway

MAY_STAY_OPEN = 0.01
"""A sampled plan's pathway grows until a smaller share of the cases is left open."""
_MOST_DRAWN = 2000
_NEGLIGIBLE = 1e-9
_FALL = 2
"""For the progress shown: halving the open share takes about 2 to this power times the nodes."""
_ALIKE, _FEWEST_AT_ONCE, _MOST_AT_ONCE = 3, 16, 512
"""Nodes are looked below together if their shares are within this factor. Near the limit, fewer are."""


def planned_pathway(case: Case, most_nodes: int = MOST_NODES, drawn: bool = False) -> Pathway:
    """Makes the case's plan first. Where no test has a bearing, the pathway is the decision now.

    A pathway that is only to be `drawn` grows beyond the plan's tree no further than a drawing can show.
    """
    steps = assessments(decide(case), PLAN, interim=False, warnings=False)
    assessment = next(step for step in steps if not step.awaits_plan)
    if assessment.no_plan:
        raise TooLarge(assessment.no_plan)
    if not (plan := assessment.plan):
        return Pathway(decision=None if case.setup.repairs else assessment.decision)
    return from_plan(plan, min(most_nodes, _MOST_DRAWN) if drawn and plan.beyond else most_nodes)


def from_plan(plan: Plan, most_nodes: int = MOST_NODES, least_share: float = _NEGLIGIBLE) -> Pathway:
    """The whole strategy, with a branch for each possible result.

    The rarest branches are cut: past `most_nodes` or the limit of work, and where less than `least_share` of
    the cases leave the plan's tree.
    """
    if not plan.optimal:
        plan = plan.completed()  # planning again after each result changes its tree
    grown = _Growth(plan, least_share).pathway(most_nodes)
    return written_down(annotate(plan.tree.tree.objective.case, grown))


@dataclass(eq=False, slots=True)
class _Node:
    results: Indices
    share: float
    depth: int
    branch: Branch | None
    """The same node in the plan's tree, for as long as that says what comes next."""
    unread: tuple[int, ...] = ()
    """The tests of its round that were ordered above, and are not read yet."""
    test: int = -1
    order: tuple[int, ...] = ()
    """The round that starts here, if it has several tests."""
    chances: list[float] = field(default_factory=list)
    """Of each result of `test`."""
    passed_over: bool = False
    """Whether it is too rare to ask what comes next."""
    below: list["_Node"] | None = None
    """One for each result, once they have been looked at."""


class _Growth:
    """Keeps the likeliest tests first. What lies below them is worked out ahead, for many nodes at once."""

    def __init__(self, plan: Plan, least_share: float) -> None:
        self._root, self._objective = plan.tree, plan.tree.tree.objective
        self._beyond = plan.beyond() if plan.beyond and plan.tree.test else None
        self._open = [self._beyond.takes_over(level) for level in plan.tree.tree.levels if self._beyond]
        self._least_share, self._enough = least_share, _may_stay_open(plan) if self._beyond else -1.0
        self._states = [self._objective.case.setup.network[test].states for test in self._objective.tests]
        self._unseen: list[tuple[float, int, _Node]] = []
        """A heap of the nodes with a test that have not been looked below, whether kept yet or not."""
        self._made = 0

    def pathway(self, most_nodes: int) -> Pathway:
        root, ticket = _Node(self._objective.start[0].astype(np.int16), 1.0, 0, self._root), count()
        self._settle([root])
        waiting, kept = [(-1.0, next(ticket), root)] if root.test >= 0 else [], set[_Node]()
        nodes, left, too_deep = 1, 1.0, 0.0
        if self._beyond:
            most_nodes = min(
                most_nodes, LIMITS.pathway_entries // self._objective.case.setup.losses.matrix.shape[1]
            )
        # If the longest work-ups alone leave too many cases open, only the others are still counted.
        while waiting and (counted := left - too_deep * (too_deep >= self._enough)) >= self._enough:
            node = waiting[0][2]
            if (nodes := nodes + len(node.chances)) > most_nodes and kept:
                break
            if node.below is None and self._beyond and self._beyond.ops > LIMITS.pathway_ops:
                break
            if node.below is None and self._beyond:
                report_progress(max(nodes / most_nodes, (self._enough / counted) ** _FALL))
            while node.below is None:
                self._look_below(self._likeliest_unseen(most_nodes) if self._beyond else [node])
            heapq.heappop(waiting)
            kept.add(node)
            left -= node.share
            for child in node.below or ():
                left += child.share * (child.passed_over or child.test >= 0)
                if child.test >= 0 and child.depth < MOST_TESTS_ON_A_PATH:
                    heapq.heappush(waiting, (-child.share, next(ticket), child))
                elif child.test >= 0:
                    too_deep += child.share

        def copied(node: _Node) -> Pathway:
            if node not in kept:
                return Pathway(cut=node.test >= 0 or node.passed_over)
            below = zip(self._states[node.test], map(copied, node.below or ()), strict=True)
            names = self._objective.tests
            return Pathway(names[node.test], dict(below), order=tuple(names[test] for test in node.order))

        return copied(root)

    def _likeliest_unseen(self, most_nodes: int) -> list[_Node]:
        least, nodes = -self._unseen[0][0] / _ALIKE, list[_Node]()
        most = min(max((most_nodes - self._made) // 4, _FEWEST_AT_ONCE), _MOST_AT_ONCE)
        while self._unseen and -self._unseen[0][0] >= least and len(nodes) < most:
            nodes.append(heapq.heappop(self._unseen)[2])
        return nodes

    def _look_below(self, nodes: list[_Node]) -> None:
        checkpoint()
        for node in nodes:
            branches = {branch.state: branch for branch in node.branch.branches} if node.branch else {}
            node.below, unread = [], tuple(test for test in (*node.unread, *node.order) if test != node.test)
            for result, state in enumerate(self._states[node.test]):
                (results := node.results.copy())[node.test] = result
                share = node.share * node.chances[result]
                node.below.append(_Node(results, share, node.depth + 1, branches.get(state), unread))
        self._settle([child for node in nodes for child in node.below or ()])

    def _settle(self, nodes: list[_Node]) -> None:
        """Gives each node its test, and the chances of that test's results."""
        if not self._beyond:
            for node in nodes:
                self._copy_branch(node)
            return
        if nodes and self._objective.repairs.any():
            fixed = self._objective.fixed(np.array([node.results for node in nodes]))
            nodes = list(compress(nodes, ~fixed))
        for node in nodes:
            if node.depth and node.branch and self._open[node.depth][node.branch.index]:
                node.branch = None
            node.passed_over = node.branch is None and node.share < self._least_share
        nodes = [node for node in nodes if not node.passed_over]
        for start in range(0, len(nodes), self._beyond.at_once):
            part = nodes[start : start + self._beyond.at_once]
            planned = np.array([self._planned(node) for node in part])
            states, shares = (
                np.array([node.results for node in part]),
                np.array([node.share for node in part]),
            )
            if isinstance(self._beyond, RoundContinuation) and (free := planned == UNPLANNED).any():
                rounds = self._beyond.next_rounds(states[free], shares[free])
                planned[free] = np.where(rounds.any(axis=1), rounds.argmax(axis=1), -1)
                for node, flags in zip(compress(part, free), rounds, strict=True):
                    node.order = tuple(np.flatnonzero(flags).tolist()) if flags.sum() > 1 else ()
            tests, chances = self._beyond.next_tests(states, planned, shares)
            for place, own in zip(np.flatnonzero(tests >= 0).tolist(), chances, strict=True):
                part[place].test, part[place].chances = int(tests[place]), own.tolist()
        for number, node in enumerate(nodes, self._made):
            if node.test >= 0 and node.depth < MOST_TESTS_ON_A_PATH:
                heapq.heappush(self._unseen, (-node.share, number, node))
        self._made += len(nodes)

    def _planned(self, node: _Node) -> int:
        """Its test as far as the tree says, and sets its round. A round is read to its end."""
        if node.branch:
            node.order = tuple(map(self._objective.tests.index, node.branch.order))
            return _test_at(node.branch)
        return node.unread[0] if node.unread else UNPLANNED

    def _copy_branch(self, node: _Node) -> None:
        if node.branch and node.branch.test:
            node.test = self._planned(node)
            chances = {branch.state: branch.chance for branch in node.branch.branches}
            node.chances = [chances.get(state, 0.0) for state in self._states[node.test]]


def _test_at(branch: Branch) -> int:
    return int(branch.tree.levels[branch.depth].tests[branch.index])


def _may_stay_open(plan: Plan) -> float:
    """The share of cases that a pathway may leave unfinished.

    It is smaller under `value`, if deciding on them at once could add over 2% to the total.
    """
    tree = plan.tree.tree
    now = float(tree.levels[0].totals[0])
    return MAY_STAY_OPEN * (min(1.0, 2 * plan.value.value / now) if now > 0 < plan.value.value else 1.0)
