"""Draws the benchmark's results as SVG charts, with times and ratios on logarithmic axes."""

import math
from dataclasses import dataclass
from html import escape

ROW, LABELS, DECADE = 24, 400, 130  # pixels
BLUE, ORANGE = "#0b6bcb", "#cb4b16"


@dataclass
class Point:
    name: str
    seconds: float
    percent: float
    is_ours: bool


def document(width: float, height: float, parts: list[str]) -> str:
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
            'font-family="sans-serif" font-size="13" fill="#222">',
            '<rect width="100%" height="100%" fill="white"/>',
            *parts,
            "</svg>\n",
        ]
    )


def position(ratio: float) -> float:
    return LABELS + DECADE * math.log10(max(ratio, 0.1) / 0.1)


def text(x: float, y: float, anchor: str, words: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def bar_chart(title: str, ratios: dict[str, float]) -> str:
    """Bars start at 1, so a loss points to the left."""
    bottom = ROW * (len(ratios) + 2)
    parts = [text(position(1), ROW, "middle", title)]
    for tick in (0.1, 1, 10, 100):
        parts.append(f'<path d="M{position(tick):.0f} {1.5 * ROW:.0f}V{bottom}" stroke="#ddd"/>')
        parts.append(text(position(tick), bottom + 16, "middle", f"{tick:g}"))
    for line, (name, ratio) in enumerate(ratios.items(), start=2):
        left, right = sorted((position(1), position(ratio)))
        y, colour = ROW * line + 4, BLUE if ratio >= 1 else ORANGE
        parts.append(f'<path d="M{left:.0f} {y}H{right:.0f}" stroke="{colour}" stroke-width="16"/>')
        parts.append(text(LABELS - 10, y + 4, "end", name))
        parts.append(text(right + 6, y + 4, "start", f"{ratio:.1f}"))
    return document(position(max(100, *ratios.values())) + 50, bottom + ROW, parts)


def accuracy_against_time(points: list[Point]) -> str:
    """Ours are blue, and the peers orange."""
    left, right, top, bottom = 50, 650, 40, 440
    fastest = math.floor(math.log10(min(point.seconds for point in points)))
    slowest = math.floor(math.log10(max(point.seconds for point in points))) + 1
    lowest = math.floor(min(point.percent for point in points))
    highest = math.floor(max(point.percent for point in points)) + 1

    def x(seconds: float) -> float:
        return left + (right - left) * (math.log10(seconds) - fastest) / (slowest - fastest)

    def y(percent: float) -> float:
        return bottom - (bottom - top) * (percent - lowest) / (highest - lowest)

    parts = [
        text(left, top - 18, "start", "Mean accuracy, %"),
        text((left + right) / 2, bottom + 38, "middle", "Seconds to train on all the sets"),
    ]
    for tick in (10.0**power for power in range(fastest, slowest + 1)):
        parts.append(f'<path d="M{x(tick):.0f} {top}V{bottom}" stroke="#ddd"/>')
        parts.append(text(x(tick), bottom + 18, "middle", f"{tick:g}"))
    for level in range(lowest, highest + 1, 1 + (highest - lowest) // 8):
        parts.append(f'<path d="M{left} {y(level):.0f}H{right}" stroke="#ddd"/>')
        parts.append(text(left - 8, y(level) + 4, "end", str(level)))
    labels: list[tuple[float, float]] = []
    for point in sorted(points, key=lambda each: -each.seconds):
        across, down = x(point.seconds), y(point.percent)
        colour = BLUE if point.is_ours else ORANGE
        parts.append(f'<circle cx="{across:.0f}" cy="{down:.0f}" r="5" fill="{colour}"/>')
        # A label goes on the right, or else above, or else on the left.
        reach = 16 + 7 * len(point.name)
        crowded = sum(abs(d - down) < 14 and a - across < reach for a, d in labels)
        if crowded == 1:
            parts.append(text(across, down - 10, "middle", point.name))
        elif crowded:
            parts.append(text(across - 9, down + 4, "end", point.name))
        else:
            parts.append(text(across + 9, down + 4, "start", point.name))
        labels.append((across, down))
    return document(right + 110, bottom + 50, parts)
