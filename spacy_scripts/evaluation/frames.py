"""The SemEval-2007 frame scorer: exact and partial credit, for each stage and end to end.

A frame is worth 1, a core role 1 and any other role 0.5, and spans must match exactly. A tally
has a row for each sentence: the credit earned, the worth of the answers, and that of the gold.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.util import minibatch

from ..frames.decoding import fill_roles
from ..frames.lexicon import Lexicon, RoleType
from ..frames.types import Annotated, Annotation, Method, Role
from ..frames.views import frames_of

DECAY = 0.8
Tally = tuple[float, float, float]
Frames = Sequence[Annotation]


class Scorer:
    """Tallies one sentence's answers. With `partial`, related frames and roles earn a share."""

    def __init__(self, lexicon: Lexicon, *, partial: bool = False) -> None:
        self._roles = lexicon.roles
        self._neighbours: dict[Hashable, set[Hashable]] = defaultdict(set)
        for kind, parent, child, roles in lexicon.relations if partial else ():
            pairs = [(parent, child), *(((parent, a), (child, b)) for a, b in roles)]
            for one, other in pairs if kind != "See_also" else ():
                self._neighbours[one].add(other)
                self._neighbours[other].add(one)

    def share(self, answer: Hashable, gold: Hashable) -> float:
        """0.8 to the power of the relations between two frames, or two (frame, role) pairs."""
        reached, edge, share = {answer}, {answer}, 1.0
        while edge and gold not in edge:
            edge = {far for near in edge for far in self._neighbours.get(near, ())} - reached
            reached |= edge
            share *= DECAY
        return share if edge else 0.0

    def frames(self, answers: Frames, gold: Frames) -> Tally:
        """The frames alone."""
        credit = sum(self.share(a.frame, g.frame) for a, g in _by_target(answers, gold))
        return credit, len(answers), len(gold)

    def roles(self, answers: Frames, gold: Frames) -> Tally:
        """The roles alone."""
        credit = sum(self._role_credit(a, g) for a, g in _by_target(answers, gold))
        return credit, self._total(answers), self._total(gold)

    def structures(self, answers: Frames, gold: Frames) -> Tally:
        """Frames and roles together."""
        credit, answered, wanted = np.add(self.frames(answers, gold), self.roles(answers, gold))
        return credit, answered, wanted

    def _role_credit(self, answer: Annotation, gold: Annotation) -> float:
        share = self.share(answer.frame, gold.frame)
        wanted = {(role.start, role.end): role for role in gold.roles}
        return sum(
            share * min(self._worth(answer, role), self._worth(gold, match))
            for role in answer.roles
            if (match := wanted.pop((role.start, role.end), None))
            # The mappings must join the roles along a shortest path between their frames.
            and self.share((answer.frame, role.name), (gold.frame, match.name)) == share
        )

    def _total(self, frames: Frames) -> float:
        return sum(self._worth(found, role) for found in frames for role in found.roles)

    def _worth(self, found: Annotation, role: Role) -> float:
        return 1.0 if self._roles.get(found.frame, {}).get(role.name, RoleType()).core else 0.5


def _by_target(answers: Frames, gold: Frames) -> Iterable[tuple[Annotation, Annotation]]:
    """Answers paired with the gold frames of their targets, each once, equal frames first."""
    left = list(gold)
    for answer in answers:
        if matches := [found for found in left if found.target == answer.target]:
            match = max(matches, key=lambda found: found.frame == answer.frame)
            left.remove(match)
            yield answer, match


def target_tally(answers: Frames, gold: Frames) -> Tally:
    """The targets alone."""
    found, wanted = {one.target for one in answers}, {one.target for one in gold}
    return len(found & wanted), len(found), len(wanted)


def precision_recall_f1(tallies: Sequence[Tally] | np.ndarray) -> dict[str, float | None]:
    """Micro-averages as "p", "r" and "f": None where there is nothing to divide by."""
    credit, answered, wanted = np.reshape(tallies, (-1, 3)).sum(axis=0).tolist()
    return {
        "p": credit / answered if answered else None,
        "r": credit / wanted if wanted else None,
        "f": 2 * credit / (answered + wanted) if answered + wanted else None,
    }


def tally(method: Method, sentences: Iterable[Annotated]) -> dict[str, list[Tally]]:
    """Every measure's tallies. "frames" are given gold targets, and "roles" gold frames.

    A target is seen if the method's lexicon has it, and ambiguous if it has several frames there.
    """
    exact, partial = Scorer(method.lexicon), Scorer(method.lexicon, partial=True)
    tallies = defaultdict(list)
    for batch in minibatch(sentences, 64):
        reading = method.read([sentence for sentence, _ in batch])
        parsed = fill_roles(reading, reading.frames(reading.targets()))
        named = reading.frames([[one.target for one in gold] for _, gold in batch])
        bare = [[Annotation(one.target, one.frame) for one in gold] for _, gold in batch]
        filled = fill_roles(reading, bare)
        for (sentence, gold), whole, frames, roles in zip(
            batch, parsed, named, filled, strict=True
        ):
            tallies["targets"].append(target_tally(whole, gold))
            for mode, scorer in (("", exact), ("_partial", partial)):
                tallies[f"frames{mode}"].append(scorer.frames(frames, gold))
                tallies[f"targets_and_frames{mode}"].append(scorer.frames(whole, gold))
                tallies[f"end_to_end{mode}"].append(scorer.structures(whole, gold))
            tallies["roles"].append(exact.roles(roles, gold))
            for answer, wanted in zip(frames, gold, strict=True):
                choices = len(method.lexicon.frames_for(sentence, wanted.target))
                for kind in ("unseen", "seen", "seen ambiguous")[min(choices, 2)].split():
                    tallies[f"frames_{kind}"].append(exact.frames([answer], [wanted]))
    return dict(tallies)


def evaluate(method: Method, sentences: Iterable[Annotated]) -> dict[str, dict[str, Any]]:
    """Precision, recall, F1 and the gold's worth for each measure. For "frames" F1 is accuracy."""
    return {
        measure: {**precision_recall_f1(rows), "gold": sum(row[2] for row in rows)}
        for measure, rows in sorted(tally(method, sentences).items())
    }


def score_docs(pairs: Iterable[tuple[Doc, Doc]], lexicon: Lexicon) -> dict[str, float | None]:
    """Exact scores of parsed Docs against gold Docs. Gold whose frames are not set is skipped."""
    scorer = Scorer(lexicon)
    measures = {
        "frame_targets": target_tally,
        "frames": scorer.frames,
        "frame_structures": scorer.structures,
    }
    known = [(_by_offset(a), _by_offset(gold)) for a, gold in pairs if frames_of(gold) is not None]
    return {
        f"{name}_{letter}": value
        for name, measure in measures.items()
        for letter, value in precision_recall_f1([measure(*pair) for pair in known]).items()
    }


def _by_offset(doc: Doc) -> list[Annotation]:
    """The frames by character, as two Docs of one text may be tokenised differently."""
    return [
        Annotation(
            tuple(token.idx + i for token in frame.tokens for i in range(len(token))),
            frame.name,
            tuple(Role(name, span.start_char, span.end_char) for name, span in frame.roles.items()),
        )
        for frame in frames_of(doc) or ()
    ]
