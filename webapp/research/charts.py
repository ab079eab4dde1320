"""Charts, as images. They need no script, and a table stands behind each."""

import base64
from collections.abc import Sequence
from typing import Any

import pygal
from pygal.style import Style

from reuse_metrics import Category
from webapp.research.figures import Figures, Tally

_STYLE = Style(
    background="#fff",
    plot_background="#fff",
    colors=("#1f7a48", "#3f73d8", "#b8860b"),
    font_family="sans-serif",
    label_font_size=13,
    major_label_font_size=13,
    opacity=0.9,
)
_MOST_LABELS, _MOST_LEVEL_LABELS = 12, 3


def shares(figures: Figures, names: dict[str, str]) -> str:
    groups = dict(list(figures.groups.items())[:_MOST_LABELS])
    slant = 30 if len(groups) > _MOST_LEVEL_LABELS else 0
    # XML cannot hold control characters.
    labels = ["".join(filter(str.isprintable, names[each])) for each in groups]
    chart = _chart(pygal.Bar, x_labels=labels, range=(0, 100), x_label_rotation=slant)
    for category in Category:
        chart.add(category.value, [_with_interval(tally, category) for tally in groups.values()])
    return _image(chart)


def spread(figures: Figures) -> str:
    chart = _chart(pygal.Bar, x_labels=[f"{band / 10:.1f}" for band in range(10)], show_legend=False)
    chart.add("", figures.bands)
    return _image(chart)


def trend(figures: Figures) -> str:
    chart = _chart(
        pygal.Line, x_labels=list(figures.months), range=(0, 100), x_labels_major_count=5, show_minor_x_labels=False
    )
    for category in Category:
        chart.add(
            category.value,
            [share and 100 * share[0] for share in (each.share(category) for each in figures.months.values())],
        )
    return _image(chart)


def losses(epochs: Sequence[Sequence[float]], *names: str) -> str:
    """Each epoch is its number, then a loss for each name."""
    numbers, *curves = zip(*epochs, strict=True)
    chart = _chart(pygal.Line, x_labels=list(map(str, numbers)), x_labels_major_count=10, show_minor_x_labels=False)
    for name, curve in zip(names, curves, strict=True):
        chart.add(name, curve)
    return _image(chart)


def _with_interval(tally: Tally, category: Category) -> dict[str, Any]:
    if not (share := tally.share(category)):
        return {"value": None}
    middle, low, high = (100 * each for each in share)
    return {"value": middle, "ci": {"low": low, "high": high}}


def _chart(kind: Any, **options: Any) -> Any:
    return kind(
        style=_STYLE,
        js=(),
        width=520,
        height=300,
        legend_at_bottom=True,
        legend_at_bottom_columns=3,
        max_scale=6,
        truncate_label=16,
        margin_right=40,
        no_data_text="",
        **options,
    )


def _image(chart: Any) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(chart.render()).decode()}"
