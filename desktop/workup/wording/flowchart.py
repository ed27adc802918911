"""A pathway as the boxes of a flowchart: branches that go on alike merged, and the likeliest opened first."""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count

from workup.advice.assessment import Assessment
from workup.advice.pathways.annotated import Annotated, PathwayNode, annotate
from workup.advice.pathways.from_plan import from_plan
from workup.advice.pathways.joint_results import JointResult, joint_results
from workup.inference.cancelling import followed_by

_PREVIEW_NODES = 400
"""More than a tab or a page of a report has room for."""
_PREVIEW_NODES_IN_ROUNDS = 4000
"""A round is one box, but has a node for each of its joint results."""
_PREVIEW_SHARE = 0.01
"""A preview goes on beyond the plan's tree only for this share of the cases or more."""
_MOST_MISFITS = 40


@dataclass(eq=False)
class Box:
    nodes: list[PathwayNode]
    """All that it stands for, the commonest first."""
    result: JointResult | None = None
    """Of the parent's test or round: what leads here."""
    parent: "Box | None" = None
    passed: list[PathwayNode] = field(default_factory=list)
    """The nodes that read those results."""
    under_parent: bool = False
    """Whether it follows a repair that failed, and so continues a list of things to try."""
    below: list["Box"] = field(default_factory=list)
    same_as: "Box | None" = None
    """The box at which its cases go on, in place of boxes below it."""
    joined: bool = False
    """Whether it also counts the cases of boxes that are the same as it."""

    @property
    def node(self) -> PathwayNode:
        return self.nodes[0]

    @cached_property
    def share(self) -> float:
        # Rounding must not make a box that only nearly all cases reach read as 100%, or the reverse.
        whole = self.parent is None or (self.parent.share == 1 and len(self.parent.below) == 1)
        return 1.0 if whole else min(math.fsum(node.share for node in self.nodes), math.nextafter(1, 0))

    @cached_property
    def column(self) -> int:
        return self.parent.column + (not self.under_parent) if self.parent else 0

    @cached_property
    def branches_jointly(self) -> bool:
        """Whether its branches must say which test each result is of."""
        results = (box.result for box in self.below if box.result)
        named = {test for result in results for combination in result.combinations for test in combination}
        return len(self.node.order) > 1 or not named <= {self.node.test}

    def ancestors(self) -> list["Box"]:
        """From the start on."""
        return [*self.parent.ancestors(), self.parent] if self.parent else []


class Flowchart:
    """Holds no Qt object, and so can be made on a worker. Which boxes are open is the caller's to keep."""

    def __init__(self, annotated: Annotated, merged: bool = True) -> None:
        self.annotated, self.case, self.merged = annotated, annotated.case, merged
        self._alike: dict[int, list[PathwayNode]] = defaultdict(list)
        for node in annotated.root.walk():
            # A last test is easier to read repeated than looked up.
            if merged and node.order and _has_further_steps(node):
                self._alike[node.course].append(node)
        self._alike = {course: _commonest_first(nodes) for course, nodes in self._alike.items()}
        self.boxes: list[Box] = []
        self._branches: dict[int, list[JointResult]] = {}
        self.root = self._box([annotated.root], None, None)
        drawn = {box.node.course: box for box in self.boxes if box.below}
        for box in self.boxes:
            if box.node.test and not box.below:
                box.same_as = drawn[box.node.course]

    def _box(self, nodes: list[PathwayNode], result: JointResult | None, parent: Box | None) -> Box:
        """`nodes` are those of the parent, from which the `result` leads to this box's."""
        passed, nodes = result.split(nodes) if result else ([], nodes)
        self.boxes.append(box := Box(_commonest_first(nodes), result, parent, passed))
        box.under_parent = bool(parent and parent.node.test in self.case.setup.repairs and not box.node.fixed)
        if alike := self._alike.get(box.node.course):
            if alike[0] not in nodes:
                return box
            box.nodes, box.joined = alike, len(alike) > len(nodes)
        if box.node.test:
            if (course := box.node.course) not in self._branches:
                repair = box.node.test in self.case.setup.repairs
                self._branches[course] = joint_results(box.node, self.merged and not repair)
            box.below = [self._box(box.nodes, one, box) for one in self._branches[course]]
        return box

    def shown(self, opened: Set[Box]) -> list[Box]:
        """In reading order."""

        def walk(box: Box) -> Iterator[Box]:
            yield box
            for below in box.below if box in opened else ():
                yield from walk(below)

        return list(walk(self.root))

    def opening(self, fits: Callable[[Set[Box]], bool]) -> set[Box]:
        """The commonest boxes that fit. The first is always open."""
        opened: set[Box] = set()
        ticket, misfits = count(), 0
        waiting = [(-1.0, next(ticket), self.root)]
        while waiting and misfits < _MOST_MISFITS:
            *_, box = heapq.heappop(waiting)
            if opened and not fits(opened | {box}):
                misfits += 1
                continue
            opened.add(box)
            for below in box.below:
                if below.below:
                    heapq.heappush(waiting, (-below.share, next(ticket), below))
        return opened

    def opening_of(self, most_boxes: int) -> set[Box]:
        return self.opening(lambda opened: 1 + sum(len(box.below) for box in opened) <= most_boxes)

    def shares(self, opened: Set[Box]) -> tuple[float, float, float]:
        """Of the cases: shown to their end, going on out of sight, and at an end that is not worked out."""
        shown, repairs = self.shown(opened), self.case.setup.repairs
        followed = {node for box in shown for node in box.passed}
        # A fix ends the case, so it needs no box to be followed.
        tried = {node for box in shown if box.node.test in repairs for node in box.nodes}
        ended = hidden = unfinished = 0.0
        waiting = [self.annotated.root]
        while waiting:
            node = waiting.pop()
            if node.test and node in followed:
                waiting += node.branches.values()
            elif node in tried:
                ended += sum(below.share for below in node.branches.values() if below.fixed)
                hidden += sum(below.share for below in node.branches.values() if not below.fixed)
            elif node.test or (node.open_end and node.pathway.cut):
                hidden += node.share
            elif node.open_end:
                unfinished += node.share
            else:
                ended += node.share
        return ended, hidden, unfinished

    def letters(self, opened: Set[Box]) -> dict[Box, str]:
        """Names for the boxes in sight that others refer to: A to Z, then A2."""
        shown = self.shown(opened)
        wanted = {box.same_as for box in shown}
        return {
            box: chr(ord("A") + index % 26) + (str(index // 26 + 1) if index >= 26 else "")
            for index, box in enumerate(box for box in shown if box in wanted)
        }


def plan_flowchart(assessment: Assessment) -> Flowchart | None:
    """The plan's commonest branches; None where there is nothing to plan."""
    plan = assessment.plan
    if plan is None or plan.tree.test is None:
        return None
    most_nodes = _PREVIEW_NODES_IN_ROUNDS if assessment.case.setup.prices_waiting else _PREVIEW_NODES
    with followed_by(lambda _: None):  # its progress is not that of the work that it is part of
        return Flowchart(annotate(assessment.case, from_plan(plan, most_nodes, _PREVIEW_SHARE)))


def _has_further_steps(node: PathwayNode) -> bool:
    """Whether anything is ordered after its test or round."""
    return any(below.order or _has_further_steps(below) for below in node.branches.values())


def _commonest_first(nodes: list[PathwayNode]) -> list[PathwayNode]:
    return sorted(nodes, key=lambda node: -node.share)
