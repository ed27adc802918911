"""Sequential diagnosis: what to decide now, whether more tests could change that, and which test next.

case = workup.open_case("liver.toml").observe("ama", "present")
workup.assess(case, criterion="ec2").to_dict()
"""

from typing import TYPE_CHECKING

from workup.advice.intervals import Estimate
from workup.advice.ranking import ScoredTest
from workup.api.assess import Assessment, assess
from workup.api.batch import BatchResult, batch
from workup.api.build import Built, build
from workup.api.case import Case, new_case, open_case
from workup.api.cases import CaseList, cases, save_case
from workup.api.compare import CaseComparison, compare
from workup.api.edit import Edited, edit
from workup.api.examples import ModelList, examples
from workup.api.export import export
from workup.api.marginals import Marginals, marginals
from workup.api.panel import Panel, panel
from workup.api.pathway import pathway
from workup.api.report import report
from workup.api.results import Written
from workup.api.self_test import SelfTest, self_test
from workup.api.sensitivity import Sensitivity, sensitivity
from workup.api.share import Shared, share
from workup.api.simulate import Comparison, simulate
from workup.api.update import UpdateResult, update
from workup.api.validate import ValidationResult, validate
from workup.formats.networks import read_network
from workup.formats.pgmpy_bridge import from_pgmpy, to_pgmpy
from workup.model.errors import TooLarge, WorkupError
from workup.model.findings import Finding, ImpossibleFindings
from workup.model.network import Network, Variable
from workup.model.setup import Setup
from workup.version import __version__ as __version__
from workup.wording.instruction import Instruction

__all__ = [
    "Assessment",
    "BatchResult",
    "Built",
    "Case",
    "CaseComparison",
    "CaseList",
    "Comparison",
    "Edited",
    "Estimate",
    "Finding",
    "ImpossibleFindings",
    "Instruction",
    "Marginals",
    "ModelList",
    "Network",
    "Panel",
    "ScoredTest",
    "SelfTest",
    "Sensitivity",
    "Setup",
    "Shared",
    "TooLarge",
    "UpdateResult",
    "ValidationResult",
    "Variable",
    "WorkupClassifier",
    "WorkupError",
    "Written",
    "assess",
    "batch",
    "build",
    "cases",
    "compare",
    "edit",
    "examples",
    "export",
    "from_pgmpy",
    "marginals",
    "new_case",
    "open_case",
    "panel",
    "pathway",
    "read_network",
    "report",
    "save_case",
    "self_test",
    "sensitivity",
    "share",
    "simulate",
    "to_pgmpy",
    "update",
    "validate",
]

if TYPE_CHECKING:
    from workup.api.classifier import WorkupClassifier
else:  # a type checker that saw `__getattr__` would accept any misspelt name

    def __getattr__(name: str) -> object:
        """Imports the classifier on first use, since scikit-learn and pandas take over a second to load."""
        if name != "WorkupClassifier":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from workup.api.classifier import WorkupClassifier

        return WorkupClassifier


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
