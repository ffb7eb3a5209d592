"""From clauses and labelled mentions to participant-labelled events (section 2.1 of the paper)."""

from itertools import product

from spacy.tokens import Doc

from .. import layers
from ..analysis import Analysis, Tree, verbs
from ..analysis.clauses import Clause
from ..analysis.partitives import content
from ..analysis.predicates import Predicate, lemma_of
from ..analysis.timing import timings
from ..chains import NEGATED, SLOTS, STATE, VERB
from ..errors import ScriptsError
from ..participants import views as clusters
from .views import LAYER, NARRATOR, NOTHING, Row

# Kept with one label, or after one preposition. Set by judgement, to bound a record's size.
_MAX_CONJUNCTS = 64
_MAX_DEPTH = 16  # Set by judgement, to bound the walk up a long sentence.


def extract_events(doc: Doc, analysis: Analysis) -> None:
    """Find the events of a Doc whose participants are labelled, and store them on it."""
    parts = layers.read(doc, clusters.LAYER)
    if not parts:
        raise ScriptsError(
            "'ple_extractor' needs participant labels, and this Doc has none. Put the labeler "
            "first: nlp.add_pipe('participant_labeler', config={'script': ...}, "
            "before='ple_extractor')."
        )
    found = analysis.predicates
    layers.clear(doc, LAYER)
    for part in parts:
        layers.put(doc, LAYER, part, _Extractor(analysis.tree, part).record(found))


class _Extractor:
    """Fills the slots of clauses with the mentions of one record."""

    def __init__(self, tree: Tree, part: layers.Part) -> None:
        self.tree, self.part = tree, part
        record = part.record
        self.number_at = {head + part.start: n for n, head in enumerate(record["heads"])}
        labels = [reason and reason[0] for reason in record["reasons"]]
        narrator = record.get("narrator", (None,))[0]
        # The last two are those of NARRATOR and of NOTHING.
        self.labels = [*map(labels.__getitem__, record["entities"]), narrator, None]
        self.lemmas = [""] * len(record["heads"])
        self.known: dict[int | None, tuple[list[int], list[int]]] = {None: ([NOTHING], [])}

    def record(self, predicates: list[Predicate]) -> dict[str, object]:
        tree, offset, length = self.tree, self.part.start, self.part.record["length"]
        steps = dict(self.part.record["steps"])
        boilerplate = set(self.part.record.get("boilerplate", ()))
        timed = timings(tree, predicates)
        rows: list[tuple] = []
        ples = []
        verb_words = {clause.verb for clause, kind, *_ in predicates if kind == VERB}
        for clause, kind, status, unsaid in predicates:
            start = tree.starts[clause.verb] - offset
            if not 0 <= start < length or start in boilerplate:
                continue
            recipient = clause.iobj if clause.iobj is not None else self._recipient(clause)
            preps = [
                (prep, number)
                for prep, noun in clause.preps
                if noun != recipient
                for number in self._fillers(noun)[0][:_MAX_CONJUNCTS]
                if number != NOTHING
            ]
            slots = [self._fillers(word) for word in (clause.subj, clause.dobj, recipient)]
            if kind == STATE and clause.subj is not None and tree.deps[clause.verb] == "amod":
                # In "good food and service" the adjective is not surely said of both.
                slots[0] = [self._mention(clause.subj)], []
            if unsaid and self.labels[NARRATOR]:
                slots[SLOTS.index(unsaid)] = [NARRATOR], []
            combinations: list[tuple[int, ...]] = list(
                product(slots[0][0], slots[1][0], slots[2][0])
            )
            for n, (subj, dobj, iobj) in enumerate(combinations):
                if kind == VERB and (self.labels[subj] or self.labels[dobj] or self.labels[iobj]):
                    ples.append(len(rows) + n)
            first = combinations[0]
            for slot, (_, alike) in enumerate(slots):
                combinations += [(*first[:slot], other, *first[slot + 1 :]) for other in alike]
            negated = clause.negated if kind == VERB else status == NEGATED
            verb = start, lemma_of(tree, clause.verb), clause.particle, negated
            place = tree.sentences[clause.verb], steps.get(start)
            timing, anchor = timed[clause.verb]
            distance = tree.tokens[anchor] - tree.tokens[clause.verb]
            above = self._governors(clause.verb, verb_words)
            rows += [
                tuple(Row(*verb, *place, fillers, preps, status, kind, timing, distance, above))
                for fillers in combinations
            ]
        return {"rows": rows, "ples": ples, "lemmas": self.lemmas}

    def _governors(self, word: int, verb_words: set[int]) -> list[int]:
        """How many tokens after a word is each verb or copula above it."""
        tree, found, head = self.tree, [], word
        for _ in range(_MAX_DEPTH):
            if tree.heads[head] == head:
                break
            head = tree.heads[head]
            if head in verb_words or tree.pos[head] in ("VERB", "AUX"):
                found.append(tree.tokens[head] - tree.tokens[word])
        return found

    def _fillers(self, word: int | None) -> tuple[list[int], list[int]]:
        """The mentions in a slot: the first with each label, and others with the same labels."""
        if word not in self.known:
            assert word is not None
            firsts: dict[str | None, int] = {}
            alike = []
            for head in self._heads(word):
                number = self._mention(head)
                first = firsts.setdefault(self.labels[number], number)
                if number not in (first, NOTHING):
                    alike.append(number)
            self.known[word] = list(firsts.values()), alike[:_MAX_CONJUNCTS]
        return self.known[word]

    def _mention(self, head: int) -> int:
        number = self.number_at.get(self.tree.starts[head], NOTHING)
        if number != NOTHING:
            self.lemmas[number] = self.tree.lemmas[head]
        return number

    def _heads(self, word: int) -> list[int]:
        """What a phrase speaks of: "a cup of tea and cake" has two heads, neither of them "cup"."""
        tree = self.tree
        if not tree.children[word]:
            return [word]
        heads, pending = [], tree.conjuncts(word)[::-1]
        while pending:
            head = pending.pop()
            inner = content(tree, head)
            if inner == head:
                heads.append(head)
            else:
                pending += tree.conjuncts(inner)[::-1]
        return heads

    def _recipient(self, clause: Clause) -> int | None:
        """The indirect object of "handed the menu to me"; "brought it to the table" has none."""
        lemma = self.tree.lemmas[clause.verb]
        for prep, noun in clause.preps:
            if prep != "to":
                continue
            if lemma in verbs.GIVING:
                return noun
            is_thing_moved = clause.dobj is not None and not self._is_person(clause.dobj)
            transfers = lemma in verbs.SENDING or is_thing_moved and lemma not in verbs.RELATING
            if transfers and self._is_person(noun):
                return noun
        return None

    def _is_person(self, word: int) -> bool:
        number, record = self._fillers(word)[0][0], self.part.record
        return number != NOTHING and record["persons"][record["entities"][number]]
