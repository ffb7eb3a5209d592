"""Installing the package changes nothing for a program that does not use it."""

import pickle
import subprocess
import sys

import spacy


def run(program, **options):
    subprocess.run([sys.executable, "-c", program], check=True, **options)


def test_a_program_keeps_its_own_extensions_and_spacy_wordnets_own_component():
    run(
        """
import sys
import spacy
from spacy.tokens import Doc, Token
from spacy_wordnet.wordnet_annotator import WordnetAnnotator

nlp = spacy.blank("en")
assert isinstance(nlp.add_pipe("spacy_wordnet"), WordnetAnnotator)
assert "spacy_scripts" not in sys.modules and not Token.has_extension("participant")
Doc.set_extension("clusters", default=None)
if not Doc.has_extension("script"):
    Doc.set_extension("script", default=None)
doc = nlp.make_doc("veni")
doc._.script = "Latin"
assert doc._.script == "Latin"

nlp.add_pipe("ple_extractor")
assert doc._.script == "Latin" and doc._.ples is None
"""
    )


def test_unpickling_a_component_registers_the_extensions():
    extractor = spacy.blank("en").add_pipe("ple_extractor")
    program = "import pickle, sys, spacy; pickle.load(sys.stdin.buffer)\n"
    run(program + "assert spacy.tokens.Doc.has_extension('ples')", input=pickle.dumps(extractor))
