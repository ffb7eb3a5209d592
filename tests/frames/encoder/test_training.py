"""Training on a user's own frames, from a tiny untrained BERT."""

from itertools import product

import numpy as np
import pytest

from spacy_scripts.encoder.windows import encoder_inputs
from spacy_scripts.errors import ScriptsError
from spacy_scripts.frames.decoding import parse
from spacy_scripts.frames.encoder import EncoderParser
from spacy_scripts.frames.encoder.inputs import windows_of
from spacy_scripts.frames.lexicon import Lexicon
from spacy_scripts.frames.types import Annotated, Annotation, Role

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
pytest.importorskip("onnx")

from spacy_scripts.encoder.training import tensors  # noqa: E402
from spacy_scripts.frames.encoder import training  # noqa: E402
from spacy_scripts.frames.encoder.training import Trainer  # noqa: E402

PEOPLE, FOODS = ["cook", "girl", "man"], ["egg", "fish", "bread"]
VERBS = {"fried": "Frying", "sold": "Selling"}


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bert")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", ".", *PEOPLE, *FOODS, *VERBS]
    transformers.BertTokenizer({word: i for i, word in enumerate(words)}).save_pretrained(folder)
    config = transformers.BertConfig(
        vocab_size=len(words), hidden_size=32, num_hidden_layers=1, num_attention_heads=2,
        intermediate_size=64,
    )  # fmt: skip
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def text(md):
    cases = list(product(PEOPLE, VERBS, FOODS))
    docs = md.pipe("The {} {} the {}.".format(*case) for case in cases)
    roles = (Role("Doer", 0, 2), Role("Food", 3, 5))
    return [
        Annotated(doc[:], [Annotation((2,), VERBS[verb], roles)])
        for doc, (_, verb, _) in zip(docs, cases, strict=True)
    ]


@pytest.fixture(scope="module")
def trained(base, text):
    trainer = Trainer(Lexicon(), text[:-1], base)
    trainer.train(epochs=100, exemplars=text[:4])
    return trainer, EncoderParser.from_bytes(trainer.parser().to_bytes())


def test_own_frames_are_learnt_and_saved(trained, text):
    [[found]] = parse(trained[1], [text[-1].sentence])
    assert (found.target, found.frame) == ((2,), "Selling")
    assert [role[:3] for role in found.roles] == [("Doer", 0, 2), ("Food", 3, 5)]


def test_the_int8_encoder_follows_the_trained_one_at_another_length(trained, md):
    trainer, parser = trained
    (window,) = windows_of(parser.encoder.vocabulary, md("The man sold the girl the old fish.")[:])
    inputs = encoder_inputs([window.inputs])
    exact = trainer.network.eval().encoder(**tensors(inputs)).detach().numpy()
    [[rounded]] = parser.encoder.run("encoder", [inputs])
    assert np.linalg.norm(rounded - exact) < 0.03 * np.linalg.norm(exact)


def test_interrupted_training_resumes_to_the_same_weights(base, text, tmp_path, monkeypatch):
    def failing():
        yield from text * 7
        raise KeyboardInterrupt

    monkeypatch.setattr(training, "ROUND", len(text))
    checkpoint = tmp_path / "checkpoint.pt"
    whole = Trainer(Lexicon(), text, base)
    whole.train(2, text * 8)
    with pytest.raises(KeyboardInterrupt):
        Trainer(Lexicon(), text, base).train(2, failing(), checkpoint=checkpoint)
    assert checkpoint.exists()
    resumed = Trainer(Lexicon(), text, base)
    resumed.train(2, text * 8, checkpoint=checkpoint)
    torch.testing.assert_close(resumed.network.state_dict(), whole.network.state_dict())


def test_a_time_limit_ends_training_early(base, text):
    trainer = Trainer(Lexicon(), text, base)
    trainer.train(10_000, minutes=1e-4)
    assert trainer.done["text"] < 10_000 * len(text)


def test_text_without_frames_is_refused(base, text):
    with pytest.raises(ScriptsError, match="no frames"):
        Trainer(Lexicon(), [Annotated(text[0].sentence, [])], base)


def test_an_exemplar_of_an_unknown_frame_is_refused(base, text):
    exemplar = Annotated(text[0].sentence, [Annotation((2,), "Boiling")])
    with pytest.raises(ScriptsError, match="lexicon.including"):
        Trainer(Lexicon(), text, base).train(1, [exemplar])


def test_a_checkpoint_of_other_frames_is_refused(base, text, tmp_path):
    Trainer(Lexicon(), text[:1], base).train(1, checkpoint=tmp_path / "state")
    with pytest.raises(ScriptsError, match="Delete it"):
        Trainer(Lexicon(), text, base).train(1, checkpoint=tmp_path / "state")
