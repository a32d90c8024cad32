import gc
import json
import os
import shlex
from collections import Counter
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from grundy.cli.main import run


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="run the slow tests too")


def pytest_configure(config):
    settings.register_profile(
        "seeded",
        max_examples=100 if config.getoption("--all") else 30,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    settings.load_profile("seeded")
    gc.set_threshold(20_000)  # At the default, walking Numba's objects takes 7% of the run.


def pytest_collection_modifyitems(config, items):
    seen, left_out = Counter(), []
    for item in () if config.getoption("--all") else items:
        if slow := item.get_closest_marker("slow"):
            every = slow.kwargs.get("every")
            left_out += [item] * bool(not every or seen[item.function] % every)
            seen[item.function] += 1
    config.hook.pytest_deselected(items=left_out)
    items[:] = [item for item in items if item not in left_out]


@pytest.fixture(scope="session", autouse=True)
def _private_cache(tmp_path_factory):
    """The workers of one run share their kernels, which are slow to make."""
    own, base = tmp_path_factory.mktemp("cache"), tmp_path_factory.getbasetemp()
    kernels = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "kernels"
    kernels.mkdir(exist_ok=True)
    (own / "kernels").symlink_to(kernels)
    os.environ["GRUNDY_CACHE_DIR"] = str(own)


@pytest.fixture
def grundy(capsys, tmp_path, monkeypatch):
    """Runs a command line in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def command(line):
        code = run(shlex.split(line))
        out, err = capsys.readouterr()
        parsed = json.loads(out) if "--json" in line and out else None
        return SimpleNamespace(code=code, out=out, err=err, json=parsed)

    return command


@pytest.fixture(autouse=True)
def _no_kept_laws(tmp_path, monkeypatch):
    """No test finds a law that another proved. Kernels stay shared, since they are slow to make."""
    monkeypatch.setattr("grundy.certificates.cache.cache_folder", lambda: tmp_path / "cache")
