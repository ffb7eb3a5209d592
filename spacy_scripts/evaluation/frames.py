"""The SemEval-2007 frame scorer.

A frame is worth 1, a core role 1 and any other role 0.5, and spans must match exactly. A tally
has a row for each sentence: the credit earned, the worth of the answers, and that of the gold.
"""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from spacy.tokens import Doc

from ..frames.lexicon import Lexicon, RoleType
from ..frames.types import Annotation, Role
from ..frames.views import frames_of

Tally = tuple[float, float, float]
Frames = Sequence[Annotation]


class Scorer:
    """Tallies one sentence's answers."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._roles = lexicon.roles

    def share(self, answer: Hashable, gold: Hashable) -> float:
        """The credit for one frame, or one (frame, role) pair, in place of another: all or none."""
        return float(answer == gold)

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
            # With partial credit, the roles must be as near to each other as their frames are.
            and self.share((answer.frame, role.name), (gold.frame, match.name)) == share
        )

    def _total(self, frames: Frames) -> float:
        return sum(self._worth(found, role) for found in frames for role in found.roles)

    def _worth(self, found: Annotation, role: Role) -> float:
        return 1.0 if self._roles.get(found.frame, {}).get(role.name, RoleType()).core else 0.5


def _by_target(answers: Frames, gold: Frames) -> Iterable[tuple[Annotation, Annotation]]:
    """Pairs each answer with one unused gold frame of its target, preferring the same frame."""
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
