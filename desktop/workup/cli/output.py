"""Printing for people."""

import io
import sys

from workup.api.batch import BatchResult
from workup.api.results import Result, TextTable


def print_summary(result: Result) -> None:
    for block in result.summary(flags=True):
        if isinstance(block, TextTable):
            _print_table(block)
        else:
            print(block)


def print_batch(result: BatchResult) -> None:
    """Standard output may be the CSV itself, so the notes go to standard error."""
    for note in (*result.remarks, *result.problems):
        print(f"workup: {note}", file=sys.stderr)
    if result.output:
        print_summary(result)
        return
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")  # a file must not lose what the console could not show
    sys.stdout.write(result.to_csv())


def print_progress(share: float) -> None:
    if sys.stderr.isatty():
        print(f"{share:4.0%}" if share < 1 else "    ", end="\r", file=sys.stderr)


def _print_table(text: TextTable) -> None:
    # Imported late: programs that ask for JSON need not wait for it.
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column, heading in enumerate(text.headings):
        table.add_column(heading, justify="right" if column in text.numeric else "left", overflow="fold")
    for row in text.rows:
        table.add_row(*row)
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 200
    console.print(table)
