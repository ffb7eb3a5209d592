import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def interrupted(tmp_path):
    """Runs Python with a stand-in for spaCy, which sends Ctrl-C as it is imported."""
    (tmp_path / "spacy.py").write_text(
        "import signal\nsignal.raise_signal(signal.SIGINT)\nraise SystemExit('It went on.')"
    )
    for name in "spacy-scripts", "mine.py":
        (tmp_path / name).write_text("from spacy_scripts.cli import main\nmain()")
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), str(ROOT)])}

    def run(arguments):
        command = [sys.executable, *arguments.split()]
        return subprocess.run(
            command,
            cwd=tmp_path,
            env=env,
            capture_output=True,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    return run


@pytest.mark.parametrize("program", ["-m spacy_scripts", "-u -m spacy_scripts", "spacy-scripts"])
def test_an_early_ctrl_c_ends_the_command_quietly(interrupted, program):
    done = interrupted(f"{program} extract in.csv")
    assert (done.returncode, done.stderr) == (130, "")


@pytest.mark.parametrize("program", ["mine.py", "-m mine spacy_scripts"])
def test_another_program_keeps_its_keyboard_interrupt(interrupted, program):
    assert interrupted(program).stderr.endswith("KeyboardInterrupt\n")


@pytest.mark.parametrize("program", ["-m spacy_scripts", "spacy-scripts"])
@pytest.mark.parametrize(
    ("arguments", "printed"),
    [("--help", "extract"), ("train --help", "ple_bigram"), ("senses bill", "bill.n.01")],
)
def test_help_and_senses_never_import_spacy(interrupted, program, arguments, printed):
    done = interrupted(f"{program} {arguments}")
    assert done.returncode == 0 and printed in done.stdout
