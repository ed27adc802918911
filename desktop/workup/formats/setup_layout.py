"""The text of a setup, which keeps the comments, order and layout of an earlier one."""

import json
import tomllib
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgspec
import tomli_w
from msgspec import structs

from workup.formats.setup_schema import DisplaySpec, RepairSpec, SetupSpec
from workup.formats.setup_specs import parse_spec, setup_from_spec, spec_from_setup, spec_from_stop
from workup.formats.variable_specs import sizes_beyond
from workup.model.errors import WorkupError
from workup.model.labels import tidy
from workup.model.network import Network
from workup.model.setup import StopRules

Data = dict[str, Any]


def setup_text(spec: SetupSpec, earlier: str, network: Callable[[], Network], default_title: str) -> str:
    """Changes only those entries of `earlier` that would mean something else than `spec` does.

    `network` gives the network as its file holds it, with labels that the setup need not repeat.
    """
    fresh = _plain_text(spec)
    try:
        old = tomllib.loads(earlier)
        old_spec = parse_spec(old)
    except (ValueError, RecursionError, WorkupError):
        return fresh
    if earlier == _plain_text(old_spec):  # nothing in it is the user's
        return fresh
    # Imported late: opening a setup need not wait for tomlkit.
    from tomlkit.exceptions import TOMLKitError

    from workup.formats.toml_editing import edited, with_comments_of

    def meaning(one: SetupSpec) -> object:
        """With lists of pairs for tables, so that the order of tests and actions counts."""
        setup = setup_from_spec(structs.replace(one, guideline=None), stored, one.network)
        full = structs.replace(spec_from_setup(setup), guideline=one.guideline)
        full.title, full.sample_sizes = one.title or default_title, sizes_beyond(setup.network, None)
        return json.loads(json.dumps(_data(full)), object_pairs_hook=list)

    with suppress(ValueError, WorkupError, TOMLKitError):
        stored, new = network(), _data(spec)
        held = _listed(sizes_beyond(stored, None))
        written = _following_renames(old, new, held, stored)
        meant = _data(_in_full(parse_spec({"title": default_title} | written), stored, spec))
        # Sample sizes that the network now holds itself do no harm where they stand.
        if repeated := {name: n for name, n in meant.get("sample_sizes", {}).items() if held.get(name) == n}:
            new["sample_sizes"] = repeated | new.get("sample_sizes", {})
        for wanted in (_merged(written, meant, new), new):
            text = edited(earlier, old, wanted)
            with suppress(ValueError, WorkupError):
                if meaning(parse_spec(tomllib.loads(text))) == meaning(spec):
                    return with_comments_of(earlier, text)
    return with_comments_of(earlier, fresh)


def _following_renames(old: Data, new: Data, sizes: Data, network: Network) -> Data:
    """`old`, with each entry of a variable that is gone under the name of the one that has its values."""
    from workup.formats.toml_editing import renamed_keys

    def holds(whole: Any, part: Any) -> bool:
        if isinstance(whole, dict) and isinstance(part, dict):
            return all(key in whole and holds(whole[key], value) for key, value in part.items())
        return bool(whole == part)

    tests = renamed_keys(old.get("tests", {}), new.get("tests", {}))
    renames = {was: now for was, now in tests.items() if was not in network}
    renames |= renamed_keys(old.get("repairs", {}), new.get("repairs", {}))
    for section, entries in (("variables", new.get("variables", {})), ("sample_sizes", sizes)):
        for name, entry in old.get(section, {}).items():
            if name not in network and name not in renames:
                found = [now for now in entries.keys() - old[section].keys() if holds(entries[now], entry)]
                renames |= {name: found[0]} if len(found) == 1 else {}
    return old | {
        section: {renames.get(name, name): entry for name, entry in old[section].items()}
        for section in old.keys() & {"tests", "repairs", "variables", "sample_sizes"}
    }


def _in_full(old: SetupSpec, network: Network, new: SetupSpec) -> SetupSpec:
    """`old` as it would be written, with the labels of `network`. What does not fit stays as it is."""
    given: dict[str, DisplaySpec] = {**old.tests, **old.variables}
    unfit = {
        name: one
        for name, one in given.items()
        if name not in network or not {*one.states, *one.ranges} <= set(network[name].states)
    }
    fitting = {name: one for name, one in given.items() if name not in unfit}
    try:
        labelled = setup_from_spec(SetupSpec(network="", decision=new.decision, variables=fitting), network)
    except WorkupError:
        return old
    full = spec_from_setup(labelled).variables | unfit
    causes = network[labelled.cause].states if new.repairs else ()
    return structs.replace(
        old,
        stop=spec_from_stop(StopRules(**msgspec.to_builtins(old.stop))),
        tests={
            name: structs.replace(test, **structs.asdict(full.get(name, DisplaySpec())))
            for name, test in old.tests.items()
        },
        repairs={name: _repair_in_full(name, one, causes) for name, one in old.repairs.items()},
        variables={name: one for name, one in full.items() if name not in old.tests},
    )


def _repair_in_full(name: str, repair: RepairSpec, causes: tuple[str, ...]) -> RepairSpec:
    """With its chances in the order of the causes, and without those of 0 or a label that is the default."""
    listed = dict.fromkeys([*causes, *repair.fixes])
    return structs.replace(
        repair,
        fixes={cause: chance for cause in listed if (chance := repair.fixes.get(cause))},
        label="" if repair.label == tidy(name) else repair.label,
    )


def _plain_text(spec: SetupSpec) -> str:
    return tomli_w.dumps(msgspec.to_builtins(spec))


def _data(spec: SetupSpec) -> Data:
    """As tomllib gives it. msgspec omits a default number only if it is the very same object."""
    data: Data = _listed(msgspec.to_builtins(spec))
    for section, tests in (("tests", spec.tests), ("repairs", spec.repairs)):
        for name, test in tests.items():
            given = {key: value for key, value in data[section][name].items() if value != 0}
            data[section][name] = {"cost": test.cost} | given
    return data


def _listed(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _listed(inner) for key, inner in value.items()}
    return list(map(_listed, value)) if isinstance(value, list | tuple) else value


def _merged(written: Data, meant: Data, new: Data) -> Data:
    """A three-way merge: `written`, with the differences between what it means and `new`."""
    from workup.formats.toml_editing import renamed_keys

    renamed = renamed_keys(meant, new)
    written, meant = (
        {renamed.get(key, key): value for key, value in one.items()} for one in (written, meant)
    )
    merged = {}
    for key, value in written.items():
        if all(isinstance(one.get(key, {}), dict) for one in (written, meant, new)):
            inner = _merged(value, meant.get(key, {}), new.get(key, {}))
            if key in new or key not in meant:
                merged[key] = inner
        elif meant.get(key) == new.get(key):
            merged[key] = value
        elif key in new:
            merged[key] = new[key]
    keys, place = list(merged), 0
    for key, value in new.items():
        if key not in merged and meant.get(key) != value:
            merged[key] = value
            keys.insert(place, key)
        if key in merged:
            place = max(place, keys.index(key) + 1)
    if [key for key in meant if key in new] != [key for key in new if key in meant]:
        keys = list(dict.fromkeys([*(key for key in new if key in merged), *keys]))
    return {key: merged[key] for key in keys}
