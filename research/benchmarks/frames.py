"""The speed of `frame_parser` beside en_core_web_md and a stand-in for frame-semantic-transformer.

python research/benchmarks/frames.py [--stand-in-sentences N] [--output FILE]

The stand-in is google/flan-t5-base, which has the peer's size. It is made to generate as many
tokens as the gold answers to the peer's three tasks have. It needs the `train` extra.
"""

import argparse
import random
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import spacy
import srsly
from spacy.util import minibatch

from research.corpora import framenet
from spacy_scripts.frames.lexicon import Lexicon
from spacy_scripts.frames.types import Annotated

STAND_IN = "google/flan-t5-base"
PEER_BATCH, PEER_BEAMS = 8, 5


def timed(work: Callable[[], object]) -> dict[str, float]:
    """Seconds on the clock, and seconds of processor time over all threads."""
    clock, processor = time.perf_counter(), time.process_time()
    work()
    return {"clock": time.perf_counter() - clock, "processor": time.process_time() - processor}


def peer_calls(annotated: Annotated, lexicon: Lexicon) -> Iterator[Sequence[tuple[str, str]]]:
    """The batches of prompts, each with its right answer, that the peer needs for a sentence."""
    sentence, frames = annotated

    def starred(*starts: int) -> str:
        return "".join(
            "* " * (i in starts) + token.text_with_ws for i, token in enumerate(sentence)
        )

    yield [(f"TRIGGER: {sentence.text}", starred(*(one.target[0] for one in frames)))]
    naming, filling = [], []
    for one in frames:
        text, choices = starred(one.target[0]), lexicon.frames_for(sentence, one.target)
        naming.append((f"FRAME {' '.join(choices)} : {text}", one.frame))
        answer = " | ".join(f"{r.name} = {sentence[r.start : r.end].text}" for r in one.roles)
        filling.append(
            (f"ARGS {one.frame} | {' '.join(lexicon.roles[one.frame])} : {text}", answer)
        )
    yield from minibatch(naming, PEER_BATCH)
    yield from minibatch(filling, PEER_BATCH)


def time_stand_in(sample: Sequence[Annotated], lexicon: Lexicon) -> dict[str, dict[str, float]]:
    """With the peer's default beam search, and with greedy decoding, which is its fastest."""
    from transformers import AutoTokenizer, T5ForConditionalGeneration

    tokenizer = AutoTokenizer.from_pretrained(STAND_IN)
    model = T5ForConditionalGeneration.from_pretrained(STAND_IN)

    def generate(calls: Sequence[Sequence[tuple[str, str]]], beams: int) -> None:
        for call in calls:
            prompts, answers = map(list, zip(*call, strict=True))
            length = max(map(len, tokenizer(answers).input_ids))
            inputs = tokenizer(prompts, padding=True, return_tensors="pt")
            model.generate(**inputs, num_beams=beams, min_new_tokens=length, max_new_tokens=length)

    calls = [call for annotated in sample for call in peer_calls(annotated, lexicon)]
    generate([[("Warm up.", "Yes.")]], 1)
    return {
        "stand-in, 5 beams": timed(lambda: generate(calls, PEER_BEAMS)),
        "stand-in, greedy": timed(lambda: generate(calls, 1)),
    }


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--stand-in-sentences", type=int, default=5)
    arguments.add_argument("--output", type=Path, default=Path("metrics/frames-speed.json"))
    options = arguments.parse_args()

    nlp = spacy.load("en_core_web_md")
    parser = nlp.create_pipe("frame_parser")
    test = list(framenet.load("test", nlp.vocab))
    sample = random.Random(0).sample(test, options.stand_in_sentences)
    parser(nlp("They loaded the weights."))

    def time_ours(sentences: Sequence[Annotated]) -> dict[str, dict[str, float]]:
        docs = []
        return {
            "en_core_web_md": timed(lambda: docs.extend(nlp.pipe(s.text for s, _ in sentences))),
            "frame_parser": timed(lambda: list(parser.pipe(docs))),
        }

    results = {}
    if sample:
        results[len(sample)] = time_ours(sample) | time_stand_in(sample, framenet.load_lexicon())
    results[len(test)] = time_ours(test)
    for count, rows in results.items():
        for name, seconds in rows.items():
            rates = ", ".join(
                f"{count / value:.2f} by the {kind}" for kind, value in seconds.items()
            )
            print(f"{name}, {count} sentences. Sentences a second: {rates}")
    options.output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_json(
        options.output, {f"{count} sentences": rows for count, rows in results.items()}
    )


if __name__ == "__main__":
    main()
