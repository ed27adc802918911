"""What all results share: JSON, and one summary that the command line prints and Jupyter displays."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, fields
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

from workup.formats.files import kept_sentence

_FIRST_ROWS = 25


class PrintedTable(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    numeric: Collection[int] = ()
    """The columns to align right."""

    def shortened(self) -> "PrintedTable":
        """Without the later rows of a long table, which the JSON holds."""
        if len(self.rows) <= 2 * _FIRST_ROWS:
            return self
        more = [
            f"and {len(self.rows) - _FIRST_ROWS:,} more rows, in the JSON",
            *[""] * (len(self.headings) - 1),
        ]
        return self._replace(rows=[*self.rows[:_FIRST_ROWS], more])


Block = str | PrintedTable


class Result(ABC):
    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """The JSON of the subcommand."""

    @abstractmethod
    def summary(self, flags: bool = False) -> Iterable[Block]:
        """Lines and tables for people. With `flags`, they refer to the command line's options."""

    def _repr_html_(self) -> str:
        return as_html(self.summary())


@dataclass(frozen=True)
class Written(Result):
    """A file that `report` or `export` wrote."""

    output: Path
    kept: Path | None = None
    """The copy of the file that it replaced."""
    remarks: tuple[str, ...] | None = None

    def to_dict(self) -> dict[str, Any]:
        remarks = {} if self.remarks is None else {"remarks": list(self.remarks)}
        return {"output": str(self.output), **remarks, **kept_key(self.kept)}

    def summary(self, flags: bool = False) -> list[str]:
        return [f"Wrote {self.output}", *(self.remarks or ()), *kept_lines(self.kept)]


def kept_key(copy: Path | None) -> dict[str, str]:
    return {"kept": str(copy)} if copy else {}


def kept_lines(copy: Path | None) -> list[str]:
    return [kept_sentence(copy)] if copy else []


def fields_of(instance: Any) -> dict[str, Any]:
    """The arguments that copy one of the engine's dataclasses into its public subclass."""
    return {field.name: getattr(instance, field.name) for field in fields(instance)}


def data_frame(rows: Iterable[Sequence[object]], columns: Sequence[str]) -> Any:
    import pandas as pd  # late, since it takes half a second

    return pd.DataFrame(list(rows), columns=list(columns))


def as_html(blocks: Iterable[Block]) -> str:
    """All text is escaped. The two classes keep MathJax from reading `$5 to $9` as a formula."""
    parts = (_table(block) if isinstance(block, PrintedTable) else _line(block) for block in blocks)
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _line(text: str) -> str:
    return f'<div style="white-space:pre-wrap;min-height:.7em">{escape(text)}</div>'


def _table(table: PrintedTable) -> str:
    def row(tag: str, cells: Sequence[str]) -> str:
        sides = ("right" if column in table.numeric else "left" for column in range(len(cells)))
        pairs = zip(sides, map(escape, cells), strict=True)
        return f"<tr>{''.join(f'<{tag} style=text-align:{side}>{text}</{tag}>' for side, text in pairs)}</tr>"

    body = "".join(row("td", cells) for cells in table.rows)
    return f"<table><thead>{row('th', table.headings)}</thead><tbody>{body}</tbody></table>"
