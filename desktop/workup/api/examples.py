"""`examples`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workup.api.arguments import listed
from workup.api.results import Block, PrintedTable, Result, data_frame
from workup.entry.model_search import search_shelves
from workup.formats.examples import Example
from workup.formats.files import user_folder
from workup.formats.library import Library, Shelf, bundled_shelves

Paths = str | Path | Iterable[str | Path]
_TEXTS = ("title", "complaint", "population", "not_for", "review", "version")
_KEYS = ("source", "shelf", "description", *_TEXTS, "keywords", "issued", "problem")


@dataclass(frozen=True)
class ModelList(Result):
    shelves: tuple[Shelf, ...]

    def to_dict(self) -> dict[str, Any]:
        return {
            "models": [_row(shelf, model) for shelf in self.shelves for model in shelf.models],
            "problems": [shelf.problem for shelf in self.shelves if shelf.problem],
        }

    def to_frame(self) -> Any:
        return data_frame(([row[key] for key in _KEYS] for row in self.to_dict()["models"]), _KEYS)

    def summary(self, flags: bool = False) -> Iterator[Block]:
        for place, shelf in enumerate(self.shelves):
            yield from [*[""] * bool(place), shelf.title, *filter(None, [shelf.problem])]
            by_complaint = any(one.complaint for one in shelf.models)
            rows = [
                [
                    *[one.complaint] * by_complaint,
                    one.title,
                    _version(one),
                    one.source,
                    one.problem or one.summary,
                ]
                for one in shelf.models
            ]
            if rows:
                yield PrintedTable(
                    [*["Complaint"] * by_complaint, "Model", "Version", "Open as", "What it does"], rows
                )
        if not self.shelves:
            yield "No model matches."

    def __repr__(self) -> str:
        return f"ModelList(models={sum(len(shelf.models) for shelf in self.shelves)})"


def examples(search: str | Iterable[str] = "", *, add: Paths = (), remove: Paths = ()) -> ModelList:
    """Lists the library: your own models, shared folders, clinical models, machines and teaching examples.

    Parameters
    ----------
    search : str or list of str, optional
        Keeps the models whose title, complaint, search words or description hold each of these words.
    add : str, Path or list of them, optional
        Setup files to list as your own, or folders to list as shared. The window lists them too from now on.
    remove : str, Path or list of them, optional
        Files or folders that were added, to take off the list. Nothing is deleted.

    Returns
    -------
    ModelList
        Each model's `source` is what `open_case` takes.

    Examples
    --------
    >>> workup.examples("PE").to_dict()["models"][0]["source"]
    'example:pulmonary-embolism'
    """
    library = Library(user_folder())
    for change, paths in ((library.add, add), (library.remove, remove)):
        for path in listed(paths):
            change(Path(path))
    query = " ".join(listed(search))
    return ModelList(tuple(search_shelves([*library.shelves(), *bundled_shelves()], query)))


def _version(model: Example) -> str:
    return ", ".join(filter(None, [model.version, "issued" * model.issued]))


def _row(shelf: Shelf, model: Example) -> dict[str, Any]:
    return {
        "source": model.source,
        "shelf": shelf.kind,
        "description": model.summary,
        **{key: getattr(model, key) for key in _TEXTS},
        "keywords": list(model.keywords),
        "issued": model.issued,
        "problem": model.problem or None,
    }
