"""Find and read `setup_config.json`."""

import json
from pathlib import Path

from coptic_serve.errors import OptionError, SetupError
from coptic_serve.options import Options, Settings, updated

PACKAGE = Path(__file__).parent
BUNDLED_MODEL = PACKAGE / "models" / "coptic-english"
SETTINGS_FILE = "setup_config.json"


def shipped(path: str) -> Path:
    """A file of the repository, which a wheel carries inside the package."""
    packaged = PACKAGE / "shipped" / path
    return packaged if packaged.exists() else PACKAGE.parents[1] / path


def read_settings(path: Path | None = None) -> Settings:
    path = path or shipped(SETTINGS_FILE)
    try:
        values = json.loads(path.read_bytes())
        if not isinstance(values, dict):
            raise SetupError("it must hold a JSON object.")
        if values.get("limits") == {}:
            del values["limits"]
        # `Options` checks the defaults below.
        defaults = values.pop("defaults") if isinstance(values.get("defaults"), dict) else {}
        settings = updated(Settings(defaults=defaults), values, SetupError)
        Options().but(settings.defaults)
    except (OSError, ValueError, OptionError, SetupError) as error:
        raise SetupError(f"{path}: {error}") from None
    return settings
