"""What is on disk of one open case, and what its model was when it began."""

from copy import copy
from dataclasses import dataclass, replace

from workup.cases.case import Case
from workup.cases.record import EventKind
from workup.formats.case_file import CaseFile
from workup.formats.model_file import ModelFile
from workup.model.setup import Setup


@dataclass
class StoredCase:
    model: Setup
    """The setup before any change made for this patient. The next case starts from it."""
    saved: Case | None
    """The case as last opened or saved."""
    file: CaseFile | None = None
    model_unsaved: bool = False
    """The model was made in the window and is in no file."""
    model_adjusted: bool = False
    """The model came from a saved case in which it had been edited. The file does not hold the original."""
    model_file: ModelFile | None = None
    """The setup file that the model was opened from or saved to."""

    @classmethod
    def of(cls, case: Case, file: CaseFile | None = None, model_unsaved: bool = False) -> "StoredCase":
        adjusted = any(entry.deed is EventKind.SETUP_CHANGED for entry in case.record)
        return cls(case.model, case, file, model_unsaved, adjusted)

    @classmethod
    def recovered(cls, case: Case, model_unsaved: bool | None) -> "StoredCase":
        """Where the copy does not say, a blank case was autosaved for the sake of its model."""
        unsaved = is_blank(case) if model_unsaved is None else model_unsaved
        return replace(cls.of(case, model_unsaved=unsaved), saved=None)

    def following(self, case: Case) -> "StoredCase":
        """The state of a new case on the same model. Only this case asks to save an unsaved model."""
        return replace(self, saved=case, file=None, model_unsaved=False, model_file=copy(self.model_file))

    def has_changes(self, case: Case) -> bool:
        return case is not self.saved and (self.file is not None or not is_blank(case))


def is_blank(case: Case) -> bool:
    return not (case.record or case.name or case.notes)
