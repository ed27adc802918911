import pytest

from reported_cases import long_liver_case
from workup.gui.app import application
from workup.reports.facts import gather


@pytest.fixture(scope="session")
def qapp():
    return application()


@pytest.fixture(scope="session")
def liver_report():
    return gather(long_liver_case())
