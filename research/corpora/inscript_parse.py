"""Parse InScript for the other experiments: `python -m ...inscript_parse INSCRIPT`."""

from collections import Counter
from pathlib import Path

import typer

from research.corpora.gold import load_stories
from spacy_scripts.errors import ScriptsError


def main(inscript: Path) -> None:
    """Keep the parses under corpus/, or say where to get the corpus."""
    try:
        splits = Counter(story.split for story in load_stories(inscript))
    except ScriptsError as error:
        raise SystemExit(str(error)) from error
    typer.echo(f"InScript: {', '.join(f'{n} {split}' for split, n in splits.items())} stories")


if __name__ == "__main__":
    typer.run(main)
