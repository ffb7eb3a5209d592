"""Training on a user's own frames, from a tiny untrained BERT."""

from itertools import product

import numpy as np
import pytest

from spacy_scripts.encoder.windows import encoder_inputs
from spacy_scripts.errors import ScriptsError
from spacy_scripts.frames.base import Calibration
from spacy_scripts.frames.decoding import parse
from spacy_scripts.frames.encoder import EncoderParser
from spacy_scripts.frames.encoder.examples import Marked
from spacy_scripts.frames.encoder.inputs import windows_of
from spacy_scripts.frames.lexicon import Lexicon
from spacy_scripts.frames.types import NO_FRAME, Annotated, Annotation, Role
from spacy_scripts.frames.views import sentences_of

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
pytest.importorskip("onnx")

from spacy_scripts.encoder.training import Optimizer, tensors  # noqa: E402
from spacy_scripts.frames.encoder import training  # noqa: E402
from spacy_scripts.frames.encoder.training import Source, Steps, Trainer  # noqa: E402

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
        Annotated(*sentences_of(doc), [Annotation((2,), VERBS[verb], roles)])
        for doc, (_, verb, _) in zip(docs, cases, strict=True)
    ]


@pytest.fixture(scope="module")
def trained(base, text):
    trainer = Trainer(Lexicon(), text[:-1], base)
    trainer.train(epochs=100, sources=[Source(text[:4], Marked.ROLES, passes=100)])
    return trainer, EncoderParser.load(trainer.parser().to_bytes())


def test_own_frames_are_learnt_and_saved(trained, text):
    [[found]] = parse(trained[1], [text[-1].sentence])
    assert (found.target, found.frame) == ((2,), "Selling")
    assert [role[:3] for role in found.roles] == [("Doer", 0, 2), ("Food", 3, 5)]


def test_the_int8_encoder_follows_the_trained_one_at_another_length(trained, md):
    trainer, parser = trained
    (window,) = windows_of(
        parser.encoder.vocabulary, *sentences_of(md("The man sold the girl the old fish."))
    )
    inputs = encoder_inputs([window.inputs])
    exact = trainer.network.eval().encoder(**tensors(inputs)).detach().numpy()
    [[rounded]] = parser.encoder.run("encoder", [inputs])
    assert np.linalg.norm(rounded - exact) < 0.03 * np.linalg.norm(exact)


def test_a_sense_without_a_frame_is_learnt_from_its_context(base, text, md):
    missing = [
        Annotated(*sentences_of(doc), [Annotation((2,), NO_FRAME)])
        for doc in md.pipe(
            f"The {one} fried the {other}." for one, other in product(PEOPLE, PEOPLE)
        )
    ]
    trainer = Trainer(Lexicon(), text, base)
    trainer.train(300, [Source(missing[1:], Marked.FRAMES, passes=600)], steps=Steps(encoder=3e-3))
    parser = trainer.parser()
    parser.calibration = Calibration(threshold=0.5)
    found = parse(parser, [text[0].sentence, missing[0].sentence])
    assert [[one.frame for one in frames] for frames in found] == [["Frying"], []]


@pytest.fixture
def checkpoint(base, text, tmp_path, monkeypatch):
    """What two epochs with `text` also as a source leave if they stop after the first."""
    save = Optimizer.save

    def save_and_stop(*arguments):
        save(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Optimizer, "save", save_and_stop)
        sources = [Source(text, Marked.ROLES)]
        Trainer(Lexicon(), text, base).train(2, sources, checkpoint=tmp_path / "checkpoint.pt")
    return tmp_path / "checkpoint.pt"


def epochs_in(caplog):
    return [message.split(":")[0] for message in caplog.messages]


def test_interrupted_training_resumes_to_the_same_weights(base, text, checkpoint, caplog):
    whole = Trainer(Lexicon(), text, base)
    whole.train(2, [Source(text, Marked.ROLES)])
    resumed = Trainer(Lexicon(), text, base)
    with caplog.at_level("INFO", training.logger.name):
        resumed.train(2, [Source(text, Marked.ROLES)], checkpoint=checkpoint)
    assert epochs_in(caplog) == ["Epoch 2 of 2"]
    torch.testing.assert_close(resumed.network.state_dict(), whole.network.state_dict())


def test_a_run_after_a_finished_one_takes_all_its_steps(base, text, tmp_path, caplog):
    first, second = Trainer(Lexicon(), text, base), Trainer(Lexicon(), text, base)
    with caplog.at_level("INFO", training.logger.name):
        for trainer in (first, second, second):
            trainer.train(1, checkpoint=tmp_path / "checkpoint.pt")
    assert epochs_in(caplog) == ["Epoch 1 of 1"] * 3


@pytest.mark.parametrize("change", ["epochs", "text", "roles", "source", "rate"])
def test_a_checkpoint_of_other_data_or_settings_is_refused(base, text, checkpoint, change):
    sentence, [found] = text[0]
    changed = {
        "text": text[::-1],
        "roles": [Annotated(sentence, [found._replace(roles=found.roles[:1])]), *text[1:]],
    }
    source = Source(text[::-1] if change == "source" else text, Marked.ROLES)
    steps = Steps(heads=1e-5) if change == "rate" else Steps()
    trainer = Trainer(Lexicon(), changed.get(change, text), base)
    with pytest.raises(ScriptsError, match="Delete it"):
        trainer.train(3 if change == "epochs" else 2, [source], steps=steps, checkpoint=checkpoint)


@pytest.mark.parametrize("fades", [False, True])
def test_a_source_is_read_as_often_as_it_asks(text, fades):
    shares = [Source(text * 100, Marked.ROLES, 1.5, fades).share(epoch, 6) for epoch in range(6)]
    assert sum(shares) == pytest.approx(len(text) * 150, abs=3)
    assert (shares[-1] < shares[0] / 2) == fades


def test_text_without_frames_is_refused(base, text):
    with pytest.raises(ScriptsError, match="no frames"):
        Trainer(Lexicon(), [Annotated(text[0].sentence, [])], base)


def test_an_exemplar_of_an_unknown_frame_is_refused(base, text):
    exemplar = Annotated(text[0].sentence, [Annotation((2,), "Boiling")])
    with pytest.raises(ScriptsError, match="lexicon.including"):
        Trainer(Lexicon(), text, base).train(1, [Source([exemplar], Marked.ROLES)])
