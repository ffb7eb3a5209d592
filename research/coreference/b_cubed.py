"""B³, a score for clusters."""

from collections import Counter
from collections.abc import Hashable, Iterable

from spacy_scripts.evaluation.labels import Scores


def b_cubed(
    predicted: Iterable[Iterable[Hashable]], gold: Iterable[Iterable[Hashable]]
) -> Scores | None:
    """B³ (Bagga and Baldwin, 1998) over the gold mentions. One that was not found stands alone."""
    cluster_of = {mention: n for n, cluster in enumerate(predicted) for mention in cluster}
    pairs = [
        (cluster_of.get(mention, ("alone", mention)), n)
        for n, cluster in enumerate(gold)
        for mention in cluster
    ]
    if not pairs:
        return None
    shared = Counter(pairs)
    found, wanted = (Counter(side) for side in zip(*pairs, strict=True))
    precision = sum(size**2 / found[ours] for (ours, _), size in shared.items())
    recall = sum(size**2 / wanted[theirs] for (_, theirs), size in shared.items())
    return Scores.of(precision / len(pairs), recall / len(pairs))
