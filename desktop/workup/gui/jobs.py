"""The only module that knows about threads."""

import queue
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from workup.inference.cancelling import checked_by, followed_by
from workup.model.errors import WorkupError

Result = TypeVar("Result")


class _Cancelled(Exception):
    pass


@dataclass(eq=False)
class Job:
    work: Callable[[], Iterable[Any]]
    on_result: Callable[[Any], None]
    on_error: Callable[[WorkupError], None]
    on_end: Callable[[], None]
    on_progress: Callable[[float], None] = lambda _: None
    _cancelled: threading.Event = field(default_factory=threading.Event)

    def cancel(self) -> None:
        """No callback runs after this, even for results that are already on their way."""
        self._cancelled.set()

    @property
    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    def check(self) -> None:
        if self.cancelled:
            raise _Cancelled


NO_JOB = Job(list, lambda _: None, lambda _: None, lambda: None)
"""Stands in where there is no job yet, so that callers can cancel without a check. It is never run."""
NO_JOB.cancel()


class Worker(QObject):
    """Runs jobs one after another on its own thread, and calls back on the GUI thread. Idle, it has none."""

    _arrived = Signal(object, object, object)
    _progressed = Signal(object, float)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._queue: queue.SimpleQueue[Job | None] = queue.SimpleQueue()
        self._open: set[Job] = set()
        self._thread: threading.Thread | None = None
        self._closed = False
        self._arrived.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._progressed.connect(self._show_progress, Qt.ConnectionType.QueuedConnection)

    @property
    def idle(self) -> bool:
        return all(job.cancelled for job in self._open)

    def submit(
        self,
        work: Callable[[], Iterable[Result]],
        on_result: Callable[[Result], None],
        on_error: Callable[[WorkupError], None],
        on_end: Callable[[], None] = lambda: None,
        on_progress: Callable[[float], None] = lambda _: None,
    ) -> Job:
        """`work` yields its results, and must create no Qt object. `on_end` also follows an error."""
        if self._closed:  # nothing would be left to end its thread
            return NO_JOB
        job = Job(work, on_result, on_error, on_end, on_progress)
        self._open.add(job)
        self._queue.put(job)
        if self._thread is None:
            self._thread = threading.Thread(target=self._serve, name="workup-worker", daemon=True)
            self._thread.start()
        return job

    def run(
        self,
        work: Callable[[], Result],
        on_result: Callable[[Result], None],
        on_error: Callable[[WorkupError], None],
        on_end: Callable[[], None] = lambda: None,
        on_progress: Callable[[float], None] = lambda _: None,
    ) -> Job:
        """Like `submit`, for work that returns one result."""
        return self.submit(lambda: [work()], on_result, on_error, on_end, on_progress)

    def close(self) -> None:
        self._closed = True
        for job in self._open:
            job.cancel()
        self._end_thread()

    def _end_thread(self) -> None:
        if self._thread:
            self._queue.put(None)
            self._thread.join()
            self._thread = None

    def _serve(self) -> None:
        while job := self._queue.get():
            failure = None
            try:
                with checked_by(job.check), followed_by(partial(self._progressed.emit, job)):
                    job.check()
                    for result in job.work():
                        job.check()
                        self._arrived.emit(job, False, result)
            except _Cancelled:
                pass
            except Exception as error:
                failure = error
            self._arrived.emit(job, True, failure)

    def _show_progress(self, job: Job, share: float) -> None:
        if not job.cancelled:
            job.on_progress(share)

    def _deliver(self, job: Job, ended: bool, payload: Any) -> None:
        if ended:
            self._open.discard(job)
            if not self._open:
                self._end_thread()
        if job.cancelled:
            return
        if not ended:
            job.on_result(payload)
            return
        try:
            if isinstance(payload, WorkupError):
                job.on_error(payload)
            elif payload is not None:
                raise payload  # a fault of ours: it goes to the exception hook, like one on this thread
        finally:
            job.on_end()
