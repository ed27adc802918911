import multiprocessing
import subprocess
import sys
import time

import pytest

from workup.evaluation.processes import Processes
from workup.inference.cancelling import checked_by

pytestmark = pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")


def start_and_cancel():
    def cancel():
        raise InterruptedError

    with checked_by(cancel), pytest.raises(InterruptedError), Processes(2) as processes:
        list(processes.map(time.sleep, [300] * 40))


@pytest.mark.parametrize("cores", [1, 2])
def test_results_come_in_order_and_no_process_is_left(cores):
    before = set(multiprocessing.active_children())
    with Processes(cores) as processes:
        for count in (0, 1, 50):
            assert list(processes.map(str, range(count))) == [str(number) for number in range(count)]
    assert set(multiprocessing.active_children()) <= before


def test_cancelling_does_not_wait_for_a_batch_and_leaves_no_process():
    before = set(multiprocessing.active_children())
    start_and_cancel()
    assert set(multiprocessing.active_children()) <= before


def test_cancelling_one_pool_spares_another():
    with Processes(2) as processes:
        results = processes.map(abs, range(0, -200, -1))
        first = next(results)
        start_and_cancel()
        assert [first, *results] == list(range(200))


def test_joblib_works_before_and_after_our_pool():
    # In a process of its own, since joblib keeps its workers.
    script = """
from joblib import Parallel, delayed
from workup.evaluation.processes import Processes
for _ in range(2):
    with Processes(2) as processes:
        print(list(processes.map(abs, [-1])), Parallel(2)([delayed(abs)(-2)]))
"""
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert printed.stdout == "[1] [2]\n" * 2
