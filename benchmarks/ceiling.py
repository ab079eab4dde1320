"""python -m benchmarks.ceiling CORPUS LANGUAGE SPLIT > outputs.jsonl

What the generator would write if it could read each real sentence: that sentence, pruned to the item's facts.
Scored with `germo evaluate --outputs`, it shows how much of a shortfall lies in the facts and not in the network.
"""

import json
import sys
from pathlib import Path

from generator.corpus import Corpus
from generator.model_folder import BUNDLED_MODELS, ModelFiles
from generator.neural.model import Model
from generator.templating.examples import PrunedExamples, align_all
from generator.templating.naming import Namer
from generator.templating.realisation import realise


def main(folder: str, code: str, split: str) -> None:
    corpus, model = Corpus(Path(folder)), Model.unpack(ModelFiles.read(BUNDLED_MODELS / code), "auto")
    namer = Namer(model.language, model.lexicon)
    prune = PrunedExamples(align_all(corpus.split("train"), namer), namer)
    for article in corpus.split(split):
        pruned = [
            realise(each.template, each.brief, model.language).text for each in prune(align_all([article], namer))
        ]
        # Where nothing of the real sentence is left, the model's own stands in.
        text = pruned[0] if pruned else model.summarise([article.facts])[0].text
        print(json.dumps({"item": article.facts.item.id, "text": text}))


main(*sys.argv[1:])
