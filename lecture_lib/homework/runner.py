"""Run steps in a worker. One that must be stopped is left out, and those before it run afresh."""

import contextlib
import json
import os
import signal
import tempfile
import time
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from threading import Event
from typing import Any, Self

import psutil

from lecture_lib.errors import InputError
from lecture_lib.homework import limits, sandbox

# Most of a notebook's time goes on imports, and much of theirs on looking for garbage.
START = "import gc; gc.set_threshold(200_000); from lecture_lib.homework.worker import main; main()"

Step = dict[str, Any]  # `worker.obey` has the kinds
Reply = dict[str, Any]


class Stopped(Exception):
    """A step did not come back. The message completes "it …"."""


@dataclass(frozen=True)
class Runner:
    sandboxed: bool
    seconds: float = limits.SECONDS  # of processor time, so a busy machine gives the same marks
    interrupted: Event = field(default_factory=Event)  # Ctrl-C reaches the main thread alone


class Session:
    """One notebook's Python, which outlives an endless loop or a crash."""

    def __init__(self, runner: Runner) -> None:
        self.runner = runner
        self.worker: Worker | None = None
        self.done: list[Step] = []
        self.stops = 0
        self.deadline = time.monotonic() + limits.STOPS * (runner.seconds + limits.WAITING)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: Any) -> None:
        if self.worker:
            self.worker.close()
        self.worker = None

    def ask(self, step: Step) -> Reply:
        if self.stops > limits.STOPS or time.monotonic() > self.deadline:
            return {"stopped": "came after the notebook had used all its time"}
        try:
            if self.worker is None:
                self.worker = Worker(self.runner)
                for earlier in self.done:
                    self.worker.ask(earlier)
            reply = self.worker.ask(step)
        except Stopped as cause:
            self.__exit__()
            self.stops += 1
            return {"stopped": str(cause)}
        if "code" in step or "hide" in step:
            self.done.append(step)
        return reply


class Worker:
    def __init__(self, runner: Runner) -> None:
        self.runner = runner
        self.scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.process = sandbox.start(["-c", START], self.scratch.name, runner.sandboxed)
        self.listener = ThreadPoolExecutor(1)
        assert self.process.stdout and self.process.stderr
        if not self.process.stdout.readline():
            complaint = self.process.stderr.read().decode(errors="replace").strip()
            self.close()
            raise InputError(f"Python did not start, to run the notebook: {complaint[-500:]}")
        self.next_look = time.monotonic() + 0.1

    def close(self) -> None:
        with contextlib.suppress(OSError):
            if hasattr(os, "killpg"):
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()
        self.listener.shutdown()
        with contextlib.suppress(OSError), self.process:  # closes the pipes, and waits
            pass
        self.scratch.cleanup()

    def ask(self, step: Step) -> Reply:
        """Look at what the process uses ten times a second, however short the steps are."""
        answer, seconds = self.listener.submit(self._exchange, step), self.runner.seconds
        deadline, start = time.monotonic() + seconds + limits.WAITING, None
        while not wait([answer], max(self.next_look - time.monotonic(), 0)).done:
            if self.runner.interrupted.is_set():
                raise CancelledError
            used = self._look()
            start = used if start is None else start
            if used - start > seconds or time.monotonic() > deadline:
                raise Stopped(f"ran for more than {seconds:g} seconds")
            self.next_look = time.monotonic() + 0.1
        return answer.result()

    def _exchange(self, step: Step) -> Reply:
        assert self.process.stdin and self.process.stdout
        try:
            self.process.stdin.write(json.dumps(step).encode() + b"\n")
            self.process.stdin.flush()
            line = self.process.stdout.readline(limits.REPLY_MEGABYTES * 2**20)
            if len(line) == limits.REPLY_MEGABYTES * 2**20:
                raise Stopped(f"gave a result of more than {limits.REPLY_MEGABYTES} MB")
            return dict(json.loads(line))
        except (OSError, ValueError, TypeError, RecursionError):
            raise Stopped("ended or crashed Python") from None

    def _look(self) -> float:
        """The processor time of the worker and its descendants, if they are within the limits."""
        family, seconds, memory, scratch = [], 0.0, 0, 0
        with contextlib.suppress(psutil.Error, OSError):
            root = psutil.Process(self.process.pid)
            family = [root, *root.children(recursive=True)]
            if self.runner.sandboxed:  # bubblewrap, its child, and then Python
                scratch = sandbox.scratch_bytes(family[2].pid) if len(family) > 2 else 0
        for process in family:
            with contextlib.suppress(psutil.Error):
                seconds += sum(process.cpu_times()[:4])
                memory += process.memory_info().rss
        if memory > limits.MEMORY_GIGABYTES * 2**30:
            raise Stopped(f"took more than {limits.MEMORY_GIGABYTES:g} GB of memory")
        if scratch > limits.SCRATCH_MEGABYTES * 2**20:
            raise Stopped(f"wrote more than {limits.SCRATCH_MEGABYTES} MB of files")
        if len(family) > limits.PROCESSES:
            raise Stopped(f"started more than {limits.PROCESSES} processes")
        return seconds
