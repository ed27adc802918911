"""Case files: gzipped JSON that holds the model too. It is only ever read as data."""

import gzip
import secrets
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from typing import cast
from weakref import WeakKeyDictionary

import msgspec

from workup.advice.criteria import criterion_named
from workup.casework.adjustments import Adjustment
from workup.casework.case import Case
from workup.casework.outcome import CaseOutcome
from workup.casework.record import Entry, EventKind
from workup.casework.results import TimedResult
from workup.casework.summary import AdviceSummary, OutcomeSummary
from workup.casework.timing import YEARS, results_of, with_times_from_record
from workup.formats import limits
from workup.formats.case_schema import (
    FORMAT,
    AdjustmentSpec,
    CaseSpec,
    EarlierResultSpec,
    EntrySpec,
    FindingSpec,
    ListedSpec,
    NetworkSpec,
    OutcomeSpec,
    TimesSpec,
)
from workup.formats.drafts import saving_in
from workup.formats.files import (
    ChangedElsewhere,
    about_to_replace,
    keep_copy,
    naming_file,
    read_bytes,
    unpacked,
    write_atomically,
)
from workup.formats.network_json import network_from_spec, spec_from_network
from workup.formats.setup_specs import rule_from_spec, setup_from_spec, spec_from_rule, spec_from_setup
from workup.model import about
from workup.model.errors import TooLarge, WorkupError
from workup.model.findings import Finding
from workup.model.network import Network, repeated
from workup.model.setup import Setup
from workup.version import __version__

_KEY_DIGITS = 16
_IRRELEVANT_KEYS = ("key", "summary", "name", "notes", "record", "times", "outcome", "listed")
_encoded_networks: WeakKeyDictionary[Network, msgspec.Raw] = WeakKeyDictionary()

CASE_EXTENSION = ".workup"
ANSWERS_PREFIX = "answers-"
"""With the time of the first answer, it names the case file that a guide for phones saves."""


class InvalidCaseFile(WorkupError):
    """A case file that is damaged, or from a newer version."""


class StoredAdvice(msgspec.Struct):
    """The advice that a case file carries for lists, with a digest that tells whether it still applies."""

    advice: AdviceSummary
    digest: str


class _Version(msgspec.Struct):
    workup_case: int


class _Timed(msgspec.Struct):
    time: datetime


class _Origin(msgspec.Struct):
    """The keys of `CaseSpec` that tell one case from another."""

    key: str = ""
    record: tuple[_Timed, ...] = ()
    times: TimesSpec | None = None

    @property
    def start(self) -> float | None:
        found = self.times.found.values() if self.times else ()
        times = [one.time for one in self.record[:1]] + list(found)
        return min((time.timestamp() for time in times if time.year in YEARS), default=None)

    @property
    def own_key(self) -> str:
        """A file without a key goes by its start, and never by a name, which a digest would not hide."""
        return self.key or sha256(repr(self.start).encode()).hexdigest()[:_KEY_DIGITS]


class CaseFile:
    """A path, and what it held when this program last read or wrote it. Use it from one thread."""

    def __init__(self, path: Path, continued: bool = False) -> None:
        """With `continued`, a case that only adds to the one in the file is taken for the same patient."""
        self.path, self._continued = path, continued
        self._seen: bytes | None = None

    def read(self) -> Case:
        with naming_file(self.path, InvalidCaseFile):
            content = read_bytes(self.path, limits.CASE_BYTES)
            case = _decoded(content)
        self._seen = sha256(content).digest()
        return case

    def note_content(self) -> None:
        """Records the file's hash. Call it just before the file is read by other means."""
        with suppress(WorkupError):
            self._seen = sha256(read_bytes(self.path, limits.CASE_BYTES)).digest()

    def write(
        self, case: Case, keep_other: bool, advice: AdviceSummary | None = None, private: bool = False
    ) -> Path | None:
        """Saves the case. If that would erase changes made elsewhere, it raises `ChangedElsewhere`.

        With `keep_other` it instead keeps a copy of the file, and returns the copy's path.
        """
        content, kept = _with_advice(case_content(case), advice), None
        with saving_in(self.path.resolve().parent):
            earlier = about_to_replace(self.path)
            continued = self._continued or self._seen is not None
            loses = bool(
                earlier
                and sha256(earlier).digest() != self._seen
                and not _loses_nothing(case, earlier, continued)
            )
            content = _packed(_with_key(content, case.file_key, earlier, loses), self.path)
            if loses:
                if not keep_other:
                    raise ChangedElsewhere(f"{self.path}: Not saved, because the file was changed elsewhere.")
                kept = keep_copy(self.path, content)
            write_atomically(self.path, content, private)
        self._seen = sha256(content).digest()
        return kept


class _WithModelUnread(CaseSpec, kw_only=True):
    setup: msgspec.Raw  # type: ignore[assignment]
    network: msgspec.Raw  # type: ignore[assignment]


class CaseReader:
    """Reads many cases for what they hold, and not to advise on them.

    Each different model is built once. Findings are not checked against each other, and the `setup` of a case
    is without its adjustments.
    """

    def __init__(self) -> None:
        self._setups: dict[tuple[bytes, bytes, bytes], Setup] = {}

    def read(self, path: Path) -> Case:
        with naming_file(path, InvalidCaseFile):
            content = case_json(read_bytes(path, limits.CASE_BYTES))
            with as_damage():
                spec = msgspec.json.decode(content, type=_WithModelUnread)
                model = bytes(spec.setup), bytes(spec.network), msgspec.json.encode(spec.before_pursuit)
                if model not in self._setups:
                    self._setups[model] = _setup_of(msgspec.json.decode(content, type=CaseSpec))
                return replace(_as_stored(spec, self._setups[model]), file_key=_key_of(spec))


def write_case(case: Case, path: str | Path, private: bool = False) -> None:
    """A `private` file is readable by its owner only."""
    write_atomically(Path(path), _packed(case_content(case), path), private)


def read_case(path: str | Path) -> Case:
    return CaseFile(Path(path)).read()


def case_content(case: Case) -> bytes:
    """The JSON of its file, which opens without being packed too."""
    return msgspec.json.encode(_spec_from_case(case))


def _packed(content: bytes, path: str | Path) -> bytes:
    if len(content) > limits.CASE_BYTES:
        raise TooLarge(f"{path}: The case is past the limit of {limits.CASE_BYTES // limits.MEGABYTE} MB.")
    # Gzip's checksum is what tells a damaged digit from a true one.
    return gzip.compress(content, compresslevel=3, mtime=0)


def case_json(packed: bytes) -> bytes:
    """The JSON of a case file. Raises if it is damaged, or of a newer format."""
    content = unpacked(packed, limits.CASE_BYTES)
    try:
        version = msgspec.json.decode(content, type=_Version).workup_case
    except (ValueError, RecursionError, msgspec.DecodeError):
        raise InvalidCaseFile("This is not a Workup case file, or it is damaged.") from None
    if version > FORMAT:
        raise InvalidCaseFile(
            f"This case was saved by a newer Workup, in format {version}; this one reads up to format "
            f"{FORMAT}. Update Workup to open it."
        )
    return content


def digest_of(content: bytes) -> str:
    """SHA-256 of Workup's version and of every key of the case that the advice depends on."""
    digest = sha256(__version__.encode())
    for key, value in msgspec.json.decode(content, type=dict[str, msgspec.Raw]).items():
        if key not in _IRRELEVANT_KEYS:
            digest.update(key.encode())
            digest.update(memoryview(value))
    return digest.hexdigest()


def _with_advice(content: bytes, advice: AdviceSummary | None) -> bytes:
    """`content`, the JSON of a case, with the advice added under `summary`."""
    if advice is None:
        return content
    stored = msgspec.json.encode(StoredAdvice(advice, digest_of(content)))
    return b'%b,"summary":%b}' % (content[:-1], stored)


def _with_key(content: bytes, own: str, earlier: bytes | None, loses: bool) -> bytes:
    """With the key of the `earlier` file, unless it held another case: one that is lost, and began apart."""
    key = own or secrets.token_hex(_KEY_DIGITS // 2)
    with suppress(WorkupError), as_damage():
        was = msgspec.json.decode(case_json(earlier), type=_Origin) if earlier else None
        if was and (not loses or was.start == msgspec.json.decode(content, type=_Origin).start):
            key = was.own_key
    return b'%b,"key":%b}' % (content[:-1], msgspec.json.encode(key))


def _decoded(packed: bytes) -> Case:
    content = case_json(packed)
    with as_damage():
        spec = msgspec.json.decode(content, type=CaseSpec)
        return replace(_case_from_spec(spec), file_key=_key_of(spec))


def _key_of(spec: CaseSpec) -> str:
    return msgspec.convert(spec, _Origin, from_attributes=True).own_key


@contextmanager
def as_damage() -> Iterator[None]:
    try:
        yield
    except TooLarge:
        raise
    except (ValueError, RecursionError, msgspec.DecodeError, WorkupError) as error:
        raise InvalidCaseFile(f"The case file is damaged, or from a newer Workup: {error}") from None


def _loses_nothing(case: Case, content: bytes, continued: bool) -> bool:
    """Whether `case` holds all that the file does, apart from its times.

    Another patient may have the same findings and more, so only a `continued` or named case may have more.
    """

    def events(one: Case) -> Counter[object]:
        # Python records a departure from the guideline at each save, with the reason that holds by then.
        return Counter(
            (e.deed, e.variable, e.deed is EventKind.LEFT_GUIDELINE or e.value, e.advice, e.via)
            for e in one.record
        )

    def without_progress(one: Case) -> CaseSpec:
        one = replace(one, findings=(), ordered_at={}, record=(), outcome=None)
        return _spec_from_case(replace(one, name="", author="", notes="", criterion=None))

    def results(one: Case, name: str) -> list[Finding]:
        return [result.finding for result in results_of(one, name)]

    def goes_on(name: str) -> bool:
        stored = results(earlier, name)
        return results(case, name)[: len(stored)] == stored

    def count(one: Case) -> int:
        return len(one.findings) + len(one.earlier_results)

    try:
        earlier = _decoded(content)
    except WorkupError:  # damaged or newer, and perhaps still of use
        return False
    return (
        all(map(goes_on, earlier.findings_by_name))
        and bool(continued or earlier.name or count(earlier) in (0, count(case)))
        and events(earlier) <= events(case)
        and earlier.name in ("", case.name)
        and earlier.author in ("", case.author)
        and earlier.outcome in (None, case.outcome)
        and earlier.notes in case.notes
        and without_progress(earlier) == without_progress(case)
    )


def _spec_from_case(case: Case) -> CaseSpec:
    setup = spec_from_setup(case.unadjusted, with_display=False)
    setup.network = ""  # a path means nothing elsewhere, and may name a person
    before = case.unadjusted.original_rule
    return CaseSpec(
        workup_case=FORMAT,
        name=case.name,
        notes=case.notes,
        author=case.author,
        criterion=case.criterion,
        seed=case.seed,
        futures=case.futures,
        findings=msgspec.convert(case.findings, list[FindingSpec], from_attributes=True),
        earlier_results=msgspec.convert(case.earlier_results, list[EarlierResultSpec], from_attributes=True),
        times=TimesSpec(dict(sorted(case.found_at.items())), dict(sorted(case.ordered_at.items()))),
        unavailable=sorted(case.unavailable),
        reasons=dict(case.reasons),
        adjustments=msgspec.convert(case.adjustments, list[AdjustmentSpec], from_attributes=True),
        pending=sorted(case.pending),
        over=None if case.over is None else sorted(case.over),
        record=msgspec.convert(case.record, list[EntrySpec], from_attributes=True),
        outcome=msgspec.convert(case.outcome, OutcomeSpec, from_attributes=True) if case.outcome else None,
        listed=ListedSpec(about.version(case.model), OutcomeSummary.of(case)),
        setup=setup,
        before_pursuit=spec_from_rule(before) if before else None,
        network=cast(NetworkSpec, _network_json(case.model.network)),
    )


def _network_json(network: Network) -> msgspec.Raw:
    """Kept, since the window saves a copy after each finding, and a large network takes seconds to encode."""
    # Saving a learned network also writes to the user's private folder, which must not be skipped.
    if network not in _encoded_networks or network.learned_from:
        spec = spec_from_network(network)
        # One variable at a time, since encoding holds the interpreter and would freeze the window.
        variables = [msgspec.Raw(msgspec.json.encode(one)) for one in spec.variables]
        content = msgspec.json.encode(msgspec.structs.replace(spec, variables=variables))
        _encoded_networks[network] = msgspec.Raw(content)
    return _encoded_networks[network]


def _setup_of(spec: CaseSpec) -> Setup:
    before = rule_from_spec(spec.before_pursuit) if spec.before_pursuit else None
    return setup_from_spec(spec.setup, network_from_spec(spec.network), original_rule=before)


def _case_from_spec(spec: CaseSpec) -> Case:
    """Everything is entered anew, and so checked."""
    stored = _as_stored(spec, _setup_of(spec))
    case = replace(stored, findings=(), pending=frozenset(), adjustments=())
    case = case.with_adjustments(stored.adjustments).enter(*stored.findings).ranging_over(spec.over)
    for test in spec.unavailable:
        case = case.with_unavailable(test, reason=spec.reasons.get(test, ""))
    return replace(
        case.with_pending(spec.pending),
        earlier_results=stored.earlier_results,
        found_at=stored.found_at,
        ordered_at=stored.ordered_at,
    )


def _as_stored(spec: CaseSpec, setup: Setup) -> Case:
    network = setup.network
    if (twice := repeated(finding.variable for finding in spec.findings)) is not None:
        raise InvalidCaseFile(f"It holds two findings on {twice}.")
    findings = [_finding_from_spec(one, network) for one in spec.findings]
    earlier = [
        TimedResult(
            _finding_from_spec(one.finding, network),
            one.time if one.time and one.time.year in YEARS else None,
        )
        for one in spec.earlier_results
    ]
    if alone := {one.variable for one in earlier} - {one.variable for one in findings}:
        raise InvalidCaseFile(f"It holds an earlier result of {min(alone)}, and no later one.")
    case = Case(
        setup,
        tuple(findings),
        pending=frozenset(spec.pending),
        earlier_results=tuple(earlier),
        adjustments=msgspec.convert(spec.adjustments, tuple[Adjustment, ...], from_attributes=True),
        outcome=_outcome_from_spec(spec.outcome, network) if spec.outcome else None,
        record=msgspec.convert(spec.record, tuple[Entry, ...], from_attributes=True),
        name=spec.name,
        notes=spec.notes,
        author=spec.author,
        criterion=spec.criterion and criterion_named(spec.criterion).name,
        seed=spec.seed,
        futures=spec.futures,
    )
    if spec.times is None:
        return with_times_from_record(case)
    return replace(case, found_at=_usable(spec.times.found), ordered_at=_usable(spec.times.ordered))


def _outcome_from_spec(spec: OutcomeSpec, network: Network) -> CaseOutcome:
    for name, state in (spec.confirmed | spec.absent).items():
        network[name].index_of(state)  # raises if there is no such state
    return CaseOutcome(**msgspec.structs.asdict(spec))


def _usable(times: dict[str, datetime]) -> dict[str, datetime]:
    """A time from a clock that was never set counts as unknown."""
    return {name: time for name, time in times.items() if time.year in YEARS}


def _finding_from_spec(spec: FindingSpec, network: Network) -> Finding:
    variable = network[spec.variable]
    if spec.ticked is not None:
        return Finding.from_items(variable, spec.ticked)
    return replace(Finding.weighted(variable, spec.likelihood), measured=spec.measured, typed=spec.typed)
