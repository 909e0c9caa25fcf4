import signal
from dataclasses import dataclass

import pytest

from cryptodse.cli.main import main
from cryptodse.stages.cache import Cache
from cryptodse.toolchain.tools import ensure_toolchain


@pytest.fixture(scope="session")
def cache():
    """The user's own cache, so that a second run of the tests builds nothing."""
    return Cache(ensure_toolchain())


@dataclass
class Finished:
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run a command in this process, from an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *_: None)

    def run(*arguments):
        with pytest.raises(SystemExit) as end:
            main([str(argument) for argument in arguments])
        return Finished(end.value.code or 0, *capsys.readouterr())

    return run
