"""The max-hypernym heuristic of Kampmann et al. (2015), as Ahrendt and Demberg (2016) use it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache

from ..clusters import Entity, Mention
from ..scripts import Script
from ..wordnet import nouns
from ..wordnet.table import Sense
from .reason import Reason

# Set on InScript's development stories.
THRESHOLD = 0.3  # The least similarity that gives a label.
_STEP_DECAY = 0.95  # For each step up from a sense to the hypernym.
_RANK_DECAY = 0.9  # For each commoner sense of the word.
_EXACT_SENSE_EXPONENT = 0.25  # Raises a rare sense's weight where the script names that sense.
_UNAMBIGUOUS = 0.8  # A share of a word's tagged uses, set by judgement.

Senses = Callable[[str, tuple[str, ...]], tuple[Sense, ...]]
"""Gives a term's senses, commonest first, narrowed to some WordNet Domains."""


def similarity(senses: tuple[Sense, ...], rank: int, steps: int) -> float:
    """How well a word fits a synset that is `steps` above its sense number `rank`.

    Rare senses count for little, so a dog is no frankfurter. They count for more where the script
    names that very sense, so a check is a bill.
    """
    commonness = ((senses[rank].tagged + 1) / (max(s.tagged for s in senses) + 1)) ** 0.5
    weight = commonness * _RANK_DECAY**rank
    return weight * _STEP_DECAY**steps if steps else weight**_EXACT_SENSE_EXPONENT


class Hypernyms:
    """Matches words against one script's synsets and listed words."""

    def __init__(self, script: Script, senses: Senses | None = None) -> None:
        self.script = script
        self._senses = senses or (lambda term, domains: nouns().senses(term))
        self._labels_at: defaultdict[int | None, list[str]] = defaultdict(list)
        self.listed: dict[str, str] = {}
        """The label of each of the script's own words."""
        self._names: set[str] = set()  # The words that are listed with a capital.
        for label, participant in script.participants.items():
            for name in participant.synsets:
                self._labels_at[nouns().synset(name)].append(label)
            for word in participant.words:
                term = "_".join(word.lower().replace("’", "'").replace("-", " ").split())
                stem, joint, last = term.rpartition("_")
                singulars = (stem + joint + form for form in nouns().singulars(last))
                for form in (term, word.lower(), *singulars):
                    self.listed.setdefault(form, label)
                if word != word.lower():
                    self._names.add(term)
        self._domains = {
            label: participant.domains or script.domains
            for label, participant in script.participants.items()
        }
        self.anchors = {label: self._anchors(label) for label in script.participants}
        """Each label's synsets or, if it has none, the commonest senses of its words."""
        self.kinds = {label: self._kind(label) for label in script.participants}
        """What sort of thing each label is: "protagonist", or a category such as `noun.food`."""
        self.is_unambiguous = lru_cache(maxsize=50_000)(self._is_unambiguous)
        self.matches = lru_cache(maxsize=50_000)(self._matches)

    def _is_unambiguous(self, term: str) -> bool:
        """Whether the word is some participant in nearly all its uses, so context cannot matter."""
        senses = [sense for sense in nouns().senses(term) if not sense.marked]
        inside = sum(s.tagged + 0.5 for s in senses if any(self._above(s.synset)))
        return inside > _UNAMBIGUOUS * sum(sense.tagged + 0.5 for sense in senses)

    def _anchors(self, label: str) -> list[int]:
        table = nouns()
        synsets = map(table.synset, self.script.participants[label].synsets)
        words = [word for word, own in self.listed.items() if own == label]
        named = [synset for synset in synsets if synset is not None]
        return named or [sense.synset for word in words for sense in table.senses(word)[:1]]

    def _kind(self, label: str) -> str:
        if label == self.script.protagonist:
            return "protagonist"
        categories = Counter(map(nouns().category, self.anchors[label])).most_common(1)
        return categories[0][0] if categories else "unknown"

    def max_hypernym(self, entity: Entity) -> Reason | None:
        """The label most similar to any sense of any word in the cluster, if near enough."""
        matches = (match for m in entity.mentions if not m.measure for match in self.of(m)[:1])
        best = max(matches, key=lambda match: match.score, default=None)
        return best if best and best.score >= THRESHOLD else None

    def of(self, mention: Mention) -> tuple[Reason, ...]:
        """Each label that a mention's words fit, best first. Pronouns fit none."""
        if mention.kind == "name":
            return self.matches(mention.term, mention.profile.category)
        return self.matches(mention.term, "") if mention.kind == "noun" else ()

    def _matches(self, term: str, name: str) -> tuple[Reason, ...]:
        """The labels that a term fits. `name` is a name's category, or "" for a common noun."""
        words = term.split("_")
        spelt_like_noun = name == "name" and len(words) == 1 and nouns().senses(term)
        if name == "name.person" or spelt_like_noun:  # Bill is no bill, but Chef Bill is a chef.
            found = self._word(words[0], "noun.person") if len(words) > 1 else []
            if len(words) > 1 and term in self.listed or term in self._names:
                found.append(Reason(self.listed[term], 1.0, term, rule="listed word"))
        else:
            found = self._word(term, proper=bool(name))
            if len(words) > 1 and self._is_kind_of_head(term, words[-1], bool(name), bool(found)):
                # Red Lobster is no lobster, but Union Station is a station.
                found += self._word(words[-1], "noun.artifact" if name else None)
        best: dict[str, Reason] = {}
        for reason in sorted(found, key=lambda reason: -reason.score):
            best.setdefault(reason.label, reason)
        return tuple(best.values())

    def _is_kind_of_head(self, term: str, head: str, name: bool, matched: bool) -> bool:
        """Whether a compound has its last word's labels too: green tea does, a hot dog does not."""
        table = nouns()
        senses = table.senses(term)
        if not senses or name:
            return not senses and not matched
        above = table.ancestors(senses[0].synset)
        under_head = any(sense.synset in above for sense in table.senses(head))
        return under_head or not matched and head in self.listed

    def _word(self, term: str, category: str | None = None, proper: bool = False) -> list[Reason]:
        table, found = nouns(), []
        if term in self.listed and (
            not category
            or any(table.category(s.synset) == category for s in table.senses(term)[:1])
        ):
            found.append(Reason(self.listed[term], 1.0, term, rule="listed word"))
        for domains in dict.fromkeys(self._domains.values()):
            senses = self._senses(term, domains)
            senses = tuple(sense for sense in senses if proper or not sense.marked) or senses
            for rank, sense in enumerate(senses):
                if category in (None, table.category(sense.synset)):
                    for hypernym, steps, label in self._above(sense.synset):
                        if self._domains[label] == domains:
                            names = table.name(sense.synset), table.name(hypernym)
                            found.append(
                                Reason(label, similarity(senses, rank, steps), term, *names)
                            )
        return found

    def _above(self, synset: int) -> Iterable[tuple[int, int, str]]:
        for hypernym, steps in nouns().ancestors(synset).items():
            for label in self._labels_at.get(hypernym, ()):
                yield hypernym, steps, label
