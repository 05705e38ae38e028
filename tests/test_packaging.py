import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
NOTES = "Email ana@example.com a payment reminder\n• invoice 1042 for $900 is still open"

pytestmark = pytest.mark.packaging


def run(*command, **details):
    done = subprocess.run(command, capture_output=True, text=True, **details)
    assert done.returncode == 0, done.stderr
    return done.stdout


def pip(*arguments):
    return run(sys.executable, "-m", "pip", *arguments)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_installs_and_drafts_outside_the_checkout(source, tmp_path):
    target = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        pip("wheel", "--no-deps", "--wheel-dir", tmp_path, target)
        [target] = tmp_path.glob("*.whl")
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "env")
    python, command = tmp_path / "env/bin/python", tmp_path / "env/bin/draftgate"
    pip("--python", python, "install", "--no-compile", "-c", ROOT / "requirements.txt", target)

    assert "$900" in run(command, "draft", "-", input=NOTES)
    assert "Approve" in run(command, "chat", input=f"{NOTES}\n\n")
    run(command, "eval", "--out", tmp_path / "report")
    assert (tmp_path / "report/report.html").exists()


def test_the_procfile_starts_with_only_the_requirements_installed(tmp_path):
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "env")
    python = tmp_path / "env/bin/python"
    pip("--python", python, "install", "--no-compile", "-r", ROOT / "requirements.txt")
    run("git", "clone", "--quiet", ROOT, tmp_path / "app")
    command = (ROOT / "Procfile").read_text().removeprefix("web: ")
    host = {"PATH": str(python.parent), "PORT": "0", "DATABASE_URL": f"sqlite:///{tmp_path}/db"}
    host["DRAFTGATE_LOCAL_MODELS"] = "off"

    with subprocess.Popen(
        command, shell=True, cwd=tmp_path / "app", env=host, stdout=subprocess.PIPE, text=True
    ) as server:
        announced = server.stdout.readline()
        server.terminate()

    assert "The web chat is at" in announced
