"""The shipped weights on a development document of FrameNet."""

import pytest

from research.corpora import framenet
from research.frames.scoring import evaluate
from spacy_scripts.frames.encoder import EncoderParser
from spacy_scripts.frames.views import annotated_sentences

FLOORS = {"targets": 0.71, "frames": 0.86, "roles": 0.70}


@pytest.mark.nltk_data
def test_the_shipped_weights_stay_above_their_floors(md):
    read = framenet.read_documents(["PropBank__TicketSplitting.xml"])
    docs = md.pipe(filter(None, (framenet.to_doc(md, sentence) for _, sentence in read)))
    sentences = [one for doc in docs for one in annotated_sentences(doc)]
    scores = evaluate(EncoderParser.shipped(), sentences)
    assert not {name: scores[name] for name, floor in FLOORS.items() if scores[name]["f"] < floor}
