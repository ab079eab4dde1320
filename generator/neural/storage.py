"""A neural model as the files of its folder, and back."""

import msgspec
import safetensors.torch
from safetensors import SafetensorError

from generator.languages import load_language
from generator.model_folder import PARTS, ModelFiles
from generator.neural.constraints import Edge
from generator.neural.device import choose_device
from generator.neural.model import Model
from generator.neural.network import Network
from generator.neural.search import Rewards
from generator.neural.vocabulary import Inventory, Vocabulary
from generator.templating.naming import Lexicon


class _Search(msgspec.Struct):
    rewards: Rewards
    links: list[Edge]


def pack(model: Model) -> list[bytes]:
    """In the order of `PARTS`."""
    weights = {name: tensor.cpu().contiguous().clone() for name, tensor in model.network.state_dict().items()}
    tables = (model.vocabulary.inventory, model.lexicon, _Search(model.rewards, list(model.edges)))
    return [safetensors.torch.save(weights), model.vocabulary.pieces, *map(msgspec.json.encode, tables)]


def unpack(stored: ModelFiles, device: str) -> Model:
    manifest = stored.manifest
    weights, pieces, inventory, lexicon, links = (stored.files[name] for name in PARTS)
    try:
        vocabulary = Vocabulary(pieces, msgspec.json.decode(inventory, type=Inventory))
        network = Network(manifest.system, vocabulary)
        network.load_state_dict(safetensors.torch.load(weights))
        words, search = msgspec.json.decode(lexicon, type=Lexicon), msgspec.json.decode(links, type=_Search)
    except (msgspec.DecodeError, SafetensorError, RuntimeError) as error:
        raise stored.damaged(error) from error
    network, language = network.to(choose_device(device)).eval(), load_language(manifest.language)
    return Model(manifest.id, language, manifest.system, words, vocabulary, search.links, network, search.rewards)
