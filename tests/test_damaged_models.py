"""A saved model that lacks any one part is refused clearly, or else does not need that part."""

import io
import json
from pathlib import Path

import numpy as np
import pytest
import spacy

from spacy_scripts import ScriptsError, storage
from spacy_scripts.chains import Argument, Event
from spacy_scripts.frames.encoder.parser import EncoderParser
from spacy_scripts.prediction import methods

SAVED = Path(__file__).parent / "data" / "format-1"
OPTIONAL = ("0_mentions", "0_verbs")  # A labeler may have been trained for only one of the two.
BEFORE = [Event("wait", Argument("owner"))]


def without_one_key(meta):
    for key, value in meta.items():
        if key in OPTIONAL:
            continue
        yield {other: meta[other] for other in meta if other != key}
        if key == "state":
            yield from (meta | {key: state} for state in without_one_key(value))


def damaged(path):
    with np.load(path) as members:
        arrays = dict(members)
    header = json.loads(arrays.pop("__header__").tobytes())
    versions = [(meta, arrays) for meta in without_one_key(header["meta"])]
    versions += [(header["meta"], fewer) for fewer in without_one_key(arrays)]
    for meta, kept in versions:
        buffer = io.BytesIO()
        text = json.dumps(header | {"meta": meta}).encode()
        np.savez(buffer, __header__=np.frombuffer(text, np.uint8), **kept)
        yield buffer.getvalue()


@pytest.mark.parametrize(
    "name", ["neural", "ple_bigram", "multi_argument", "pair_bigram", "../after-0.1.0/neural"]
)
def test_predictors(name):
    def answers(model):
        return [
            (found.event, found.probability) for found in model.rank(BEFORE, participant="owner")
        ]

    expected = answers(methods.load(SAVED / f"{name}.npz"))
    for data in damaged(SAVED / f"{name}.npz"):
        try:
            model = methods.load(data)
        except ScriptsError as error:
            assert "damaged" in str(error)
        else:
            assert answers(model) == expected


def test_a_frame_parser_without_one_of_its_graphs():
    meta, graphs = storage.load(storage.DATA / "frames/encoder.npz", EncoderParser.KIND)
    stubs = {name: np.zeros(1, np.uint8) for name in graphs if name != "roles"}
    with pytest.raises(ScriptsError, match="damaged"):
        storage.restore(storage.pack("parser", meta, stubs), "parser", EncoderParser.from_state)


@pytest.mark.parametrize("name", ["participant_labeler", "event_predictor"])
def test_components(name):
    component = spacy.blank("en").add_pipe(name)
    (path,) = (SAVED / name).iterdir()
    for data in damaged(path):
        with pytest.raises(ScriptsError, match="damaged"):
            component.from_bytes(data)
