"""The words for jobs and comparisons, in the reader's language."""

from generator.evaluation.comparison import MIN_ITEMS, Objection
from generator.progress import Stage
from webapp.translations import _


def job_word(word: str) -> str:
    return {
        "build": _("Corpus build"),
        "train": _("Training"),
        "compare": _("Comparison"),
        "queued": _("Waiting"),
        "running": _("Running"),
        "done": _("Done"),
        "failed": _("Failed"),
        "cancelled": _("Cancelled"),
    }[word]


def stage(name: str) -> str:
    return {
        Stage.ARTICLES: _("Reading articles"),
        Stage.ITEMS: _("Reading items"),
        Stage.VALUES: _("Reading their values"),
        Stage.WRITING: _("Writing the corpus"),
        Stage.LOADING: _("Loading the corpus"),
        Stage.ALIGNING: _("Aligning sentences with their facts"),
        Stage.PRUNING: _("Making examples"),
        Stage.TRAINING: _("Training"),
        Stage.TUNING: _("Tuning how much to say"),
        Stage.SCORING: _("Scoring"),
        Stage.COMPARING: _("Comparison"),
    }[Stage[name]]


def objection(raised: Objection) -> str:
    return {
        Objection.TOO_FEW: _("Fewer than %(count)s test items are new to both models.", count=MIN_ITEMS),
        Objection.INVENTS: _("It invents facts or leaves holes more often than the live model."),
        Objection.WORSE: _("It scores clearly worse than the live model."),
    }[raised]
