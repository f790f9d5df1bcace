"""The worker's side: a few children that stay ready, and a queue of bounded length before them."""

import multiprocessing
import queue
import threading
import time

from docimo.web.logs import LOG
from docimo.web.processes import answer_heavy_requests
from docimo.web.refusals import Refusal
from docimo.web.replies import Environ, Reply

CHILDREN = 2
"""With two, a small download need not wait for a large one."""
MOST_AT_ONCE = 64
WAIT_SECONDS = 50
WORK_SECONDS = 240
"""With the wait, this is less than the 300 seconds that the proxy allows."""
_CHUNK_BYTES = 2**18

_BUSY = "The server is busy with other files. Nothing was saved. Try again in a minute."
_AFTERWARDS = "Try again. If it fails again, tell whoever runs the service."
_TOO_SLOW = f"The work on this file took too long, and was stopped. {_AFTERWARDS}"
_CUT_OFF = f"The work on this file was cut off, perhaps for lack of memory. {_AFTERWARDS}"


def cut_off() -> Refusal:
    return Refusal("not_done", 500, reason=_CUT_OFF)


class Children:
    def __init__(self) -> None:
        self._places = threading.Semaphore(MOST_AT_ONCE)
        # The child used last goes first, so the next is started only if two are needed at once.
        self._idle: queue.LifoQueue[_Child] = queue.LifoQueue()
        for _ in range(CHILDREN):
            self._idle.put(_Child())

    def answer(self, environ: Environ) -> Reply:
        """Raises a `Refusal` if no child is free in time, or if the child does not finish."""
        if not self._places.acquire(blocking=False):
            raise Refusal("not_done", 503, reason=_BUSY)
        try:
            child = self._idle.get(timeout=WAIT_SECONDS)
            try:
                return child.answer(environ)
            finally:
                self._idle.put(child)
        except queue.Empty:
            raise Refusal("not_done", 503, reason=_BUSY) from None
        finally:
            self._places.release()


class _Child:
    """Its process starts when it is first needed."""

    def __init__(self) -> None:
        self._process: multiprocessing.process.BaseProcess | None = None

    def answer(self, environ: Environ) -> Reply:
        try:
            if self._process is None or not self._process.is_alive():
                self._stop()
                self._start()
            reply, is_bloated = self._exchange(environ)
        except TimeoutError:
            self._stop()
            LOG.error("The work on a file was stopped after %s seconds", WORK_SECONDS)
            raise Refusal("not_done", 500, reason=_TOO_SLOW) from None
        except (EOFError, OSError):
            LOG.error("The process that reads and makes files ended with code %s", self._stop())
            raise cut_off() from None
        except BaseException:
            self._stop()  # Or its reply could go to the next request.
            raise
        if is_bloated:
            self._stop()
        return reply

    def _exchange(self, environ: Environ) -> tuple[Reply, bool]:
        deadline = time.monotonic() + WORK_SECONDS
        self._pipe.send({key: value for key, value in environ.items() if isinstance(value, str)})
        left = int(environ.get("CONTENT_LENGTH") or 0)
        while left > 0 and (chunk := environ["wsgi.input"].read(min(left, _CHUNK_BYTES))):
            self._pipe.send_bytes(chunk)
            left -= len(chunk)
            if time.monotonic() > deadline:
                raise TimeoutError
        self._pipe.send_bytes(b"")
        if not self._pipe.poll(max(deadline - time.monotonic(), 0)):
            raise TimeoutError
        outcome: tuple[Reply, bool] = self._pipe.recv()
        return outcome

    def _start(self) -> None:
        spawn = multiprocessing.get_context("spawn")
        self._pipe, other_end = spawn.Pipe()
        with other_end:
            process = spawn.Process(target=answer_heavy_requests, args=(other_end,), daemon=True)
            process.start()
        self._process = process

    def _stop(self) -> int | None:
        """Returns the process's exit code."""
        process, self._process = self._process, None
        if process is None:
            return None
        process.kill()
        process.join()
        self._pipe.close()
        return process.exitcode
