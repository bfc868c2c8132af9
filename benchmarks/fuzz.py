"""`make fuzz`: the property tests with fresh seeds, for some minutes, under a cap on memory."""

import resource
import subprocess
import sys
import time

MEMORY_CAP = 2 * 2**30

if __name__ == "__main__":
    deadline, rounds = time.monotonic() + 60 * float(sys.argv[1]), 0
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    while time.monotonic() < deadline:
        seed = f"--hypothesis-seed={time.time_ns()}"
        line = [
            sys.executable,
            "-m",
            "pytest",
            "-qx",
            "tests/test_properties.py",
            "--hypothesis-profile=fuzz",
            seed,
        ]
        if subprocess.run(line, check=False).returncode:
            raise SystemExit(f"Failed with {seed}")
        rounds += 1
    print(f"{rounds} rounds passed.")
