"""Checks that a case can follow a pathway, and works out its exact figures, which need no futures."""

import math
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from workup.advice.decision import decide
from workup.advice.objective import COST, MINUTES, Objective, within
from workup.casework.case import Case
from workup.inference.partial_results import NOT_DONE
from workup.model.arrays import Floats, Indices
from workup.model.conditions import Condition
from workup.model.must_not_miss import MustNotMiss
from workup.model.pathway import InvalidPathway, NodePath, Pathway, Steps
from workup.model.repairs import FIXED


@dataclass(eq=False)
class PathwayNode:
    """A node that can occur. Only `annotate` writes to it."""

    pathway: Pathway
    """The part of the pathway that starts at this node."""
    path: NodePath
    share: float
    """The share of all cases that reach it."""
    chance: float
    """Of the result that leads here, given those before it."""
    probability: float
    """Of `Annotated.condition`."""
    belief: Floats
    rule_decision: str
    """What the rule says here."""
    cost: float
    """Of the tests ordered on the way here, read or not, like `harm`. What the case has spent is left out."""
    harm: float
    minutes: float
    """The sum of the longest wait in each round on the way here."""
    past_budget: bool
    """Whether the tests so far cost more than the budget."""
    warnings: dict[MustNotMiss, float]
    """The probability of each condition that must not be missed and is above its level."""
    order: tuple[str, ...] = ()
    """The tests that are ordered here: a round, or the node's test alone. Empty if that was ordered above."""
    fixed: bool = False
    """Whether a repair has fixed the problem, which ends the pathway."""
    gives_up: bool = False
    """Whether a pathway with repairs ends here with the problem not fixed."""
    budget_runs_out: bool = False
    """Whether the node's test is the first on its path that the budget does not cover."""
    branches: dict[str, "PathwayNode"] = field(default_factory=dict)
    """By result, in the test's order."""
    course: int = 0
    """The same for nodes that go on alike, to the same decisions and warnings, and so can be merged."""

    @property
    def test(self) -> str | None:
        return self.pathway.test

    @property
    def decision(self) -> str:
        return self.rule_decision if self.pathway.decision is None else self.pathway.decision

    @property
    def open_end(self) -> bool:
        return (self.pathway.cut or self.pathway.unfinished) and not self.fixed

    @property
    def inside_a_round(self) -> bool:
        """Whether it only reads a result that was ordered above."""
        return self.test is not None and not self.order

    def walk(self) -> Iterator["PathwayNode"]:
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.branches.values())

    def merged_branches(self) -> list[dict[str, "PathwayNode"]]:
        """The branches in groups. Those of a group have the same further tests, decisions and warnings."""
        groups: dict[int, dict[str, PathwayNode]] = {}
        for state, branch in self.branches.items():
            groups.setdefault(branch.course, {})[state] = branch
        return list(groups.values())


@dataclass(frozen=True, eq=False)
class Annotated:
    """A pathway with the figures of every node that can occur in one case."""

    case: Case
    pathway: Pathway
    root: PathwayNode
    """Where the case stands. Its path holds the first results, if the case has them already."""
    condition: Condition

    @cached_property
    def ends(self) -> list[PathwayNode]:
        return [node for node in self.root.walk() if node.test is None]

    @property
    def share_cut(self) -> float:
        return math.fsum(end.share for end in self.ends if end.open_end and end.pathway.cut)

    @property
    def share_warned(self) -> float:
        """The share of cases that end with a warning. A cut branch has not ended."""
        warned = [end for end in self.ends if end.warnings and not end.pathway.cut]
        return 1.0 if warned == self.ends else min(1.0, math.fsum(end.share for end in warned))

    @property
    def share_unfinished(self) -> float:
        return math.fsum(end.share for end in self.ends if end.open_end and end.pathway.unfinished)


class _Branch(NamedTuple):
    parent: PathwayNode | None
    steps: Steps
    pathway: Pathway | None
    results: Indices
    ordered: Indices
    """Like `results`, with a stand-in result for each test that is ordered."""
    minutes: float = 0.0
    log_parent: float = math.nan


def annotate(case: Case, pathway: Pathway) -> Annotated:
    """Raises `InvalidPathway`, naming the place, if the pathway cannot be followed from the case."""
    setup, condition = case.setup, decide(case).query_condition
    setup.check_pathway(pathway)
    entry = _entry_path(case, pathway)
    start, earlier = pathway.at(entry), pathway.ordered_before(entry)
    # The results of a round come in any order, so the case may have one that the pathway reads further on.
    arrived = case.resulted.intersection([*earlier, *start.order])
    used = start.tests_read | start.tests_in_rounds
    tests = [name for name in case.steps_left if name in used]
    objective, column = Objective(case, tests), {name: index for index, name in enumerate(tests)}
    waits = dict(zip(tests, objective.figures[:, MINUTES].tolist(), strict=True))
    solver = case.inference.over_partial_results(setup.losses.scopes, tests)
    warnings_after = _warner(case, tests)
    level = [_Branch(None, pathway.steps(entry), start, objective.start[0], objective.start[0])]
    nodes: list[PathwayNode] = []
    while level:
        results = np.array([branch.results for branch in level])
        beliefs, log_evidence = solver.solve(results)
        actions = setup.losses.choose(setup.losses.expected(beliefs))
        probabilities = setup.probability(condition, beliefs)
        ledgers = objective.ledgers(np.array([branch.ordered for branch in level]))
        past_budget = ~within(case.spent + ledgers[:, COST], setup.stop.budget)
        below: list[_Branch] = []
        possible = np.flatnonzero(np.isfinite(log_evidence))
        for index, warnings in zip(possible.tolist(), warnings_after(results[possible]), strict=True):
            parent, way, here, row, ordered, minutes, log_parent = level[index]
            if here is None:
                raise InvalidPathway.missing_branch(way[:-1], *way[-1])
            steps, here = _past_results(case, way, here, arrived)
            fixed = bool(case.fixed_by or (parent and parent.test in setup.repairs and way[-1][1] == FIXED))
            chance = min(1.0, math.exp(log_evidence[index] - log_parent)) if parent else 1.0
            cost, harm, _ = ledgers[index].tolist()
            node = PathwayNode(
                pathway=here,
                path=tuple(state for _, state in steps),
                share=chance * (parent.share if parent else 1.0),
                chance=chance,
                probability=float(probabilities[index]),
                belief=beliefs[:, index],
                rule_decision=setup.losses.actions[actions[index]],
                cost=cost,
                harm=harm,
                minutes=minutes,
                past_budget=bool(past_budget[index]),
                warnings=warnings,
                fixed=fixed,
            )
            node.gives_up = bool(setup.repairs) and not (here.test or fixed or node.open_end)
            nodes.append(node)
            if parent:
                parent.branches[way[-1][1]] = node
                parent.budget_runs_out = node.past_budget and (parent is nodes[0] or not parent.past_budget)
            if (test := here.test) is None:
                continue
            if test not in column or ordered[column[test]] == NOT_DONE:
                node.order = tuple(name for name in here.round_to_join(earlier) if name not in arrived)
                for name in node.order:
                    if problem := _obstacle(case, steps, name, node.order):
                        raise InvalidPathway.at(steps, problem)
                (ordered := ordered.copy())[[column[name] for name in node.order]] = 0
                minutes += max(waits[name] for name in node.order)
            for number, state in enumerate(setup.network[test].states):
                (after := row.copy())[column[test]] = number
                way, onward = (*steps, (test, state)), here.results.get(state)
                below.append(_Branch(node, way, onward, after, ordered, minutes, log_evidence[index]))
        level = below
    _number_courses(nodes)
    return Annotated(case, pathway, nodes[0], condition)


def possible_tests(case: Case, pathway: Pathway, path: NodePath) -> list[str]:
    """The tests and repairs that can be done at this node, in the setup's order."""
    steps = pathway.steps(path)
    return [test for test in case.steps_left if not _obstacle(case, steps, test)]


def round_partners(case: Case, pathway: Pathway, path: NodePath) -> list[str]:
    """The tests that can be ordered together with this node's, or are. Empty where no round can start."""
    node = pathway.at(path)
    if not pathway.round_at(path) or node.test in case.setup.repairs:
        return []
    elsewhere = {*pathway.ordered_before(path), *(node.tests_in_rounds - set(node.order)), node.test}
    tests = possible_tests(case, pathway, path)
    return [test for test in tests if test not in elsewhere and test not in case.setup.repairs]


def _entry_path(case: Case, pathway: Pathway) -> NodePath:
    """The path to the node where the case stands: the pathway is followed while the case has its results."""
    return tuple(state for _, state in _past_results(case, (), pathway, case.resulted)[0])


def _past_results(case: Case, steps: Steps, node: Pathway, known: Collection[str]) -> tuple[Steps, Pathway]:
    """Follows the case's own results from a node, for as long as its test is among the `known`."""
    while (test := node.test) is not None and test in known:
        state = case.findings_by_name[test].describe(case.setup.network[test].states)
        if state not in node.results:
            raise InvalidPathway.missing_branch(steps, test, state)
        steps, node = (*steps, (test, state)), node.results[state]
    return steps, node


def _obstacle(case: Case, steps: Steps, test: str, together: Collection[str] = ()) -> str | None:
    """Why the test cannot be done after these steps, in the round `together`; None if it can."""
    results = dict(steps)
    if case.fixed_by:
        return f"{case.fixed_by} has fixed the problem in this case, so no step can follow."
    if test in results:
        return f"{test} is done twice on this path."
    if test in case.resulted:
        return f"{test} already has a result in this case. Retract it, or use the pathway from its start."
    for need in case.waits_for(test):
        if results.get(need.variable) not in need.states:
            wanted = f"{need.variable}={' or '.join(need.states)}"
            if need.variable in together:
                return f"{test} needs {wanted} first, so the two cannot be ordered together."
            return f"{test} needs {wanted} first, which this path does not give."
    return None if test in case.steps_left else f"{test} is not available for this case."


def _warner(case: Case, tests: list[str]) -> Callable[[Indices], list[dict[MustNotMiss, float]]]:
    """Gives `PathwayNode.warnings` for each row of results."""
    network, watched = case.setup.network, case.setup.must_not_miss
    if not watched:
        return lambda results: [{} for _ in results]
    names = list(dict.fromkeys(one.condition.variable for one in watched))
    solver = case.inference.over_partial_results([(name,) for name in names], tests)
    edges = np.cumsum([network.sizes[name] for name in names])[:-1]

    def warnings(results: Indices) -> list[dict[MustNotMiss, float]]:
        marginals = dict(zip(names, np.split(solver.solve(results)[0], edges), strict=True))
        rows = [one.condition.probability(network, marginals[one.condition.variable]) for one in watched]
        return [
            {one: p for one, p in zip(watched, column, strict=True) if one.is_passed_by(p)}
            for column in np.transpose(rows).tolist()
        ]

    return warnings


def _number_courses(nodes: list[PathwayNode]) -> None:
    """Sets each `course`. Parents come first in `nodes`. An open end gets a number of its own."""
    numbers: dict[object, int] = {}
    for node in reversed(nodes):
        onward = tuple((state, branch.course) for state, branch in node.branches.items())
        # Once fixed or given up, the likeliest cause changes nothing that is done.
        decision = node.pathway.decision if node.fixed or node.gives_up else node.decision
        end = decision, node.fixed, *node.warnings
        key = (node.test, node.order, onward, node.budget_runs_out) if node.test else end
        node.course = numbers.setdefault(node if node.open_end else key, len(numbers))
