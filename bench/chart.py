#!/usr/bin/env python3
"""Draws the kernel benchmark's ratios as a bar chart.

tools/dev bench --json | bench/chart.py > docs/images/kernels.svg
"""

import json
import math
import sys
from dataclasses import dataclass
from html import escape

WIDTH, ROW, TOP = 760, 19, 62
LABELS_END, PARITY, OCTAVE = 270, 345, 112  # Pixels: where 1x lies, and the width of a doubling.
INK, MUTED, BASELINE, FURTHER, SLOWER = "#1f2328", "#656d76", "#1f6feb", "#8fb4ee", "#d1242f"


@dataclass
class Bar:
    case: str
    baseline: bool
    peer: str
    ratio: float


def read_bars() -> list[Bar]:
    bars = []
    for row in json.load(sys.stdin):
        peer, time = min(row["peers_ns"].items(), key=lambda entry: entry[1])
        bars.append(Bar(row["case"], row["baseline"], peer, time / row["windrow_ns"]))
    return sorted(bars, key=lambda bar: (not bar.baseline, -bar.ratio))


def x_of(ratio: float) -> float:
    return round(PARITY + OCTAVE * math.log2(ratio), 1)


def text(x: float, y: float, words: str, colour: str = INK, style: str = "") -> str:
    return f'<text x="{x}" y="{y}" fill="{colour}" {style}>{escape(words)}</text>'


def draw_bar(bar: Bar, y: int) -> list[str]:
    left, right = sorted((PARITY, x_of(bar.ratio)))
    colour = SLOWER if bar.ratio < 0.95 else BASELINE if bar.baseline else FURTHER
    return [
        text(LABELS_END, y + 11, bar.case, style='text-anchor="end"'),
        f'<rect x="{left}" y="{y}" width="{right - left:.1f}" height="13" fill="{colour}"/>',
        text(right + 5, y + 11, f"{bar.ratio:.2f}x {bar.peer}", MUTED),
    ]


def main() -> None:
    bars = read_bars()
    bottom = TOP + ROW * len(bars)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 26}" '
        f'width="{WIDTH}" font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(16, 24, "windrow's speed, over that of the fastest peer", style='font-size="16"'),
        text(16, 43, "One thread, log scale. Dark: the baseline cases. Red: below 0.95x.", MUTED),
    ]
    for ratio in (1, 2, 4, 8):
        x = x_of(ratio)
        colour = INK if ratio == 1 else "#d8dee4"
        parts.append(f'<path d="M{x} {TOP - 5}V{bottom}" stroke="{colour}"/>')
        parts.append(text(x, bottom + 15, f"{ratio}x", MUTED, 'text-anchor="middle"'))
    for index, bar in enumerate(bars):
        parts += draw_bar(bar, TOP + ROW * index)
    print("\n".join([*parts, "</svg>"]))


if __name__ == "__main__":
    main()
