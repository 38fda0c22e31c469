import os
import re
import subprocess
from pathlib import Path

import pytest
from sample import source
from terminal import Terminal


@pytest.fixture(scope="session")
def foresee():
    program = Path(os.environ.get("FORESEE", Path(__file__).parents[2] / "build/foresee")).absolute()
    assert os.access(program, os.X_OK), f"{program} is missing: build it with ./run, or set FORESEE"
    return program


@pytest.fixture
def home(tmp_path):
    return tmp_path


@pytest.fixture
def project(home):
    folder = home / "project"
    (folder / ".git").mkdir(parents=True)
    return folder


@pytest.fixture
def open_terminal(foresee, home):
    """Starts programs for a user with an empty home folder and foresee on PATH."""
    (home / "bin").mkdir()
    (home / "bin/foresee").symlink_to(foresee)
    path = f"{home / 'bin'}{os.pathsep}{os.environ['PATH']}"
    environment = {"HOME": str(home), "PATH": path, "TERM": "xterm", "LANG": "C.UTF-8"}
    terminals = []

    def start(command, folder=home):
        terminals.append(Terminal(["env", *command], folder, environment))
        return terminals[-1]

    yield start
    for terminal in terminals:
        terminal.close()


@pytest.fixture
def edit(kind, open_terminal, home, project):
    def start(text=None, file=project / "stock.c", configuration="", **settings):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes((text or source("")).encode(errors="surrogateescape"))
        return kind(open_terminal, home, file, settings, configuration)

    return start


@pytest.fixture
def serve(foresee):
    """Starts daemons, and gives their URLs."""
    daemons = []

    def start(token=None):
        environment = {"FORESEE_TOKEN": token} if token else {}
        command = [foresee, "serve", "--port", "0"]
        daemons.append(subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True))
        return re.fullmatch(r"listening on (\S+)\n", daemons[-1].stdout.readline())[1]

    yield start
    for daemon in daemons:
        daemon.terminate()
        daemon.communicate()
