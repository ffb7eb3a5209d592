"""Model-written sentences with everyday senses, many of which FrameNet lacks. For training only."""

import re
from pathlib import Path

import spacy

from research.corpora.gold import PARSER
from spacy_scripts.frames.lexicon import Lexicon, lemma_of, part_of_speech
from spacy_scripts.frames.types import NO_FRAME, Annotated, Annotation
from spacy_scripts.frames.views import annotated_sentences, write_token_frames

PATH = Path("assets/frame_senses.txt")
_MARK = re.compile(r"\{(\S*?)\}")


def written_senses(lexicon: Lexicon) -> list[Annotated]:
    """The sentences with the frames that the file marks, and with those that go without saying.

    Without the latter, a model would learn that short, plain sentences seldom have a frame.
    """
    lines = PATH.read_text(encoding="utf-8").splitlines()[1:]
    docs = spacy.load(PARSER, exclude=["ner"]).pipe(_MARK.sub("", line) for line in lines)
    sentences = []
    for line, doc in zip(lines, docs, strict=True):
        token_at = {at: token.i for token in doc for at in range(token.idx, token.idx + len(token))}
        ends = {len(_MARK.sub("", line[: mark.start()])): mark[1] for mark in _MARK.finditer(line)}
        write_token_frames(doc, (Annotation((token_at[end - 1],), ends[end]) for end in ends))
        sentences += annotated_sentences(doc)
    doubtful = {
        lemma_of(tree, one.target[0])
        for (tree, _), frames in sentences
        for one in frames
        if one.frame == NO_FRAME
    }
    for (tree, words), frames in sentences:
        marked = {one.target[0] for one in frames}
        for word in words:
            lemma, pos = lemma_of(tree, word), part_of_speech(tree, word)
            listed = lexicon.frames_of_unit.get(f"{lemma}.{pos}", [])
            is_content = tree.pos[word] in ("NOUN", "VERB", "ADJ")
            if is_content and len(listed) == 1 and word not in marked and lemma not in doubtful:
                frames.append(Annotation((word,), listed[0]))
    return sentences
