"""Case files: gzipped JSON that holds the model too. It is only ever read as data."""

import gzip
from dataclasses import replace
from pathlib import Path

import msgspec
from msgspec import structs

from workup.advice.criteria import criterion_named
from workup.cases.case import Case
from workup.cases.record import AdviceShown, Entry
from workup.formats import limits
from workup.formats.case_schema import FORMAT, CaseSpec, EntrySpec, FindingSpec
from workup.formats.files import naming_file, read_bytes, unpacked, write_atomically
from workup.formats.network_specs import network_from_spec, spec_from_network
from workup.formats.setup_specs import rule_from_spec, setup_from_spec, spec_from_rule, spec_from_setup
from workup.model.errors import TooLarge, WorkupError
from workup.model.findings import Finding
from workup.model.network import repeated

CASE_EXTENSION = ".workup"


class InvalidCaseFile(WorkupError):
    """A case file that is damaged, or from a newer version."""


class _Version(msgspec.Struct):
    workup_case: int


def write_case(case: Case, path: str | Path, private: bool = False) -> None:
    """A `private` file is readable by its owner only."""
    content = msgspec.json.encode(_spec_from_case(case))
    if len(content) > limits.CASE_BYTES:
        raise TooLarge(f"{path}: The case is past the limit of {limits.CASE_BYTES // limits.MEGABYTE} MB.")
    # Gzip's checksum is what tells a damaged digit from a true one.
    write_atomically(Path(path), gzip.compress(content, compresslevel=3, mtime=0), private)


def read_case(path: str | Path) -> Case:
    with naming_file(path, InvalidCaseFile):
        content = unpacked(read_bytes(Path(path), limits.CASE_BYTES), limits.CASE_BYTES)
        try:
            version = msgspec.json.decode(content, type=_Version).workup_case
        except (ValueError, RecursionError, msgspec.DecodeError):
            raise InvalidCaseFile("This is not a Workup case file, or it is damaged.") from None
        if version > FORMAT:
            raise InvalidCaseFile(
                f"This case was saved by a newer Workup, in format {version}; this one reads up to format "
                f"{FORMAT}. Update Workup to open it."
            )
        try:
            return _case_from_spec(msgspec.json.decode(content, type=CaseSpec))
        except TooLarge:
            raise
        except (ValueError, msgspec.DecodeError, WorkupError) as error:
            raise InvalidCaseFile(f"The case file is damaged, or from a newer Workup: {error}") from None


def _spec_from_case(case: Case) -> CaseSpec:
    setup = spec_from_setup(case.setup, with_display=False)
    setup.network = ""  # a path means nothing elsewhere, and may name a person
    before = case.setup.before_pursuit
    return CaseSpec(
        workup_case=FORMAT,
        name=case.name,
        notes=case.notes,
        criterion=case.criterion,
        seed=case.seed,
        futures=case.futures,
        findings=[FindingSpec(f.variable, f.likelihood, f.measured) for f in case.findings],
        unavailable=sorted(case.unavailable),
        pending=sorted(case.pending),
        over=None if case.over is None else sorted(case.over),
        record=msgspec.convert(case.record, list[EntrySpec], from_attributes=True),
        setup=setup,
        before_pursuit=spec_from_rule(before) if before else None,
        network=spec_from_network(case.setup.network),
    )


def _case_from_spec(spec: CaseSpec) -> Case:
    network = network_from_spec(spec.network)
    setup = setup_from_spec(spec.setup, network)
    if spec.before_pursuit:
        setup = replace(setup, before_pursuit=rule_from_spec(spec.before_pursuit))
    if (twice := repeated(finding.variable for finding in spec.findings)) is not None:
        raise InvalidCaseFile(f"It holds two findings on {twice}.")
    findings = [
        replace(Finding.weighted(network[one.variable], one.likelihood), measured=one.measured)
        for one in spec.findings
    ]
    case = Case(
        setup,
        record=tuple(map(_entry, spec.record)),
        name=spec.name,
        notes=spec.notes,
        criterion=spec.criterion and criterion_named(spec.criterion).name,
        seed=spec.seed,
        futures=spec.futures,
    )
    case = case.enter(*findings).ranging_over(spec.over)
    for test in spec.unavailable:
        case = case.with_unavailable(test)
    for test in spec.pending:
        case = case.with_pending(test)
    return case


def _entry(spec: EntrySpec) -> Entry:
    advice = AdviceShown(**structs.asdict(spec.advice)) if spec.advice else None
    return replace(Entry(**structs.asdict(spec)), advice=advice)
