"""Make it mine: a copy of a model, with a local prevalence and costs."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from workup.api.edit import edit
from workup.editing.checks import RefusedEdit
from workup.editing.prevalence import prevalence_of
from workup.editing.typed_figures import read_share, share_text
from workup.formats.library import Library
from workup.gui.dialogs.fields import FieldsPopup
from workup.gui.editor.grid import read
from workup.gui.library.tile import MAKE_IT_MINE
from workup.model.cost_units import headed
from workup.model.rounding import setting
from workup.model.setup import Setup
from workup.tables.numbers import parse_number
from workup.wording.names import unasked

_MOST_COSTS = 10
_NOTE = "The copy goes under My models. Its times, thresholds and all else can be changed under The model."


def own_copy_form(
    parent: QWidget, setup: Setup, library: Library, opened: Callable[[str], None]
) -> FieldsPopup:
    """`opened` gets the copy's path. A figure that is left as it stands keeps all its digits."""
    prevalence = prevalence_of(setup)
    usual = "" if prevalence is None else share_text(float(f"{prevalence:.3g}"))
    tests = setup.tests if len(setup.tests) <= _MOST_COSTS else ()
    costs = [
        (
            headed(f"Cost of {unasked(setup.network[one.name].short_label)}", setup.cost_unit),
            setting(one.cost),
        )
        for one in tests
    ]

    def save(texts: list[str]) -> None:
        if not (title := " ".join(texts[0].split())):
            raise RefusedEdit("Give the copy a name.")
        local = texts[1].strip() if usual else ""
        if local != usual:
            read(read_share, local, "Prevalence here")
        typed = zip(tests, costs, texts[1 + bool(usual) :], strict=True)
        changed = {
            one.name: read(parse_number, text, name) for one, (name, was), text in typed if text != was
        }
        edited = edit(setup, title=title, prevalence=None if local == usual else local, cost=changed)
        opened(str(edited.save(library.path_for_copy(title)).output))

    fields = [("Name", f"{setup.title} (mine)"), *[("Prevalence here", usual)] * bool(usual), *costs]
    form = FieldsPopup(
        parent, MAKE_IT_MINE, fields, save, _NOTE + " It is not issued." * setup.issued, "Make the copy"
    )
    form.setMinimumWidth(440)
    return form
