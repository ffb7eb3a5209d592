"""Saved frame parsers must open in every later release. Never remake these files.

They are tiny parsers of two frames. "uncalibrated" has the format of release 0.1.0.
"""

from pathlib import Path

import pytest
import spacy
from parses import parse

SAVED = Path(__file__).parents[1] / "data" / "frame-parsers"
SOLD = "The/DT/det/1 man/NN/nsubj/2 sold=sell/VBD/ROOT/2 the/DT/det/4 fish~/NN/dobj/2 ././punct/2"


@pytest.mark.parametrize(("method", "file"), [("best", "encoder"), ("loglinear", "loglinear")])
@pytest.mark.parametrize(("kind", "threshold"), [("uncalibrated", 0), ("calibrated", 0.35)])
def test_a_saved_parser_opens_whole_and_is_saved_again(method, file, kind, threshold):
    config = {"method": method, "weights": str(SAVED / kind / f"{file}.npz")}
    component = spacy.blank("en").add_pipe("frame_parser", config=config)
    for _ in range(2):
        [frame] = component(parse(SOLD))._.frames
        assert str(frame) == "Selling(Doer=The man, Food=the fish)"
        assert component.parser.calibration.threshold == threshold
        assert frame.probability > 0.9 and (frame.probability == 1) == (kind == "uncalibrated")
        component.from_bytes(component.to_bytes())
