"""The stories that the predictor is pretrained on, as chains, grouped by their situation.

Stories of a bundled script have its labels and steps. In the others, the narrator is a
participant, and so is each noun that recurs in the situation.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy
import srsly
from spacy.language import Language
from spacy.tokens import Doc

from research.corpora.ewt import read_ewt
from research.corpora.gold import CACHE, PARSER, load_stories
from research.corpora.gold import chain as annotated
from research.corpora.labeled import LabeledText
from research.corpora.mcscript import scenario_texts
from research.corpora.restaurant import ASSETS, written_reviews
from spacy_scripts import storage
from spacy_scripts.chains import Argument, Chain, Event, decode, encode
from spacy_scripts.events import chain_of
from spacy_scripts.scripts import bundled_scripts

NARRATOR = "narrator"
LEAST_SHARE = 0.1
"""A noun is a participant if this share of a situation's stories have it, and two or more do."""
Situations = dict[str, list[Chain]]

_ANNOTATOR = (
    *("analysis", "clusters", "participants", "steps", "events"),
    *("data/encoder", "data/labeler", "data/scripts"),
)
_inscript = cache(load_stories)


def everyday(corpora: Path) -> Situations:
    """MCScript's scenarios."""
    return {name: with_nouns(name, texts) for name, texts in scenario_texts(corpora).items()}


def accounts() -> Situations:
    """The model-written reviews, complaints and incident reports."""
    return {name: with_nouns(name, texts) for name, texts in written("accounts").items()}


def inscript(path: Path, split: str) -> Situations:
    """One part of InScript, annotated automatically, as in use."""
    stories = [story for story in _inscript(path) if story.split == split]
    found = defaultdict(list)
    for own in _cached(
        "inscript", [story.id for story in stories], lambda: map(annotated, stories)
    ):
        found[str(own.script)].append(own)
    return dict(found)


def bundled_training(path: Path) -> Situations:
    """InScript's training and development stories, and the restaurant stories of `assets/`."""
    training, development = inscript(path, "train"), inscript(path, "dev")
    texts = [row["text"] for row in srsly.read_jsonl(ASSETS / "restaurant.jsonl")]
    found = {script: chains + development[script] for script, chains in training.items()}
    return found | {"restaurant": with_script("restaurant", texts)}


def of_bundled_scripts(corpora: Path) -> Situations:
    """The model-written texts about each bundled script, and MCScript's about eating out."""
    found: Situations = defaultdict(list)
    for source in "stories", "accounts":
        for name, texts in written(source).items():
            if name in bundled_scripts():
                found[name] += with_script(name, texts)
    meals = [own for name, own in scenario_texts(corpora).items() if "restaurant" in name]
    for texts in *meals, [story.doc.text for story in written_reviews()]:
        found["restaurant"] += with_script("restaurant", texts)
    return dict(found)


def written(name: str) -> dict[str, list[str]]:
    """The model-written texts of each situation: plain "stories", or "accounts" of troubles."""
    texts = defaultdict(list)
    for line in (ASSETS / "written" / f"{name}.tsv").read_text("utf-8").splitlines()[1:]:
        situation, text = line.split("\t")
        texts[situation].append(text)
    return dict(texts)


def web_and_fiction(corpora: Path) -> Situations:
    """EWT's training documents by genre, and LitBank's training books, each on its own."""
    texts = defaultdict(list)
    for document in read_ewt(corpora / "ewt", "train"):
        texts[f"ewt {document['genre']}"].append(document["text"])
    for number, book in enumerate(srsly.read_gzip_jsonl(corpora / "litbank/books.jsonl.gz")):
        if number % 10 > 1:
            sentences = map(LabeledText.joined, book["sentences"])
            lines = ["".join(map(str.__add__, s.words, s.spaces)) for s in sentences]
            texts[f"book {number}"] = [
                " ".join(lines[first : first + 12]) for first in range(0, len(lines), 12)
            ]
    return {name: with_nouns(name, own) for name, own in texts.items()}


def with_script(script: str, texts: Sequence[str]) -> list[Chain]:
    """The chains of raw texts, with the labels and steps of a bundled script."""
    return _cached(script, texts, lambda: map(chain_of, _pipeline(script).pipe(texts)))


def with_nouns(name: str, texts: Sequence[str]) -> list[Chain]:
    """The chains of raw texts, with each recurring noun as a participant."""
    chains = _cached("nouns", texts, lambda: map(_noun_chain, _pipeline(None).pipe(texts)))
    stories = Counter(label for chain in chains for label in _labels(chain))
    kept = {noun for noun, n in stories.items() if n >= max(2, LEAST_SHARE * len(chains))}
    return [
        _relabeled(chain, lambda filler: filler.label if filler.label in kept else None, name)
        for chain in chains
    ]


def _noun_chain(doc: Doc) -> Chain:
    """A chain in which each entity is labeled with its first common noun."""
    nouns: dict[int, str | None] = {}
    for cluster in doc._.clusters:
        own = [head.lemma_.lower() for head in cluster.heads if head.pos_ == "NOUN"]
        nouns |= dict.fromkeys((head.i for head in cluster.heads), own[0] if own else None)
    return _relabeled(chain_of(doc), lambda filler: filler.label or nouns.get(filler.token), None)


def _relabeled(chain: Chain, label: Callable[[Argument], str | None], name: str | None) -> Chain:
    def filler(argument: Argument) -> Argument:
        return argument._replace(label=label(argument))

    def event(own: Event) -> Event:
        subj, dobj, iobj = (argument and filler(argument) for argument in own.arguments)
        preps = tuple((prep, filler(argument)) for prep, argument in own.preps)
        return own._replace(subj=subj, dobj=dobj, iobj=iobj, preps=preps, event_type=None)

    return Chain(chain.id, name, tuple(map(event, chain.events)), tuple(map(event, chain.verbless)))


def _labels(chain: Chain) -> set[str]:
    events = chain.told
    fillers = [a for event in events for a in (*event.arguments, *(a for _, a in event.preps))]
    return {filler.label for filler in fillers if filler and filler.label}


def _cached(key: str, texts: Sequence[str], make: Callable[[], Iterable[Chain]]) -> list[Chain]:
    """The chains are kept under `corpus/` until the code or weights that made them change."""
    digest = hashlib.sha256(repr((key, texts)).encode()).hexdigest()[:12]
    path = CACHE / f"chains-{_annotator_digest()}" / f"{digest}.jsonl"
    if not path.exists():
        storage.write(path, "".join(f"{encode(chain)}\n" for chain in make()))
    return [decode(Chain, line) for line in path.read_bytes().splitlines()]


@cache
def _annotator_digest() -> str:
    package, digest = storage.DATA.parent, hashlib.sha256()
    for part in _ANNOTATOR:
        for path in sorted(package.glob(f"{part}/**/*.*")):
            if path.suffix != ".pyc":
                digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


@cache
def _pipeline(script: str | None) -> Language:
    """With no script, the only participant is the narrator."""
    nlp = spacy.load(PARSER, exclude=["ner"], config={"nlp.batch_size": 32})
    with TemporaryDirectory() as folder:
        path = Path(folder) / "narrated.yml"
        participants = {NARRATOR: {"words": [NARRATOR]}}
        srsly.write_yaml(
            path, {"name": "any", "protagonist": NARRATOR, "participants": participants}
        )
        nlp.add_pipe("participant_labeler", config={"script": script or str(path)})
    nlp.add_pipe("ple_extractor")
    return nlp
