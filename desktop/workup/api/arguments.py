"""Arguments that several functions share. Each takes Python values, or text as the command line has it."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workup.api.adjusting import Adjust, adjusted
from workup.api.case import as_network, notes, open_case
from workup.casework.case import Case
from workup.casework.history import recorded, with_departure_recorded
from workup.entry.checklists import gives_items, score_finding
from workup.entry.finding_lists import findings_listed
from workup.entry.observations import findings_in, names_meant, variable_called
from workup.entry.outcomes import with_outcome_named
from workup.entry.phrases import read_result, states_meant
from workup.entry.rows import variables_named
from workup.entry.typed_values import typed_value
from workup.formats.drafts import saving_in
from workup.formats.files import keep_copy
from workup.formats.networks import is_network_source
from workup.model.adjusted_cut_offs import placed_together
from workup.model.errors import InvalidFinding, WorkupError
from workup.model.findings import Finding
from workup.model.measurements import unconfirmed
from workup.model.network import Network
from workup.tables.codes import code_text
from workup.tables.files import read_table
from workup.tables.frames import cell_text, frame_table
from workup.tables.table import InvalidTable, Table

CaseSource = Case | str | Path
Findings = Mapping[str, Any] | Iterable[str]
"""Values by variable, or texts like "VAR=STATE"."""
Names = Iterable[str]
"""A list, or one text like "a,b"."""
Codes = Mapping[str, Mapping[Any, Any]] | Iterable[str]
"""What cells mean, by column: `{"Fever": {1: "yes", 2: "no", 9: None}}`, or texts like "Fever:1=yes,2=no"."""


def case_from(
    source: CaseSource,
    observe: Findings = (),
    likelihood: Findings = (),
    over: Names | None = None,
    findings: Iterable[str] = (),
    meant: Iterable[str] = (),
    adjust: Adjust = (),
    later: Findings = (),
    outcome: Iterable[str] | None = None,
    outcome_date: object = None,
) -> Case:
    """The case, opened if it is a file, with the options entered and recorded."""
    if isinstance(source, str | Path):
        source = open_case(source)
        _note_remarks(source.setup.network)
    if not isinstance(source, Case):
        raise WorkupError(f"Expected a case or a file, and got a {type(source).__name__}. See `new_case`.")
    case, network, meant = adjusted(source, adjust), source.setup.network, listed(meant)
    if found := findings_from(network, observe, likelihood, findings, meant):
        case = case.enter(*found)
    for finding in _results(network, later, names_meant(network, meant), "--later"):
        case = case.enter(finding, later=True)
    if over is not None:
        case = case.ranging_over(names_in(over, network))
    if outcome is not None or outcome_date:
        case = with_outcome_named(case, outcome, outcome_date)
    return with_departure_recorded(case) if case is source else recorded(source, case)


def case_for_rows(source: CaseSource) -> Case:
    """For a function that makes a case of each row of a table."""
    if (case := case_from(source)).findings:
        notes.warning("Each row is a new case, so the findings of the case that was given are not used.")
    return case


def case_if_any(source: object) -> Case | None:
    """For a function that takes a case or a bare network. None for the network."""
    if isinstance(source, str | Path):
        return None if is_network_source(source) else open_case(source)
    return source if isinstance(source, Case) else None


def network_and_findings(source: object) -> tuple[Network, tuple[Finding, ...]]:
    case = case_if_any(source)
    network = as_network(case or source)
    if isinstance(source, str | Path):
        _note_remarks(network)
    return network, case.findings if case else ()


def findings_from(
    network: Network,
    observe: Findings,
    likelihood: Findings,
    texts: Iterable[str] = (),
    meant: Iterable[str] = (),
) -> list[Finding]:
    findings: dict[str, Finding] = {}
    confirmed = names_meant(network, meant)
    read = findings_listed(network, "\n".join(listed(texts)), confirmed) if texts else []
    for finding in placed_together(network, read):
        notes.warning(
            f"Read as {network[finding.variable].label}: {finding.label(network[finding.variable])}"
        )
    for finding in (*read, *_results(network, observe, confirmed), *_likelihoods(network, likelihood)):
        if (earlier := findings.setdefault(finding.variable, finding)) != finding:
            both = " and ".join(
                f.value_text(network[f.variable]) or f.describe(network[f.variable].states)
                for f in (earlier, finding)
            )
            raise InvalidFinding(f"It is impossible for {finding.variable} to be both {both}. Give it once.")
    return list(findings.values())


def names_in(names: Names, network: Network) -> list[str]:
    """Blanks around a name in a text are dropped, unless they are part of it."""
    if not isinstance(names, str) or names in network:
        return listed(names)
    return [name if name in network else name.strip() for name in names.split(",") if name.strip()]


def listed(values: Any) -> list[Any]:
    """An option that may be repeated also takes a single value."""
    return list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]


def _note_remarks(network: Network) -> None:
    for remark in network.remarks:
        notes.warning(remark)


def _results(
    network: Network, observe: Findings, meant: Collection[str], flag: str = "--observe"
) -> Iterator[Finding]:
    if hasattr(observe, "items"):  # a pandas Series is no Mapping
        yield from findings_in(network, observe.items(), notes.warning, meant)
        return
    for text in listed(observe):
        name, state = _split(text, f"{flag} VAR=STATE", network)
        variable = variable_called(network, name)
        if gives_items(state, variable) and not states_meant(variable, state):
            yield score_finding(variable, state)
            continue
        state = state if state in variable.states else state.strip()
        by_names = name == variable.name and state in variable.states
        measured = any(variable.ranges) and typed_value(state, variable.unit)
        if by_names or not (measured or states_meant(variable, state)):
            yield Finding.result(variable, state)
            continue
        finding, doubt = read_result(variable, name, state)
        if doubt and variable.name not in meant:
            raise unconfirmed(variable.name, doubt)
        yield finding


def _likelihoods(network: Network, likelihood: Findings) -> Iterator[Finding]:
    if not isinstance(likelihood, Mapping):
        pairs = [_split(text, "--likelihood VAR=0.8,0.2", network) for text in listed(likelihood)]
    else:
        pairs = [(name, ",".join(map(str, listed(weights)))) for name, weights in likelihood.items()]
    for name, numbers in pairs:
        try:
            weights = [float(number) for number in numbers.split(",")]
        except ValueError:
            raise InvalidFinding(
                f"The likelihood of {name} must be numbers like 0.8,0.2, and is “{numbers}”."
            ) from None
        yield Finding.weighted(variable_called(network, name), weights)


def _split(text: str, usage: str, network: Network) -> tuple[str, str]:
    """At the first “=” that follows a variable's name, since both names and states may hold one."""
    splits = [(text[:place], text[place + 1 :]) for place, mark in enumerate(text) if mark == "="]
    if not splits:
        raise InvalidFinding(f"“{text}” has no “=”. Write {usage}.")
    readings = [(name if name in network else name.strip(), value) for name, value in splits]
    by_label = (reading for reading in readings if variables_named(reading[0], network))
    return next((reading for reading in readings if reading[0] in network), next(by_label, readings[0]))


def table_from(
    source: object, sheet: str | None = None, code: Codes | None = None, names: bool = False
) -> Table:
    if isinstance(code, Mapping):
        code = [_code_text(column, meanings) for column, meanings in code.items()]
    codes = [str(text) for text in listed(code or ())]
    if isinstance(source, str | Path):
        return read_table(source, sheet, codes, names)
    if sheet:
        raise InvalidTable("A data frame has no sheets to choose from.")
    return frame_table(source, codes)


def _code_text(column: object, meanings: object) -> str:
    if not isinstance(meanings, Mapping):
        raise InvalidTable(
            f"The codes of “{column}” must map cells to meanings, as in {{1: 'yes', -99: None}}."
        )
    return code_text(str(column), {cell_text(cell): cell_text(said) for cell, said in meanings.items()})


def names_in_table(table: Table, given: object) -> tuple[str, ...]:
    """Splits at commas, unless the table has the whole text in one cell."""
    if not (values := list(map(cell_text, listed(given)))):
        return ()
    texts = {*table.headings, *(cell for row in table.rows for cell in row.cells)}
    parts = (part for text in values for part in ([text] if text in texts else text.split(",")))
    return tuple(part.strip() for part in parts if part.strip())


@dataclass
class Kept:
    copy: Path | None = None


@contextmanager
def keeping_earlier(output: Path) -> Iterator[Kept]:
    """Copies `output` before the block writes it, and deletes the copy if the content stayed the same."""
    with saving_in(output.resolve().parent):
        kept = Kept(keep_copy(output))
        try:
            yield kept
        finally:
            with suppress(OSError):
                if kept.copy and kept.copy.read_bytes() == output.read_bytes():
                    kept.copy.unlink()
                    kept.copy = None
