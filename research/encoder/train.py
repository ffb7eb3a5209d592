"""Train the story encoder that ships: `python -m research.encoder.train INSCRIPT CORPORA`."""

import hashlib
import logging
import pickle
import random
import shutil
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import spacy
import torch
import typer
from transformers import AutoModel, AutoTokenizer

from research.corpora.labeled import LabeledText
from research.encoder.export import exported
from research.encoder.losses import WEIGHTS, WindowLosses
from research.encoder.network import Network
from research.encoder.passages import Passage, passages, with_pronouns
from research.encoder.texts import training_texts
from spacy_scripts import storage
from spacy_scripts.analysis.story_encoder import SHIPPED
from spacy_scripts.encoder.training import (
    BASE,
    Optimizer,
    batches,
    half_precision,
    pretrained,
    tensors,
)
from spacy_scripts.encoder.windows import Vocabulary, Window, cut, encoder_inputs

FOLDER = Path("training/encoder")
CHECKPOINT = FOLDER / "checkpoint.pt"
VARIANTS = {"ewt": 6, "inscript": 3, "litbank": 2, "restaurant": 4, "mcscript": 1}
"""How many copies of each corpus are made, each with other noise. The second is parsed by sm."""
SHARES = {"ewt": 1, "inscript": 1, "litbank": 0.8, "restaurant": 1, "mcscript": 0.3}
"""The share of each corpus that an epoch reads."""
RATES = {"encoder": 2e-4, "heads": 1e-3, "tables": 3e-3}
BATCH_PIECES = 900
HIDDEN_WORDS, HIDDEN_NOUNS, HIDDEN_SYNTAX = 0.02, 0.1, 0.05

logger = logging.getLogger(__name__)
Corpora = Mapping[str, Sequence[Sequence[Passage]]]


class Example(NamedTuple):
    """A window and the labels of its words."""

    window: Window
    passage: Passage


def prepared(name: str, texts: Sequence[LabeledText]) -> list[list[Passage]]:
    """A corpus's variants, which are kept on disk since parsing them takes minutes."""
    variants = []
    for number in range(VARIANTS[name]):
        digest = hashlib.sha256(repr(texts).encode()).hexdigest()[:12]
        path = FOLDER / f"{name}-{number}-{digest}.pickle"
        if not path.exists():
            nlp = _pipeline("en_core_web_sm" if number == 1 else "en_core_web_md")
            made = list(passages(texts, nlp, random.Random(number) if number else None))
            if not number and name != "litbank":
                made = [replace(one, meanings=_meanings(one)) for one in made]
            storage.write(path, pickle.dumps(made))
            logger.info("Prepared %s", path)
        variants.append(pickle.loads(path.read_bytes()))
    return variants


@cache
def _pipeline(name: str) -> spacy.Language:
    return spacy.load(name, exclude=["ner"])


@cache
def _base() -> tuple:
    return AutoTokenizer.from_pretrained(BASE), AutoModel.from_pretrained(BASE).eval().bfloat16()


@torch.no_grad()
def _meanings(passage: Passage) -> np.ndarray:
    """The base encoder's vector for each clause. Keeping near them keeps its sense of meaning."""
    clauses = defaultdict(list)
    for text, clause in zip(passage.columns["text"], passage.columns["clause"], strict=True):
        clauses[clause].append(text)
    tokenizer, model = _base()
    vectors = np.zeros((len(clauses), model.config.hidden_size), np.float16)
    by_length = sorted(clauses, key=lambda clause: len(clauses[clause]))
    for some in spacy.util.minibatch(by_length, max(len(clauses) // 6, 11)):
        texts = [" ".join(clauses[clause]) for clause in some]
        inputs = tokenizer(texts, padding=True, truncation=True, max_length=40, return_tensors="pt")
        sums = (model(**inputs).last_hidden_state * inputs["attention_mask"][..., None]).sum(1)
        vectors[some] = torch.nn.functional.normalize(sums.float()).numpy()
    return vectors


def classes_of(corpora: Corpora) -> dict[str, list[str]]:
    """The names in each layer of labels."""
    names: dict[str, set[str]] = defaultdict(set)
    for passage in (one for variants in corpora.values() for one in variants[0]):
        for layer in ("pos", "tag", "dep", "kind", "subject", "participant", "step"):
            prefix = f"{passage.scenario} " if layer in ("participant", "step") else ""
            labels = set(passage.columns.get(f"gold {layer}", ())) - {None}
            names[layer] |= {prefix + label for label in labels}
    classes = {layer: sorted(own) for layer, own in names.items()}
    single = {layer: [layer] for layer in ("happened", "is participant", "is step")}
    return classes | single | {"slot": ["", "subj", "dobj", "iobj"]}


def examples(corpora: Corpora, vocabulary: Vocabulary, rng: random.Random) -> Iterator[Example]:
    """One epoch's windows."""
    for name, variants in corpora.items():
        for number in range(len(variants[0])):
            if rng.random() < SHARES[name]:
                passage = rng.choice(variants)[number]
                is_made_up = name == "mcscript" or name == "inscript" and rng.random() < 0.4
                yield from _windows(
                    with_pronouns(passage, rng) if is_made_up else passage, vocabulary, rng
                )


def _windows(passage: Passage, vocabulary: Vocabulary, rng: random.Random) -> Iterator[Example]:
    chance = np.random.default_rng(rng.getrandbits(32))
    columns = dict(passage.columns)
    is_noun = columns["pos"] == "NOUN"
    columns["is hidden"] = hidden = chance.random(len(passage)) < np.where(
        is_noun, HIDDEN_NOUNS, HIDDEN_WORDS
    )
    # A hidden noun becomes a word that nobody knows, as a new dish or brand would be.
    texts = columns["text"].copy()
    for word in np.flatnonzero(hidden):
        texts[word] = (
            _nonsense(texts[word], rng) if is_noun[word] and rng.random() < 0.7 else "[MASK]"
        )
    columns["text"] = texts
    unparsed = chance.random(len(passage)) < (HIDDEN_SYNTAX if rng.random() < 0.9 else 0.5)
    deps, tags = (np.where(unparsed, "", columns[name]) for name in ("dep", "tag"))
    sizes = [len(vocabulary.pieces(text)) for text in texts]
    for first, _, end in cut(sizes, columns["sentence"].tolist()):
        earlier = columns["entity"][:first]
        columns["is cut off"] = np.isin(columns["entity"], earlier[earlier >= 0])
        window = vocabulary.window(
            list(texts[first:end]), list(deps[first:end]), list(tags[first:end])
        )
        yield Example(window, replace(passage, columns=columns)[first:end])


def _nonsense(noun: str, rng: random.Random) -> str:
    syllables = (
        rng.choice("bdfgklmnprstvz") + rng.choice("aeiou") for _ in range(rng.randint(2, 3))
    )
    word = "".join(syllables) + "s" * noun.lower().endswith("s")
    return word.upper() if noun.isupper() else word.title() if noun.istitle() else word


def losses(
    network: Network, vocabulary: Vocabulary, batch: Sequence[Example]
) -> dict[str, torch.Tensor]:
    """Each head's loss over a batch."""
    with half_precision():
        states = network.encoder(**tensors(encoder_inputs([one.window for one in batch]))).float()
    totals: dict[str, torch.Tensor] = defaultdict(lambda: torch.zeros(()))
    for own, (_, passage) in zip(network.dropout(states), batch, strict=True):
        for name, loss in WindowLosses(network, vocabulary, passage, own[: len(passage)]):
            totals[name] = totals[name] + loss
    return totals


def set_up(inscript: Path, folder: Path) -> tuple[Corpora, Network, Vocabulary]:
    """The training data, and a network that has learned nothing of it."""
    corpora = {
        name: prepared(name, texts) for name, texts in training_texts(inscript, folder).items()
    }
    parsed = (one.columns for one in corpora["ewt"][0])
    torch.manual_seed(0)
    bert, vocabulary = pretrained(
        BASE, (x for columns in parsed for x in (*columns["dep"], *columns["tag"]))
    )
    return corpora, Network(bert, classes_of(corpora)), vocabulary


def main(inscript: Path, folder: Path, epochs: int = 14) -> None:
    """Train and export. A run that was stopped goes on from its last finished epoch."""
    logging.basicConfig(format="%(asctime)s %(message)s")
    logger.setLevel(logging.INFO)
    corpora, network, vocabulary = set_up(inscript, folder)
    optimizer = Optimizer(network, RATES)
    run = repr((epochs, SHARES, RATES, WEIGHTS, network.classes))
    done: Any = optimizer.restore(CHECKPOINT, run) if CHECKPOINT.exists() else 0
    for epoch in range(done, epochs):
        rng = random.Random(epoch)
        torch.manual_seed(epoch)
        steps = list(
            batches(
                list(examples(corpora, vocabulary, rng)),
                lambda one: len(one.window.pieces),
                BATCH_PIECES,
            )
        )
        rng.shuffle(steps)
        totals: dict[str, float] = defaultdict(float)
        network.train()
        for step, batch in enumerate(steps, 1):
            found = losses(network, vocabulary, batch)
            total = torch.stack(
                [WEIGHTS[name] * loss.float() for name, loss in found.items()]
            ).sum()
            optimizer.step(total / BATCH_PIECES, (epoch + step / len(steps)) / epochs)
            for name, loss in found.items():
                totals[name] += loss.item() / len(steps)
        optimizer.save(CHECKPOINT, run, epoch + 1)
        logger.info(
            "Epoch %d: %s", epoch + 1, ", ".join(f"{k} {totals[k]:.1f}" for k in sorted(totals))
        )
    storage.write(SHIPPED, exported(network, vocabulary).to_bytes())
    shutil.rmtree(FOLDER)


if __name__ == "__main__":
    typer.run(main)
