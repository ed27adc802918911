import multiprocessing
import time

import pytest

from workup.advice.simulation.processes import in_processes
from workup.inference.cancelling import checked_by


@pytest.mark.parametrize("cores", [1, 2])
@pytest.mark.parametrize("count", [0, 1, 50])
def test_results_come_in_order(cores, count):
    assert list(in_processes(str, range(count), cores)) == [str(number) for number in range(count)]


@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
def test_cancelling_does_not_wait_for_a_batch_and_leaves_no_process():
    def cancel():
        raise InterruptedError

    with checked_by(cancel), pytest.raises(InterruptedError):
        list(in_processes(time.sleep, [300] * 40, 2))
    assert not multiprocessing.active_children()
    assert list(in_processes(abs, [-1, -2], 2)) == [1, 2]
