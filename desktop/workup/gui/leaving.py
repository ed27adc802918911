"""The questions asked before a case is closed with work that is in no file."""

from PySide6.QtWidgets import QWidget

from workup.cases.case import Case
from workup.gui.dialogs.questions import Save, Then, ask_to_save
from workup.gui.stored_case import StoredCase
from workup.model.setup import Setup


def ask_about_edits(window: QWidget, edited: Setup, save: Save, then: Then) -> None:
    ask_to_save(window, "Unsaved model", f"Save the edits to the model “{edited.title}”?", save, then)


def ask_about_case(
    window: QWidget, stored: StoredCase, case: Case, save_case: Save, save_model: Save, then: Then
) -> None:
    if stored.has_changes(case):
        name = case.name or (stored.file.path.stem if stored.file else "this case")
        text = f"Save the changes to {name}?"
        text += " Its model is in no file yet, and is saved with it." * stored.model_unsaved
        ask_to_save(window, "Unsaved changes", text, save_case, then)
    elif stored.model_unsaved:
        text = f"Save the model “{stored.model.title}”? It is in no file yet."
        ask_to_save(window, "Unsaved changes", text, save_model, then)
    else:
        then()
