"""Agreement with the coco-caption package."""

import random
import shutil

import numpy as np
import pytest
from pycocoevalcap.bleu.bleu import Bleu
from pycocoevalcap.meteor import meteor as their_meteor
from pycocoevalcap.rouge.rouge import Rouge

from generator.evaluation import coco
from generator.evaluation.significance import paired_bootstrap
from tests.conftest import require

WORDS = "la urbo estas en itala ĉefa kaj de 1900 , .".split()


def pairs(seed, words=WORDS):
    dice = random.Random(seed)
    references = [dice.choices(words, k=dice.randint(1, 14)) for _ in range(30)]
    texts = [
        [dice.choice(words) if dice.random() < 0.3 else word for word in each[dice.randrange(3) :]]
        for each in references
    ]
    return texts, references


def keyed(sentences):
    return {at: [" ".join(each)] for at, each in enumerate(sentences)}


@pytest.mark.parametrize("seed", range(5))
def test_bleu_and_rouge(seed):
    texts, references = pairs(seed)
    counts = sum(map(coco.bleu_counts, texts, references))
    theirs, _ = Bleu(4).compute_score(keyed(references), keyed(texts), verbose=0)
    assert [coco.bleu(counts, order) / 100 for order in coco.ORDERS] == pytest.approx(theirs)
    rouge = np.mean(list(map(coco.rouge_l, texts, references))) / 100
    assert rouge == pytest.approx(Rouge().compute_score(keyed(references), keyed(texts))[0])


def test_meteor_agrees_in_latin_script_and_reads_arabic_as_words(monkeypatch):
    require(shutil.which("java"), "Java")
    theirs = their_meteor.Meteor()
    monkeypatch.setattr(their_meteor, "Meteor", lambda: theirs)
    meteor, (texts, references) = coco.start_meteor(), pairs(1)
    assert meteor(texts, references) / 100 == pytest.approx(theirs.compute_score(keyed(references), keyed(texts))[0])
    text, unlike = ["كاتب مصري معروف".split()], ["مكتب عصري مرفوع".split()]
    assert (meteor(text, text), meteor(text, unlike)) == (100, 0)
    assert theirs.compute_score(keyed(unlike), keyed(text))[0] > 0.2


def test_the_bootstrap_tells_a_difference_from_chance():
    scores = np.random.default_rng(1).normal(size=(3, 200))
    assert paired_bootstrap(scores[0], scores[0] + 0.1 * scores[1] + 0.1) < 0.01
    assert paired_bootstrap(scores[0], scores[2] - scores[2].mean() + scores[0].mean()) > 0.5
    assert paired_bootstrap(scores[0], scores[0]) == 1
