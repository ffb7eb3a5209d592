"""FrameNet 1.7: read once with NLTK, kept as a lexicon and DocBins of one sentence a Doc."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_scripts.errors import ScriptsError
from spacy_scripts.frames.lexicon import Lexicon, Relation, RoleType
from spacy_scripts.frames.types import Annotated, Annotation, Role
from spacy_scripts.frames.views import annotated_sentences, write_token_frames
from spacy_scripts.storage import atomic

FOLDER = Path("corpus/framenet")

_HELD_OUT = {
    "test": {
        "ANC": "110CYL067 110CYL069 112C-L013 IntroHongKong StephanopoulosCrimes WhereToHongKong",
        "KBEval": "atm Brandeis cycorp parc Stanford utd-icsi",
        "LUCorpus-v0.3": "20000410_nyt-NEW AFGP-2002-602187-Trans enron-thread-159550 "
        "IZ-060316-01-Trans-1 SNO-525 sw2025-ms98-a-trans.ascii-1-NEW",
        "Miscellaneous": "Hound-Ch14 SadatAssassination",
        "NTI": "NorthKorea_Introduction Syria_NuclearOverview",
        "PropBank": "AetnaLifeAndCasualty",
    },
    "dev": {
        "ANC": "110CYL072",
        "KBEval": "MIT",
        "LUCorpus-v0.3": "20000415_apw_eng-NEW ENRON-pearson-email-25jul02",
        "Miscellaneous": "Hijack",
        "NTI": "NorthKorea_NuclearOverview WMDNews_062606",
        "PropBank": "TicketSplitting",
    },
}
SPLIT_OF_FILE = {
    f"{corpus}__{name}.xml": split
    for split, corpora in _HELD_OUT.items()
    for corpus, names in corpora.items()
    for name in names.split()
}
# FrameNet's text is tokenised in the Penn Treebank's way, which running text never is.
_PLAIN = {"``": '"', "''": '"', "-LRB-": "(", "-RRB-": ")"}


def reader() -> Any:
    """NLTK's reader of FrameNet 1.7."""
    from nltk.corpus import framenet

    try:
        framenet.ensure_loaded()
    except LookupError as error:
        raise ScriptsError(
            "NLTK cannot find FrameNet 1.7. Run `spacy project run framenet-fetch`."
        ) from error
    return framenet


def read_lexicon() -> Lexicon:
    """FrameNet's frames, roles, lexical units and frame relations."""
    frames = reader().frames()
    roles = {
        frame.name: {
            name: RoleType(role.coreType.startswith("Core"), getattr(role.semType, "name", ""))
            for name, role in frame.FE.items()
        }
        for frame in frames
    }
    relations = [
        Relation(
            relation.type.name,
            relation.superFrameName,
            relation.subFrameName,
            [(pair.superFEName, pair.subFEName) for pair in relation.feRelations],
        )
        for relation in reader().frame_relations()
    ]
    return Lexicon(roles, {frame.name: list(frame.lexUnit) for frame in frames}, relations)


def read_documents(filenames: Iterable[str] | None = None) -> Iterator[tuple[str, Any]]:
    """Each sentence of the full-text documents (all, or those named), after its split's name."""
    for about in sorted(reader().docs_metadata(), key=lambda about: about.filename):
        if filenames is None or about.filename in filenames:
            for sentence in reader().doc(about.ID).sentence:
                yield SPLIT_OF_FILE.get(about.filename, "train"), sentence


def read_exemplars(full_text: Iterable[tuple[int, str]]) -> Iterator[Any]:
    """The lexicon's sentences, less those with the id or the text of a full-text sentence."""
    known = {key for number, text in full_text for key in (number, _letters(text))}
    # A reader keeps every file that it has read, which takes gigabytes: so use one and spoil it.
    for frame in type(reader())(reader().root, []).frames():
        for unit in frame.lexUnit.values():
            if unit.sentenceCount.annotated:
                for sentence in unit.exemplars:
                    if sentence.ID not in known and _letters(sentence.text) not in known:
                        yield sentence
                del unit["exemplars"], unit["subCorpus"]


def to_doc(nlp: Language, sentence: Any) -> Doc | None:
    """One of NLTK's sentences, tokenised and with its frames, or None if it has none."""
    words: list[str] = []
    spaces, token_at = [], {}
    for chunk in re.finditer(r"\S+", sentence.text):
        plain = _PLAIN.get(chunk[0])
        pieces = [chunk[0]] if plain else [token.text for token in nlp.tokenizer(chunk[0])]
        offset = chunk.start()
        for piece in pieces:
            token_at.update(dict.fromkeys(range(offset, offset + len(piece)), len(words)))
            offset += len(piece)
            words.append(plain or piece)
            spaces.append(offset == chunk.end())
    frames = [
        found
        for annotation in sentence.annotationSet[1:]
        if (found := _annotation(annotation, token_at))
    ]
    if not frames:
        return None
    starts: list[bool | int | None] = [i == 0 for i in range(len(words))]
    doc = Doc(nlp.vocab, words, spaces, sent_starts=starts)
    write_token_frames(doc, sorted(frames))
    return doc


def _annotation(annotation: Any, token_at: dict[int, int]) -> Annotation | None:
    def tokens(start: int, end: int) -> list[int]:
        return [token_at[offset] for offset in range(start, end) if offset in token_at]

    target = sorted({i for piece in annotation.get("Target", ()) for i in tokens(*piece)})
    if annotation.status == "UNANN" or not target:
        return None
    roles = tuple(
        Role(name, covered[0], covered[-1] + 1)
        for start, end, name in annotation.FE[0]
        if (covered := tokens(start, end)) and name in annotation.frame.FE
    )
    return Annotation(tuple(target), annotation.frame.name, roles, unit=annotation.LU.name)


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text.lower())


def save(docs: Iterable[Doc], name: str, folder: Path = FOLDER) -> None:
    """Write the Docs as the part called `name`."""
    with atomic(folder / f"{name}.spacy") as draft:
        DocBin(docs=docs, store_user_data=True).to_disk(draft)


def load_docs(name: str, vocab: Vocab, folder: Path = FOLDER) -> Iterator[Doc]:
    """The Docs of a part: "train", "dev", "test", or a shard such as "exemplars/00"."""
    return DocBin().from_disk(_converted(folder / f"{name}.spacy")).get_docs(vocab)


def load(name: str, vocab: Vocab, folder: Path = FOLDER) -> Iterator[Annotated]:
    """The sentences of a part, with their gold frames."""
    for doc in load_docs(name, vocab, folder):
        yield from annotated_sentences(doc)


def load_exemplars(vocab: Vocab, folder: Path = FOLDER) -> Iterator[Annotated]:
    """The example sentences, the most useful first. Each has one of its frames marked."""
    for path in sorted(_converted(folder / "exemplars").glob("*.spacy")):
        yield from load(f"exemplars/{path.stem}", vocab, folder)


def load_lexicon(folder: Path = FOLDER) -> Lexicon:
    """The lexicon as FrameNet gives it."""
    return Lexicon.from_json(srsly.read_json(_converted(folder / "lexicon.json")))


def _converted(path: Path) -> Path:
    if not path.exists():
        command = "framenet-exemplars" if path.name == "exemplars" else "framenet-convert"
        raise ScriptsError(f"There is no {path}. Run `spacy project run {command}` first.")
    return path
