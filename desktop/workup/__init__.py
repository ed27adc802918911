"""Sequential diagnosis: what to decide now, whether more tests could change that, and which test next.

case = workup.open_case("liver.toml").observe("ama", "present")
workup.assess(case, criterion="ec2").to_dict()
"""

from workup.advice.assessment import assess
from workup.formats.case_file import write_case as save_case
from workup.formats.opening import open_case
from workup.formats.pgmpy_bridge import from_pgmpy, to_pgmpy
from workup.model.errors import ImpossibleFindings, TooLarge, WorkupError

__version__ = "0.1.0"
__all__ = [
    "ImpossibleFindings",
    "TooLarge",
    "WorkupError",
    "assess",
    "from_pgmpy",
    "open_case",
    "save_case",
    "to_pgmpy",
]
