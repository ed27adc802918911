"""A case's findings and pending tests with their times, or with their costs, as `advise` prints them."""

from collections.abc import Iterator
from datetime import timedelta

from workup.api.results import Block, PrintedTable
from workup.casework.case import Case
from workup.casework.timing import results_of
from workup.model.cost_units import headed
from workup.wording.times import EARLIER_RESULT, pending_text, time_text
from workup.wording.tried import TRIED, tried_cells

_AT_ONCE = timedelta(minutes=1)


def timeline_blocks(case: Case) -> Iterator[Block]:
    """No times for findings that were all entered at once, whose times would only repeat the command's."""
    times, network = case.found_at.values(), case.setup.network
    if case.setup.repairs and case.findings:
        yield from (
            "",
            PrintedTable([TRIED, "Result", headed("Cost", case.setup.cost_unit)], tried_cells(case), [2]),
        )
    apart = times and max(times) - min(times) >= _AT_ONCE and not case.setup.repairs
    if not (case.pending or case.earlier_results or apart):
        return
    rows = []
    for name in case.findings_by_name:
        variable, results = network[name], results_of(case, name)
        if case.setup.repairs and not results[1:]:
            continue  # it stands under what was tried
        for one in results:
            remark = "" if one is results[-1] else f"; {EARLIER_RESULT}"
            rows.append([variable.label, one.finding.label(variable) + remark, time_text(one.time)])
    pending = case.setup.in_order(case.pending)
    rows += [[network[name].label, "Pending", pending_text(case, name)] for name in pending]
    yield from ("", PrintedTable(["Finding", "Result", "Time"], rows))
