"""From groups of words to the synsets and listed words of a script's participants."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ..participants.hypernyms import THRESHOLD, Hypernyms, similarity
from ..scripts import Participant, Script
from ..wordnet import nouns
from .groups import Noun, field_of, stories_under
from .taxonomy import field, hyponyms, information, is_specific

MIN_KINDS = 9
"""How many kinds of the broadest hypernym a group must have. A narrower one needs fewer."""
MIN_PURITY = 0.65
"""The share of a hypernym's uses in the corpus that must be the group's."""
SAFE_INFORMATION = 0.65
"""The information of a synset that is safe to take from two words."""
MIN_MATCH_SCORE = 0.4
"""The similarity below which a word is listed although a synset catches it."""
MAX_SYNSETS = 3
MAX_WORDS = 24


class Entry(NamedTuple):
    """A participant, and the corpus's words that it stands for."""

    label: str
    participant: Participant
    words: list[Noun]


def describe(
    labeled: dict[str, list[Noun]], vocabulary: list[Noun], excluded: list[Noun]
) -> list[Entry]:
    """For each group a few synsets that cover it and little else, and the words that they miss.

    No hypernym is taken that would match one of the `excluded` words of another group.
    """
    everywhere, owners = stories_under(vocabulary), dict[int, str]()
    participants = {}
    for label, group in labeled.items():
        others = (word for word in excluded if word not in group)
        unsafe = {synset for word in others for synset in _matching_synsets(word)}
        cover = _cover(group, everywhere, unsafe)
        own = (synset for synset in cover if owners.setdefault(synset, label) == label)
        participants[label] = Participant(tuple(map(nouns().name, own)))
    matcher = Hypernyms(Script("draft", participants))

    def missed(word: Noun, label: str) -> bool:
        best = () if word.usage.is_name else matcher.matches(word.term, "")[:1]
        return not any(reason.label == label and reason.score >= MIN_MATCH_SCORE for reason in best)

    entries = []
    for label, group in labeled.items():
        words = (_spelling(word) for word in _attested(group) if missed(word, label))
        listed = tuple(islice(words, MAX_WORDS))
        entries.append(Entry(label, Participant(participants[label].synsets, listed), group))
    return entries


def _spelling(word: Noun) -> str:
    if word.usage.is_name:
        return word.usage.name
    return " ".join(word.term.replace("_", " ").split()) or word.term


def _matching_synsets(word: Noun) -> Iterator[int]:
    """The synsets that the labeler would put a word under, by any sense: a menu can be food."""
    senses = nouns().senses(word.term)
    for rank, sense in enumerate(senses):
        for synset, steps in nouns().ancestors(sense.synset).items():
            if similarity(senses, rank, steps) >= THRESHOLD:
                yield synset


def _cover(group: list[Noun], everywhere: Counter[int], unsafe: set[int]) -> list[int]:
    """The synsets that several of a group's words vouch for, or that are its main word's only one.

    A word on its own is safer listed, since its sense may have been mistaken.
    """
    ours = stories_under(group)
    senses = [word.synset for word in group if word.synset is not None]
    below = Counter(ancestor for synset in senses for ancestor in nouns().ancestors(synset))
    chosen = {s for s in senses if below[s] > 1 and information()[s] > SAFE_INFORMATION}
    chosen.update(w.synset for w in group[:1] if w.synset is not None and _is_clear(w))
    chosen -= unsafe
    kinds = Counter(ancestor for synset in set(senses) for ancestor in nouns().ancestors(synset))
    for synset, count in kinds.items():
        largest_branch = max((kinds[child] for child in hyponyms().get(synset, ())), default=0)
        if (
            is_specific(synset)
            and synset not in unsafe
            and count >= max(3, MIN_KINDS * (1 - information()[synset]))
            and count - largest_branch >= 2
            and ours[synset] >= MIN_PURITY * everywhere[synset]
        ):
            chosen.add(synset)
    tops = (s for s in chosen if len(chosen & nouns().ancestors(s).keys()) == 1)
    return sorted(tops, key=lambda synset: (-ours[synset], synset))[:MAX_SYNSETS]


def _is_clear(word: Noun) -> bool:
    """Whether a word has its commonest sense, and that is far commoner than all the others."""
    first, *others = nouns().senses(word.term) or [None]
    if first is None or first.synset != word.synset:
        return False
    return first.tagged + 1 > 2 * sum(other.tagged + 1 for other in others if other)


def _attested(group: list[Noun]) -> list[Noun]:
    """The words, less those of a single story that are outside the group's semantic field."""
    own = field_of(group)
    return [
        word
        for word in group
        if word is group[0] or word.usage.stories != 1 or (own and field(word.synset) == own)
    ]
