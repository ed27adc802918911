"""Pathway files: JSON that people also write by hand. Keys that we do not know are for readers."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import Annotated as Annotation
from typing import Any

import msgspec

from workup.advice.pathways.annotated import Annotated, PathwayNode, annotate
from workup.casework.case import Case
from workup.formats import limits
from workup.formats.files import decode, keep_copy, naming_file, read_bytes, write_atomically
from workup.formats.issued import refuse_part_of_issued
from workup.model import about
from workup.model.arrays import significant
from workup.model.errors import TooLarge, suggestion
from workup.model.network import repeated
from workup.model.pathway import MOST_NODES, MOST_TESTS_ON_A_PATH, Guideline, InvalidPathway, Pathway, Steps

PATHWAY_EXTENSION = ".json"
_FORMAT = 1
_TOO_DEEP = f"The pathway is too deep: a path has at most {MOST_TESTS_ON_A_PATH} tests."


class _File(msgspec.Struct, kw_only=True, omit_defaults=True):
    workup_pathway: Annotation[int, msgspec.Meta(ge=1)]
    name: Any = None
    """What it is called as a guideline, if this is text."""
    model: Any = None
    """For readers: the model and version that its figures come from."""
    planned_after: Any = None
    """The variables that had findings in the case that it was planned for."""
    tree: Any


class _NodeSpec(msgspec.Struct, omit_defaults=True):
    order: list[str] = []
    test: str | None = None
    decision: str | None = None
    cut: bool = False
    unfinished: bool = False
    results: dict[str, Any] = {}


class _Object(dict[str, Any]):
    """A JSON object that remembers a key given twice, of which a plain one silently keeps the last."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.twice = repeated(key for key, _ in pairs) if len(self) < len(pairs) else None


def read_pathway(path: str | Path, case: Case | None = None) -> Pathway:
    """With a case, it is also refused if it cannot be followed from there."""
    with naming_file(path, InvalidPathway):
        pathway = pathway_from_tree(_checked(_parsed(path)).tree)
    if case is not None:
        try:
            annotate(case, pathway)
        except InvalidPathway as error:
            raise InvalidPathway(f"{path}: {error}") from None
    return pathway


def read_guideline(path: str | Path) -> Guideline:
    """The file's pathway under its `name`, or else under the file's."""
    with naming_file(path, InvalidPathway):
        return guideline_from_dict(_parsed(path), Path(path).stem)


def write_pathway(
    pathway: Pathway | Annotated, path: str | Path, planned_for: Case | None = None
) -> Path | None:
    """Returns the copy of the file that it replaced, if any. An annotated one has its figures for readers."""
    figures = {node.path: node for node in pathway.root.walk()} if isinstance(pathway, Annotated) else {}
    tree = _encoded(pathway.pathway if isinstance(pathway, Annotated) else pathway, (), figures)
    known = list(planned_for.findings_by_name) if planned_for else None
    case = pathway.case if isinstance(pathway, Annotated) else planned_for
    model = about.titled_version(case.model) if case else None
    content = _content(
        _File(workup_pathway=_FORMAT, model=model, planned_after=known or None, tree=tree), path
    )
    refuse_part_of_issued(Path(path))
    kept = keep_copy(Path(path), content)
    write_atomically(Path(path), content)
    return kept


def guideline_json(guideline: Guideline, path: Path) -> bytes:
    """What its file at `path` would hold."""
    return _content(_File(workup_pathway=_FORMAT, name=guideline.name, tree=tree_of(guideline.pathway)), path)


def tree_of(pathway: Pathway) -> dict[str, Any]:
    return _encoded(pathway, (), {})


def pathway_from_tree(tree: object) -> Pathway:
    return _node(tree, (), count(1))


def _content(file: _File, path: str | Path) -> bytes:
    content = msgspec.json.encode(file)
    if len(indented := msgspec.json.format(content, indent=1) + b"\n") <= limits.PATHWAY_BYTES:
        content = indented
    if len(content) > limits.PATHWAY_BYTES:
        raise TooLarge(
            f"{path}: The pathway is past the limit of {limits.PATHWAY_BYTES // limits.MEGABYTE} MB."
        )
    return content


def _encoded(
    pathway: Pathway, path: tuple[str, ...], figures: dict[tuple[str, ...], PathwayNode]
) -> dict[str, Any]:
    results = {state: _encoded(below, (*path, state), figures) for state, below in pathway.results.items()}
    spec = _NodeSpec(list(pathway.order), pathway.test, pathway.decision, pathway.cut, pathway.unfinished)
    content: dict[str, Any] = msgspec.to_builtins(spec)
    if node := figures.get(path):
        content |= {"share": significant(node.share, 6), "probability": node.probability}
        if node.warnings and not node.test:
            content["must_not_miss"] = [
                asdict(one.condition) | {"level": one.level, "probability": probability}
                for one, probability in node.warnings.items()
            ]
    return content | ({"results": results} if results else {})


def _parsed(path: str | Path) -> object:
    text = decode(read_bytes(Path(path), limits.PATHWAY_BYTES))
    try:
        return json.loads(text, object_pairs_hook=_Object)
    except RecursionError:
        raise InvalidPathway(_TOO_DEEP) from None
    except ValueError as error:
        raise InvalidPathway(f"This is not JSON, or it is damaged: {error}.") from None


def guideline_from_dict(content: object, default_name: str) -> Guideline:
    """From the whole content of a pathway file."""
    file = _checked(content)
    if file.planned_after:
        raise InvalidPathway(
            "This plan starts from one case's findings, listed under `planned_after`, and a guideline is for "
            "every case. Write the plan again with no findings."
        )
    name = " ".join(file.name.split()) if isinstance(file.name, str) else ""
    return Guideline(name or default_name, pathway_from_tree(file.tree))


def _checked(content: object) -> _File:
    try:
        file = msgspec.convert(content, _File, strict=False)
    except msgspec.ValidationError as error:
        shape = '{"workup_pathway": 1, "tree": {…}}'
        raise InvalidPathway(f"This is not a pathway, which looks like {shape}. {error}.") from None
    if file.workup_pathway > _FORMAT:
        raise InvalidPathway("This pathway was saved by a newer Workup. Update Workup to open it.")
    if isinstance(content, _Object) and content.twice is not None:
        raise InvalidPathway(f"“{content.twice}” is given twice.")
    return file


def _node(content: Any, steps: Steps, counter: Iterator[int]) -> Pathway:
    if next(counter) > MOST_NODES:
        raise TooLarge(f"The pathway has more than the limit of {MOST_NODES:,} nodes.")
    if len(steps) > MOST_TESTS_ON_A_PATH:
        raise InvalidPathway.at([*steps[:3]], f"{_TOO_DEEP} One that starts like this has more.")
    try:
        spec = msgspec.convert(content, _NodeSpec)
    except msgspec.ValidationError as error:
        shape = "A node holds `test` and `results`, or `decision`."
        if "$.order" in str(error):
            shape = "An `order` is a list of the names of tests."
        raise InvalidPathway.at(steps, f"{shape} {error}.") from None
    if problem := _problem(spec, content):
        raise InvalidPathway.at(steps, problem)
    if spec.test is None:
        return Pathway(decision=spec.decision, cut=spec.cut, unfinished=spec.unfinished)
    below = {s: _node(node, (*steps, (spec.test, s)), counter) for s, node in spec.results.items()}
    return Pathway(spec.test, below, order=tuple(spec.order))


def _problem(spec: _NodeSpec, content: Any) -> str | None:
    for table in (content, content.get("results")):
        if isinstance(table, _Object) and table.twice is not None:
            return f"“{table.twice}” is given twice."
    if spec.test is not None and spec.decision is not None:
        return "A node has either `test` or `decision`, and this one has both."
    if spec.test is None and spec.results:
        return "There are `results`, but no `test`."
    if spec.test is None and spec.order:
        return "There is an `order`, but no `test` to say which of its results is read first."
    if spec.test is not None and not spec.results:
        return f"The test {spec.test} has no `results`."
    if spec.test is None and spec.decision is None:
        # Passed over as a key for readers, a misspelt one would silently leave the decision to the rule.
        for key in content.keys() - {"test", "decision"}:
            if advice := suggestion(key, ["test", "decision"] if len(key) <= len("decisions") else []):
                return f"Unknown key `{key}`.{advice}"
    if spec.test is not None and not spec.order:
        # Likewise, the tests of a misspelt `order` would be done one at a time.
        for key, value in content.items():
            if key != "order" and isinstance(value, list) and (advice := suggestion(key, ["order"])):
                return f"Unknown key `{key}`.{advice}"
    return None
