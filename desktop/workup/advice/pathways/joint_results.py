"""The branches of a round: its joint results, grouped by what follows, and named by the tests that matter."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from typing import NamedTuple

from workup.advice.pathways.annotated import PathwayNode

Combination = dict[str, frozenset[str]]
"""For some of a round's tests, the results that each may have."""

_MOST_ROUTES, _MOST_BRANCHES, _MOST_CONDITIONS = 256, 8, 9
"""With more, fewer results are read at once, and further boxes read the rest."""
_FEW_CONDITIONS = 2


class _Route(NamedTuple):
    states: tuple[tuple[str, ...], ...]
    """For each test that is read in turn, the results that go this way."""
    combination: Combination
    end: PathwayNode


@dataclass(frozen=True)
class JointResult:
    """The results of a round that go on alike."""

    combinations: tuple[Combination, ...]
    """Any one of them leads here."""
    otherwise: bool
    """Whether it is best named as all that the other branches leave."""
    _routes: tuple[_Route, ...]

    def split(self, nodes: Sequence[PathwayNode]) -> tuple[list[PathwayNode], list[PathwayNode]]:
        """From nodes of one course: those that are passed on the way, and those that are reached."""
        passed, reached = [], []
        for route in self._routes:
            level = list(nodes)
            for states in route.states:
                passed += level
                level = [node.branches[state] for node in level for state in states]
            reached += level
        return passed, reached


def joint_results(node: PathwayNode, merged: bool = True) -> list[JointResult]:
    """The branches from a node, over as many results of its round as can be named briefly.

    Unless `merged`, there is one for each result of the node's own test.
    """
    test = str(node.test)
    if not merged:
        routes = [_Route(((s,),), {test: frozenset([s])}, end) for s, end in node.branches.items()]
        return [JointResult((route.combination,), False, (route,)) for route in routes]
    routes = list(_routes(node, 1))
    best = _grouped(routes)
    for most_tests in count(2):
        if not any(route.end.inside_a_round for route in routes):
            break
        if len(routes := list(islice(_routes(node, most_tests), _MOST_ROUTES + 1))) > _MOST_ROUTES:
            break
        if len({route.end.course for route in routes}) <= _MOST_BRANCHES:
            found = _grouped(routes)
            if all(one.otherwise or _length(one.combinations) <= _MOST_CONDITIONS for one in found):
                best = found
    return best


def _routes(node: PathwayNode, most_tests: int, so_far: _Route | None = None) -> Iterator[_Route]:
    """A test whose results all go on alike is passed, and is not counted in `most_tests`."""
    states, combination, _ = so_far or _Route((), {}, node)
    groups = node.merged_branches()
    for group in groups:
        named = combination | ({str(node.test): frozenset(group)} if len(groups) > 1 else {})
        route = _Route((*states, tuple(group)), named, end := next(iter(group.values())))
        if end.inside_a_round and (len(named) < most_tests or len(end.merged_branches()) == 1):
            yield from _routes(end, most_tests, route)
        else:
            yield route


def _grouped(routes: list[_Route]) -> list[JointResult]:
    groups: dict[int, list[_Route]] = {}
    for route in routes:
        groups.setdefault(route.end.course, []).append(route)
    named = {course: [dict(route.combination) for route in group] for course, group in groups.items()}
    for course, own in named.items():
        others = [one for other, theirs in named.items() if other != course for one in theirs]
        named[course] = _shortest(own, others)
    longest = max(named, key=lambda course: (_length(named[course]), len(named[course])))
    last = longest if len(named[longest]) > 1 and _length(named[longest]) > _FEW_CONDITIONS else None
    return [
        JointResult(tuple(named[course]), course == last, tuple(groups[course]))
        for course in sorted(named, key=lambda course: course == last)
    ]


def _shortest(own: list[Combination], others: list[Combination]) -> list[Combination]:
    """Drops each test that is not needed to tell a combination from the `others`, then the repeats."""
    kept: list[Combination] = []
    for combination in sorted(own, key=len):
        if any(_covers(one, combination) for one in kept):
            continue
        for test in list(combination):
            fewer = {name: states for name, states in combination.items() if name != test}
            if not any(_overlap(fewer, other) for other in others):
                combination = fewer
        kept = [one for one in kept if not _covers(combination, one)]
        _add(kept, combination)
    return kept


def _add(kept: list[Combination], new: Combination) -> None:
    """Joins it to one that differs in the results of a single test, if there is one."""
    for place, old in enumerate(kept):
        if old.keys() == new.keys() and sum(old[test] != new[test] for test in old) == 1:
            kept[place] = {test: old[test] | new[test] for test in old}
            return
    kept.append(new)


def _covers(wide: Combination, narrow: Combination) -> bool:
    return all(test in narrow and narrow[test] <= states for test, states in wide.items())


def _overlap(one: Combination, other: Combination) -> bool:
    return all(one[test] & other[test] for test in one.keys() & other.keys())


def _length(combinations: Sequence[Combination]) -> int:
    return sum(map(len, combinations))
