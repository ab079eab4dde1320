"""PARENT (Dhingra et al. 2019), with the word-overlap entailment model and lambda 0.5."""

from collections.abc import Sequence
from statistics import fmean, geometric_mean

from generator.evaluation.coco import Tokens, ngrams
from reuse_metrics import longest_common

_MAX_ORDER = 4
_SMOOTHING = 1e-5


def parent(output: Tokens, reference: Tokens, table: Sequence[Tokens]) -> float:
    """The F-score of an output against both the reference and the values of the table."""
    in_table = {token for value in table for token in value}
    precisions, recalls = [], []
    for order in range(1, _MAX_ORDER + 1):
        written, wanted = ngrams(output, order), ngrams(reference, order)
        entailed = {gram: fmean(token in in_table for token in gram) for gram in written | wanted}
        shared = written & wanted
        correct = shared.total() + sum(count * entailed[gram] for gram, count in (written - wanted).items())
        precisions.append(correct / written.total() if written else 0.0)
        due = sum(count * entailed[gram] for gram, count in wanted.items())
        recalls.append(sum(count * entailed[gram] for gram, count in shared.items()) / due if due else 1.0)
    if not precisions[0] or not table:
        return 0.0
    precision = geometric_mean(each or _SMOOTHING for each in precisions)
    of_reference = geometric_mean(each or _SMOOTHING for each in recalls)
    of_table = fmean(longest_common(value, output) / len(value) for value in table)
    recall = geometric_mean((of_reference, of_table or _SMOOTHING))
    return 2 * precision * recall / (precision + recall)
