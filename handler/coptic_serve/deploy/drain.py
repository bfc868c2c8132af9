"""Let accepted requests finish before the server stops, which TorchServe does not do itself.

Workers hold a shared lock while they work. To stop, the server leaves a file that makes them
refuse new work, and then waits for the lock.
"""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

FOLDER_VARIABLE = "COPTIC_SERVE_RUN_FOLDER"


class Drain:
    def __init__(self, folder: Path | None) -> None:
        self._closed = folder and folder / "closed"
        self._lock = folder and (folder / "working").open("a")

    @classmethod
    def of_this_worker(cls) -> "Drain":
        """Does nothing under plain TorchServe."""
        folder = os.environ.get(FOLDER_VARIABLE)
        return cls(Path(folder) if folder else None)

    @contextmanager
    def working(self) -> Iterator[bool]:
        """Yields whether the server still takes work."""
        if not self._closed or not self._lock or self._closed.exists():
            yield not self._closed
            return
        fcntl.flock(self._lock, fcntl.LOCK_SH)
        try:
            yield True
        finally:
            fcntl.flock(self._lock, fcntl.LOCK_UN)

    def close(self, seconds: float) -> None:
        """Have workers refuse new work, and wait up to `seconds` for what they have begun."""
        if self._closed and self._lock:
            self._closed.touch()
            deadline = time.monotonic() + seconds
            while time.monotonic() < deadline:
                time.sleep(0.1)
                with suppress(BlockingIOError):
                    fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    break
            self._lock.close()
