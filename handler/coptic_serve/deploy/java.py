"""Find the Java that TorchServe needs. Run as a module, it installs one if it can."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from coptic_serve.errors import SetupError

OWN_JAVA = Path(sys.prefix, "java")
INSTALL_COMMANDS = {
    "apt-get": "sudo apt-get install default-jre-headless",
    "dnf": "sudo dnf install java-latest-openjdk-headless",
    "brew": "brew install --cask temurin",
    "pacman": "sudo pacman -S jre-openjdk-headless",
}


def java_environment() -> dict[str, str]:
    """What to add to the environment for TorchServe to find Java."""
    home = os.environ.get("JAVA_HOME")
    if home and Path(home, "bin", "java").exists():
        return {}
    if shutil.which("java"):
        return {"JAVA_HOME": ""}
    if (OWN_JAVA / "bin" / "java").exists():
        return {"JAVA_HOME": str(OWN_JAVA)}
    command = INSTALL_COMMANDS[next(filter(shutil.which, INSTALL_COMMANDS), "apt-get")]
    raise SetupError(f"TorchServe needs Java 17 or later. Install it with: {command}")


def install_java() -> None:
    """Put conda-forge's OpenJDK into this Python environment, if there is a conda to do it."""
    try:
        java_environment()
    except SetupError as error:
        conda = next(filter(shutil.which, ("micromamba", "mamba", "conda")), None)
        arguments = [
            "create",
            "-qy",
            "-p",
            str(OWN_JAVA),
            "--override-channels",
            "-c",
            "conda-forge",
            "openjdk=17",
        ]
        if not conda or subprocess.run([conda, *arguments], check=False).returncode:
            raise SystemExit(str(error)) from None


if __name__ == "__main__":
    install_java()
