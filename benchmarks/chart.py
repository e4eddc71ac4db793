"""Renders a grouped bar chart as SVG."""

from collections import abc
from html import escape

_TITLE = "Name to id, half near-misses: nanoseconds per call (lower is better)"
# The Okabe-Ito palette, which is colorblind-safe.
_COLORS = ("#0072b2", "#e69f00", "#009e73", "#999999")
_WIDTH, _LEFT, _RIGHT, _TOP, _BAR_HEIGHT, _GAP = 760, 170, 50, 64, 12, 12


def render_bar_chart(groups: abc.Mapping[str, abc.Mapping[str, float]]) -> str:
    """Render one cluster of bars per entry of `groups`, which must all have the same series."""
    series = list(next(iter(groups.values())))
    scale = (_WIDTH - _LEFT - _RIGHT) / max(max(group.values()) for group in groups.values())
    group_height = _BAR_HEIGHT * len(series) + _GAP
    height = _TOP + group_height * len(groups)

    elements = [
        _render_rect(0, 0, _WIDTH, height, "white"),
        _render_text(12, 22, _TITLE, 'font-size="15"'),
    ]
    for index, name in enumerate(series):
        x = _LEFT + 120 * index
        elements += [
            _render_rect(x, 38, _BAR_HEIGHT, _BAR_HEIGHT, _COLORS[index]),
            _render_text(x + _BAR_HEIGHT + 5, 48, name),
        ]
    for row, (title, group) in enumerate(groups.items()):
        top = _TOP + group_height * row
        elements.append(_render_text(_LEFT - 8, top + group_height / 2, title, 'text-anchor="end"'))
        for index, value in enumerate(group.values()):
            y, length = top + _BAR_HEIGHT * index, value * scale
            elements.append(_render_rect(_LEFT, y, length, _BAR_HEIGHT - 1, _COLORS[index]))
            elements.append(
                _render_text(
                    _LEFT + length + 4, y + _BAR_HEIGHT - 3, f"{value:.1f}", 'font-size="10"'
                )
            )
    start_tag = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" '
        f'width="{_WIDTH}" font-family="sans-serif" font-size="12">'
    )
    return "\n".join((start_tag, *elements, "</svg>\n"))


def _render_rect(x: float, y: float, width: float, height: float, color: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{width:.1f}" height="{height}" fill="{color}"/>'


def _render_text(x: float, y: float, text: str, attributes: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {attributes}>{escape(text)}</text>'
