"""Install spaCy pipelines and NLTK corpora from conda-forge: `python -m spacy_scripts.fetch NAME`.

`spacy download` and `nltk.download` use GitHub, which many build machines cannot reach.
"""

import asyncio
import hashlib
import os
import sys
import sysconfig
import tempfile
from collections.abc import Collection, Sequence
from importlib.util import find_spec
from pathlib import Path, PurePosixPath
from shutil import rmtree
from typing import Any

import spacy
import typer

from .errors import ScriptsError, did_you_mean

PIPELINES = [f"en_core_web_{size}" for size in ("sm", "md", "lg", "trf")]
CORPORA = ["wordnet", "framenet_v17", "brown", "gutenberg", "webtext"]


def fetch(names: Sequence[str], channel: str = "conda-forge") -> None:
    """Install into this Python environment those of the pipelines and corpora that it lacks."""
    for name in names:
        if name not in PIPELINES + CORPORA:
            raise ScriptsError(f"Cannot fetch '{name}'. {did_you_mean(name, PIPELINES + CORPORA)}")
    for name in names:
        if name in PIPELINES and not find_spec(name):
            spec = f"spacy-model-{name} {spacy.util.get_minor_version(spacy.__version__)}.*"
            install(channel, spec, "site-packages", Path(sysconfig.get_path("purelib")))
    if corpora := [name for name in names if name in CORPORA and not _has_corpus(name)]:
        typer.echo("NLTK's corpora come in one archive, which takes some minutes to unpack.")
        target = Path(sys.prefix, "nltk_data", "corpora")
        install(channel, "nltk_data", "lib/nltk_data/corpora", target, corpora)


def install(
    channel: str, spec: str, folder: str, target: Path, only: Collection[str] | None = None
) -> None:
    """Put what a package has in `folder`, or `only` some of it, into `target`: each entry whole."""
    if not find_spec("rattler"):
        raise ScriptsError("Fetching needs py-rattler. Run: python -m pip install py-rattler")
    try:
        target.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".fetch-", dir=target) as scratch:
            archive = asyncio.run(_download(channel, spec, Path(scratch)))
            draft = Path(scratch, "unpacked")
            asyncio.run(_unpack(archive, PurePosixPath(folder), draft, only))
            # A package moves in after its metadata, since a later call takes it as proof of both.
            for entry in sorted(draft.iterdir(), reverse=True):
                rmtree(target / entry.name, ignore_errors=True)
                entry.replace(target / entry.name)
    except OSError as error:
        raise ScriptsError(
            f"Cannot install '{spec}' into {target}: {error}. "
            "Use a virtual environment of your own, on a disk with room."
        ) from error


async def _download(channel: str, spec: str, folder: Path) -> Path:
    """The newest package that fits `spec`, checked against the channel's checksum."""
    from rattler import Gateway
    from rattler.networking import Client
    from rattler.package_streaming import download_to_path

    try:
        # nltk_data is filed under linux-64, but holds only data.
        found = await Gateway().query([channel], ["noarch", "linux-64"], [spec], recursive=False)
        records: list[Any] = [record for platform in found for record in platform]
        newest = max(records, key=lambda one: (one.version, one.build_number), default=None)
        if newest:
            typer.echo(f"Fetching {newest.file_name} ({newest.size / 1e6:.0f} MB)")
            await download_to_path(Client(), newest.url, folder / newest.file_name)
    except Exception as error:  # py-rattler's errors have no common base.
        raise ScriptsError(
            f"Cannot download '{spec}' from {channel}: {error}. "
            "Check the connection, or name a mirror with --channel."
        ) from error
    if not newest:
        raise ScriptsError(f"{channel} has no package '{spec}'. Name another with --channel.")
    archive = folder / newest.file_name
    if hashlib.sha256(archive.read_bytes()).digest() != newest.sha256:
        raise ScriptsError(f"{archive.name} arrived damaged. Fetch it again.")
    return archive


async def _unpack(
    archive: Path, folder: PurePosixPath, draft: Path, only: Collection[str] | None
) -> None:
    """Write new files, since NLTK refuses the permissions and hard links that conda's have."""
    from rattler.package_streaming import PackageArchive

    package = await PackageArchive.from_path(archive)
    listed = (PurePosixPath(entry.relative_path) for entry in (await package.paths_json()).paths)
    inside = {str(path): path.relative_to(folder) for path in listed if folder in path.parents}
    wanted = [name for name, path in inside.items() if only is None or path.parts[0] in only]
    for name, data in (await package.read_files(wanted)).items():
        if data is not None and ".." not in inside[name].parts:
            file = draft / inside[name]
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(data)


def _has_corpus(name: str) -> bool:
    from nltk.data import path

    places = (Path(root, "corpora", entry) for root in path for entry in (name, f"{name}.zip"))
    return any(place.exists() for place in places)


def main(names: list[str], channel: str = "conda-forge") -> None:
    """Install spaCy pipelines (en_core_web_md) and NLTK corpora (wordnet) without GitHub."""
    os.umask(os.umask(0o022) | 0o022)  # NLTK refuses data that the group may write.
    try:
        fetch(names, channel)
    except ScriptsError as error:
        raise SystemExit(str(error)) from error


if __name__ == "__main__":
    typer.run(main)
