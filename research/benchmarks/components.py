"""The components' cost beside the parser and the plain stack, on text that nothing was tuned to.

python -m research.benchmarks.components [--words N] [--output FILE]

It needs NLTK's gutenberg, brown, webtext and wordnet, coreferee's weights and the `wordnet` extra.
"""

import json
import random
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import Any

import spacy
import srsly
import typer
from nltk.corpus import brown, gutenberg, webtext, wordnet
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from spacy_scripts.analysis import Analysis
from spacy_scripts.evaluation.tables import markdown
from spacy_scripts.scripts import load_script

SCRIPT = "bus"  # It has weights of its own and event types, so it is among the dearest.
STORY_WORDS = 200
SENTENCE = "The driver handed us our tickets."

# A new process, so that nothing is imported yet. Linux gives the resident pages in /proc.
START_UP = f"""
import json, mmap, pathlib, time
def now():
    pages = int(pathlib.Path("/proc/self/statm").read_text().split()[1])
    return time.process_time(), pages * mmap.PAGESIZE / 2**20
import spacy
marks = [now()]
import spacy_scripts
marks.append(now())
nlp = spacy.load("en_core_web_md")
nlp({SENTENCE!r})
marks.append(now())
nlp.add_pipe("participant_labeler", config={{"script": {SCRIPT!r}}})
nlp.add_pipe("ple_extractor")
nlp({SENTENCE!r})
print(json.dumps([*marks, now()]))
"""


def passages() -> Iterator[str]:
    """Novels, edited prose and web text in turn, as pieces of about a story's length."""
    novels = [name for name in gutenberg.fileids() if re.match("austen|chest|carr|melv", name)]
    sources = [gutenberg.raw(novels), " ".join(brown.words()), webtext.raw()]
    pieces = [re.findall(rf"(?:\S+\s+){{{STORY_WORDS}}}", text) for text in sources]
    for some in pieces:
        random.Random(0).shuffle(some)
    return (piece for trio in zip(*pieces, strict=False) for piece in trio)


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def run(components: list[Callable], docs: list[Doc]) -> None:
    """Each Doc through all the components, as `nlp.pipe` takes it."""
    for doc in docs:
        for component in components:
            component(doc)
        Analysis.release(doc)


def ours(nlp: Language, script: str = SCRIPT, method: str = "best") -> list[Callable]:
    """The two components, loaded but with no text of the benchmark in their caches."""
    config = {"script": script, "method": method}
    pair = [nlp.create_pipe("participant_labeler", config=config), nlp.create_pipe("ple_extractor")]
    run(pair, [nlp(SENTENCE)])
    return pair


def plain_stack(nlp: Language) -> list[Callable]:
    """coreferee, spacy-wordnet, and NLTK's Wu-Palmer similarity for every pair of senses."""
    from spacy_wordnet.wordnet_annotator import WordnetAnnotator

    participants = load_script(SCRIPT).participants.values()
    targets = [wordnet.synset(name) for entry in participants for name in entry.synsets]
    similarity = cache(wordnet.wup_similarity)

    def label(doc: Doc) -> list[float]:
        senses = (token._.wordnet.synsets()[:5] for token in doc if token.pos_ == "NOUN")
        return [max((similarity(a, b) for a in own for b in targets), default=0) for own in senses]

    return [nlp.create_pipe("coreferee"), WordnetAnnotator(nlp, "spacy_wordnet"), label]


def read(docs: list[Doc]) -> list[str]:
    return [str(ple) for doc in docs for ple in doc._.ples]


def round_trip(docs: list[Doc]) -> list[Doc]:
    saved = DocBin(docs=docs, store_user_data=True).to_bytes()
    return list(DocBin().from_bytes(saved).get_docs(docs[0].vocab))


def main(words: int = 40_000, output: Path = Path("metrics/components.json")) -> None:
    nlp = spacy.load("en_core_web_md")
    texts = list(islice(passages(), words // STORY_WORDS))
    docs: list[Doc] = []
    parser = seconds(lambda: docs.extend(nlp.pipe(texts, batch_size=32)))
    few = [doc.copy() for doc in docs[: len(docs) // 10]]
    figures: dict[str, float] = {}

    def share(name: str, work: Callable[[], object], baseline: float = parser) -> None:
        figures[f"{name}, over the parser"] = seconds(work) / baseline

    paper, default = ours(nlp, method="wordnet"), ours(nlp)
    others = {"fast": ours(nlp, method="fast"), "best": default, "auto": ours(nlp, "auto")}
    for name, components in ({"wordnet": paper} | others).items():
        share(f"{name}, first sight of the words", partial(run, components, docs))
        share(f"{name}, words seen before", partial(run, components, docs))
    predictor: Any = nlp.create_pipe("event_predictor")
    run([*default, predictor], [nlp(SENTENCE)])
    with_surprisal = seconds(partial(run, default, docs)) + seconds(lambda: [*predictor.pipe(docs)])
    figures["best and surprisal, over the parser"] = with_surprisal / parser
    share("Reading doc._.ples", partial(read, docs))
    share("DocBin, saved and loaded", partial(round_trip, docs))

    lines = [sentence.text for doc in few for sentence in doc.sents]
    sentences: list[Doc] = []
    one_at_a_time = seconds(lambda: sentences.extend(map(nlp, lines)))
    share("best on one sentence", partial(run, default, sentences), one_at_a_time)
    short, novel = Doc.from_docs(few), Doc.from_docs([doc.copy() for doc in few] * 10)
    times = [seconds(partial(run, default, [doc])) for doc in (short, novel)]
    figures["best on a Doc ten times as long"] = times[1] / times[0]

    stack = plain_stack(nlp)
    run(stack, [doc.copy() for doc in few])  # to fill the cache
    theirs = seconds(partial(run, stack, [doc.copy() for doc in few]))
    figures["Plain stack over wordnet"] = theirs / seconds(partial(run, paper, few))

    bare, imported, loaded, added = json.loads(
        subprocess.check_output([sys.executable, "-c", START_UP])
    )
    extra = [imported[n] - bare[n] + added[n] - loaded[n] for n in (0, 1)]
    figures["Importing alone, over spacy.load"] = (imported[0] - bare[0]) / (
        loaded[0] - imported[0]
    )
    figures["Importing, adding and first use, over spacy.load"] = extra[0] / (
        loaded[0] - imported[0]
    )
    figures["Importing, adding and first use, MB"] = extra[1]

    print(markdown(["Figure", "Value"], ([n, f"{value:.3g}"] for n, value in figures.items())))
    output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_json(output, figures)


if __name__ == "__main__":
    typer.run(main)
