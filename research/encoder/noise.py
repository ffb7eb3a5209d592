"""Retyping a text as people do: capitals, odd apostrophes, missing spaces, emoji and typos."""

import random
from dataclasses import replace

from research.corpora.labeled import LabeledText

_EMOJI = [
    "😡",
    "🙄",
    "👍",
    "🔥🔥",
    "😋",
    "❤️",
    "😂😂😂",
    "👍🏿",
    "⭐⭐⭐",
    "✅",
    ":)",
    ":(",
    "|",
    "*",
]
_SPEAKERS = {"I": "narrator", "We": "narrator", "He": "other", "She": "other", "It": "other"}

# The share of texts that get each kind of noise. They were set by judgement, and not tuned.
_STYLES = {"as typed": 0.72, "lower": 0.13, "lower, no stops": 0.06, "upper": 0.06, "title": 0.03}
_SHARES = {"commas": 0.15, "apostrophes": 0.2, "spaces": 0.15, "emoji": 0.12, "typos": 0.15}
_SHARES |= {"shouting": 0.1, "breaks": 0.1, "subjects": 0.3}


def retyped(text: LabeledText, rng: random.Random) -> LabeledText:
    """A noisy copy with the same words in the same places. One that was dropped is empty."""
    (style,) = rng.choices(list(_STYLES), list(_STYLES.values()))
    kinds = {kind for kind, share in _SHARES.items() if rng.random() < share}
    apostrophe = rng.choice(["’", "’", "‘", "`", "´", ""]) if "apostrophes" in kinds else "'"
    words, spaces = list(text.words), list(text.spaces)
    labels = {layer: dict(own) for layer, own in text.labels.items()}
    if "subjects" in kinds:
        _drop_subjects(text, words, labels, rng)
    for place, word in enumerate(words):
        if word == "," and "commas" in kinds or word in ",.!?;" and style == "lower, no stops":
            word, spaces[place] = "", spaces[place] or " "
        elif word in (".", ",", "!") and "spaces" in kinds and rng.random() < 0.5:
            spaces[place] = ""
        if not word:
            spaces[place] *= place > 0 and not spaces[place - 1]
        elif (
            "emoji" in kinds and spaces[place] and rng.random() < (0.02 if word.isalpha() else 0.2)
        ):
            spaces[place] = f"{rng.choice(['', ' '])}{rng.choice(_EMOJI)} "
        elif "breaks" in kinds and spaces[place] == " " and rng.random() < 0.08:
            spaces[place] = rng.choice(["\n", "  ", "\r\n"])
        if "typos" in kinds and len(word) > 4 and rng.random() < 0.05:
            word = _mistyped(word, rng)
        if style == "upper" or "shouting" in kinds and rng.random() < 0.05:
            word = word.upper()
        elif style == "title":
            word = word[:1].upper() + word[1:] if not place or spaces[place - 1] else word
        elif style != "as typed":
            word = word.lower()
        words[place] = word.replace("'", apostrophe) if len(word) > 1 else word
    return replace(text, words=words, spaces=spaces, labels=labels)


def _drop_subjects(
    text: LabeledText, words: list[str], labels: dict[str, dict[int, str]], rng: random.Random
) -> None:
    """Turn "I ordered the fish" into "Ordered the fish"."""
    for place, word in enumerate(text.words[:-1]):
        opens = not place or text.words[place - 1] in (".", "!")
        if not (opens and word in _SPEAKERS and text.spaces[place] and text.heads):
            continue
        if rng.random() < (0.7 if _SPEAKERS[word] == "narrator" else 0.3):
            words[place], words[place + 1] = "", words[place + 1].capitalize()
            for predicate, slots in text.slots.items():
                if place in slots:
                    labels["subject"][predicate] = _SPEAKERS[word]


def _mistyped(word: str, rng: random.Random) -> str:
    at = rng.randrange(1, len(word) - 1)
    slip = rng.choice(["", word[at] * 2, None])
    if slip is None:
        return word[:at] + word[at + 1] + word[at] + word[at + 2 :]
    return word[:at] + slip + word[at + 1 :]
