"""Use every shipped model of the installed package, and pass a pipeline on with `spacy package`."""

import subprocess
import sys
from pathlib import Path

import nltk
import spacy

EXAMPLE = "The waitress brought us some water."
OWN_SCRIPT = """
name: vet
protagonist: owner
participants:
  owner: {synsets: [owner.n.02]}
  vet: {synsets: [veterinarian.n.01]}
  pet: {synsets: [dog.n.01]}
"""
USE_PACKAGED = """
import spacy
ples = spacy.load("en_visits")("The vet examined my poodle.")._.ples
assert list(map(str, ples)) == ["examine(vet, pet, O)"], ples
"""


def run(*arguments: str) -> None:
    subprocess.run(arguments, check=True)


def check_example() -> None:
    """With no import of ours, as the README has it."""
    nlp = spacy.load("en_core_web_md")
    nlp.add_pipe("participant_labeler", config={"script": "restaurant"})
    nlp.add_pipe("ple_extractor")
    assert str(nlp(EXAMPLE)._.ples[0]) == "bring(waiter, drink, customer)"
    assert "torch" not in sys.modules


def check_files(checkout: Path) -> None:
    """The wheel holds each file that git has under the package."""
    import spacy_scripts

    site = Path(spacy_scripts.__file__).parent.parent
    assert site != checkout
    tracked = subprocess.check_output(["git", "ls-files", "spacy_scripts"], cwd=checkout, text=True)
    missing = [name for name in tracked.splitlines() if not (site / name).exists()]
    assert not missing, f"Not in the wheel: {missing}"


def check_models() -> None:
    from spacy_scripts.prediction.methods import METHODS
    from spacy_scripts.scripts import bundled_scripts

    nlp = spacy.load("en_core_web_md")

    def annotate(doc, factory, **config):
        return nlp.create_pipe(factory, config=config)(doc)

    text = f"I went in and paid for it. {EXAMPLE}"
    for script in bundled_scripts():
        for method in ("wordnet", "best"):
            doc = annotate(nlp(text), "participant_labeler", script=script, method=method)
            assert annotate(doc, "ple_extractor")._.ples, (script, method)
        for method in METHODS:
            annotate(doc, "event_predictor", method=method)
            assert doc._.ples[0].surprisal > 0, (script, method)
    story = f"We sat at a table and read the menu. {EXAMPLE} We ate dinner and left a tip."
    assert annotate(nlp(story), "participant_labeler", script="auto")._.script == "restaurant"
    for method in ("loglinear", "best"):
        doc = annotate(nlp(EXAMPLE), "frame_parser", method=method)
        assert "Bringing" in [frame.name for frame in doc._.frames], method


def check_packaging() -> None:
    """A packaged pipeline carries its script, and names us among its requirements."""
    script = Path("vet.yml")
    script.write_text(OWN_SCRIPT, encoding="utf-8")
    nlp = spacy.load("en_core_web_md")
    nlp.add_pipe("participant_labeler", config={"script": str(script)})
    nlp.add_pipe("ple_extractor")
    nlp.to_disk("pipeline")
    script.unlink()
    package = ["package", "pipeline", ".", "--name", "visits", "--version", "1.0.0"]
    run(sys.executable, "-m", "spacy", *package, "--build", "none")
    meta = spacy.util.load_meta("en_visits-1.0.0/meta.json")
    assert any(name.replace("_", "-").startswith("spacy-scripts") for name in meta["requirements"])
    run(sys.executable, "-m", "pip", "install", "--quiet", "./en_visits-1.0.0")
    run(sys.executable, "-c", USE_PACKAGED)


if __name__ == "__main__":
    nltk.data.path.clear()  # The machine may have NLTK data of its own.
    check_example()
    check_files(Path(sys.argv[1]))
    check_models()
    check_packaging()
    run("spacy-scripts", "predict", EXAMPLE, "--script", "restaurant", "-k", "3")
    print("The installed package works.")
