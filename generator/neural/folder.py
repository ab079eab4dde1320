"""The model folder. docs/formats.md describes its files; none of them is a pickle."""

import hashlib
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import msgspec
import safetensors.torch
from safetensors import SafetensorError

from generator.errors import InputError
from generator.languages import load_language
from generator.neural.constraints import Edge
from generator.neural.device import choose_device
from generator.neural.model import Model
from generator.neural.network import Network
from generator.neural.search import Rewards
from generator.neural.vocabulary import Inventory, Vocabulary
from generator.systems import System
from generator.templating.naming import Lexicon

FORMAT = 1
_MANIFEST = "model.json"
# The files that decide what a model writes. Their digest is its id, and so also its checksum.
_PARTS = ("weights.safetensors", "pieces.model", "vocabulary.json", "lexicon.json", "search.json")


class _Versioned(msgspec.Struct):
    format: int


class _Manifest(_Versioned):
    id: str
    language: str
    system: System
    training: dict[str, Any]


class _Search(msgspec.Struct):
    rewards: Rewards
    links: list[Edge]


def check_destination(folder: Path) -> None:
    """Refuse before training what could only be refused after it."""
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder.parent).close()
        names = {each.name for each in folder.iterdir()} if folder.exists() else set()
    except OSError as error:
        raise InputError(f"{folder}: cannot be written ({error.strerror}).") from error
    if not names <= {_MANIFEST, *_PARTS, "scores.json", "trained-on.txt"}:
        raise InputError(f"{folder}: holds files that are not a model's. Choose a new or empty folder.")


def save_model(
    model: Model, folder: Path, *, training: Mapping[str, Any], scores: object, trained_on: Iterable[str]
) -> str:
    """Write the folder whole or not at all, and give the model's id."""
    weights = {name: tensor.cpu().contiguous().clone() for name, tensor in model.network.state_dict().items()}
    tables = map(
        msgspec.json.encode, (model.vocabulary.inventory, model.lexicon, _Search(model.rewards, list(model.edges)))
    )
    files = dict(zip(_PARTS, (safetensors.torch.save(weights), model.vocabulary.pieces, *tables), strict=True))
    identity = _identity(model.language.code, files.values())
    manifest = _Manifest(FORMAT, identity, model.language.code, model.system, dict(training))
    for name, content in ((_MANIFEST, manifest), ("scores.json", scores)):
        files[name] = msgspec.json.format(msgspec.json.encode(content)) + b"\n"
    files["trained-on.txt"] = "".join(f"{item}\n" for item in sorted(trained_on)).encode()

    check_destination(folder)
    try:
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            staged = Path(scratch, "model")
            staged.mkdir()
            for name, data in files.items():
                (staged / name).write_bytes(data)
            if folder.exists():
                shutil.move(folder, Path(scratch, "replaced"))
            staged.rename(folder)
    except OSError as error:
        raise InputError(f"{folder}: cannot be written ({error.strerror}).") from error
    return identity


def load_model(folder: Path, language_code: str, device: str = "auto") -> Model:
    try:
        settings = (folder / _MANIFEST).read_bytes()
        if (version := msgspec.json.decode(settings, type=_Versioned).format) != FORMAT:
            raise InputError(f"{folder}: the model has format {version}, and this Germo reads format {FORMAT}.")
        manifest = msgspec.json.decode(settings, type=_Manifest)
        if manifest.language != language_code:
            raise InputError(f"{folder}: the model writes {manifest.language!r}, not {language_code!r}.")
        weights, pieces, inventory, lexicon, links = parts = [(folder / name).read_bytes() for name in _PARTS]
        if _identity(manifest.language, parts) != manifest.id:
            raise InputError(f"{folder}: the model is damaged: its files do not match its id.")
        vocabulary = Vocabulary(pieces, msgspec.json.decode(inventory, type=Inventory))
        network = Network(manifest.system, vocabulary)
        network.load_state_dict(safetensors.torch.load(weights))
        words, search = msgspec.json.decode(lexicon, type=Lexicon), msgspec.json.decode(links, type=_Search)
    except OSError as error:
        raise InputError(f"{folder}: not a model folder ({error.strerror}: {Path(error.filename).name}).") from error
    except (msgspec.DecodeError, SafetensorError, RuntimeError) as error:
        raise InputError(f"{folder}: the model is damaged ({str(error).splitlines()[0]}).") from error
    network = network.to(choose_device(device)).eval()
    return Model(
        manifest.id,
        load_language(language_code),
        manifest.system,
        words,
        vocabulary,
        search.links,
        network,
        search.rewards,
    )


def _identity(language_code: str, parts: Iterable[bytes]) -> str:
    return f"{language_code}-{hashlib.sha256(b''.join(parts)).hexdigest()[:8]}"
