"""Results as rows that turn into a DataFrame and show in a notebook."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from importlib import import_module
from types import ModuleType
from typing import Any, TypeVar

from ..errors import ScriptsError

Row = TypeVar("Row")
_SHOWN_ROWS = 30


def from_extra(module: str, purpose: str) -> ModuleType:
    """A module of the extra `tables`."""
    try:
        return import_module(module)
    except ImportError as error:
        raise ScriptsError(
            f"{purpose} needs {module.partition('.')[0]}. Run: pip install 'spacy-scripts[tables]'"
        ) from error


class Rows(list[Row]):
    """A list whose items have the same named values, as attributes or as keys."""

    def __init__(self, columns: Sequence[str], rows: Iterable[Row] = ()) -> None:
        super().__init__(rows)
        self.columns = list(columns)

    def records(self) -> Iterator[dict[str, Any]]:
        """Each row as a dict."""
        for row in self:
            is_dict = isinstance(row, Mapping)
            get = row.get if is_dict else row.__getattribute__  # type: ignore[attr-defined]
            yield {name: get(name) for name in self.columns}

    def to_pandas(self) -> Any:
        """The rows as a DataFrame, which has the columns even if it has no rows."""
        pandas = from_extra("pandas", "A DataFrame")
        return pandas.DataFrame(list(self.records()), columns=self.columns)

    def _repr_html_(self) -> str:
        shown = Rows(self.columns, self[:_SHOWN_ROWS]).records()
        lines = [_line("th", self.columns), *(_line("td", row.values()) for row in shown)]
        more = f"<p>{_SHOWN_ROWS} of {len(self):,} rows</p>" if len(self) > _SHOWN_ROWS else ""
        return f"<table>{''.join(lines)}</table>{more}"


def _line(tag: str, values: Iterable[object]) -> str:
    cells = ("" if v is None else f"{v:.3g}" if isinstance(v, float) else str(v) for v in values)
    return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"
