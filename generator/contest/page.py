"""The report: one HTML file that needs no other."""

import base64
import colorsys
import random
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

import jinja2
import pygal
from pygal.style import Style

from generator.contest.standings import COLUMNS, Standing, by_class, by_number_of_triples
from generator.corpus import Article, Corpus
from generator.languages import Language

_SAMPLES = 25


def render(
    corpus: Corpus,
    language: Language,
    articles: Sequence[Article],
    standings: Sequence[Standing],
    rows: object,
    notes: Sequence[str],
) -> str:
    sizes, classes = by_number_of_triples(articles), by_class(articles)
    curves = _chart(pygal.Line, len(standings), x_labels=[f"{name} ({len(own)})" for name, own in sizes.items()])
    boxes = _chart(pygal.Box, len(standings), x_labels=[each.entrant.name for each in standings], x_label_rotation=40)
    boxes.config.show_legend = False
    for each in standings:
        curves.add(each.entrant.name, list(each.bleu_by(sizes).values()))
        boxes.add(each.entrant.name, [score for score in each.bleu_by(classes).values() if score is not None] or [0])
    source = (files("generator.contest") / "report.html").read_text("utf-8")
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return environment.from_string(source).render(
        corpus=corpus,
        language=language,
        columns=COLUMNS,
        rows=rows,
        notes=notes,
        standings=standings,
        plots=[base64.b64encode(each.render()).decode() for each in (curves, boxes)],
        samples=random.Random(1).sample(list(articles), min(_SAMPLES, len(articles))),
    )


def _chart(kind: Any, count: int, **options: object) -> Any:
    # Steps of the golden angle keep neighbouring systems apart, however many there are.
    hues = (colorsys.hsv_to_rgb((0.39 + 0.382 * at) % 1, 0.8, 0.55 + 0.3 * (at % 2)) for at in range(count))
    colours = ["#" + "".join(f"{round(255 * part):02x}" for part in each) for each in hues]
    style = Style(
        background="#fff", plot_background="#fff", colors=colours, font_family="sans-serif", label_font_size=12
    )
    return kind(
        style=style, js=(), width=1000, height=520, y_title="BLEU 4", truncate_legend=30, truncate_label=30, **options
    )
