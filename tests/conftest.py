import subprocess

import pytest
from hypothesis import HealthCheck, settings

from benchmarks.servers import COMMAND, serving
from coptic_serve import Translator
from coptic_serve.deploy.archive import build_archive
from coptic_serve.settings import read_settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "fuzz", settings.get_profile("seeded"), derandomize=False, max_examples=600
)
if settings.get_current_profile_name() != "fuzz":
    settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("coptic_serve.deploy.locate.cache_folder", lambda: cache)
        cache = tmp_path_factory.mktemp("cache")
        yield cache


@pytest.fixture(scope="session")
def translator():
    return Translator(device="cpu")


@pytest.fixture(scope="session")
def archive(tmp_path_factory):
    return build_archive(read_settings(), "coptic", tmp_path_factory.mktemp("store"))


@pytest.fixture(scope="session")
def server(archive):
    with serving("--archive", archive) as running:
        yield running


@pytest.fixture
def run(tmp_path):
    """Runs the command in the test's folder."""

    def run(*arguments, stdin=""):
        line = [*COMMAND, *map(str, arguments)]
        return subprocess.run(
            line, input=stdin, capture_output=True, encoding="utf-8", cwd=tmp_path, timeout=600
        )

    return run
