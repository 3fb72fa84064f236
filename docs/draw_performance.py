#!/usr/bin/env python3
"""Draws images/performance.svg from the first table of performance.md."""

from itertools import takewhile
from pathlib import Path

from draw_distributions import COLORS, INK, save, text

LEFT, UNIT, BAR, GAP, TOP = 110, 440, 8, 12, 34


def read_table() -> list[list[str]]:
    lines = (Path(__file__).parent / "performance.md").read_text().splitlines()
    start = next(number for number, line in enumerate(lines) if line.startswith("| kernel"))
    rows = takewhile(lambda line: line.startswith("|"), lines[start:])
    return [[cell.strip(" `") for cell in row.strip("|").split("|")] for row in rows]


def main() -> None:
    header, _, *rows = read_table()
    columns = header[2:]  # without the serial one
    pitch = len(columns) * BAR + GAP
    bottom = TOP + len(rows) * pitch
    parts = []
    for number, name in enumerate(columns):
        x = LEFT + number * 130
        parts += [f'<rect x="{x}" y="9" width="12" height="12" fill="{COLORS[number]}"/>', text(x + 17, 20, name)]
    for place, (kernel, _, *cells) in enumerate(rows):
        y = TOP + place * pitch
        parts.append(text(LEFT - 8, y + len(columns) * BAR / 2 + 4, kernel, "end"))
        parts += [f'<rect x="{LEFT}" y="{y + number * BAR}" width="{float(cell.split()[0]) * UNIT:.0f}" '
                  f'height="{BAR - 1}" fill="{COLORS[number]}"/>' for number, cell in enumerate(cells)]
    for ratio in (0, 0.25, 0.5, 0.75, 1):
        line = LEFT + ratio * UNIT
        parts += [f'<path d="M{line:g} {TOP - 4}V{bottom}" stroke="{INK}" opacity="{1 if ratio == 1 else 0.2}"/>',
                  text(line, bottom + 14, f"{ratio:g}", "middle")]
    parts.append(text(LEFT + UNIT / 2, bottom + 34, "time, with hand-written OpenMP or MPI as 1", "middle"))
    longest = max(1.2, *(float(cell.split()[0]) for row in rows for cell in row[2:]))
    save("performance", LEFT + int(longest * UNIT) + GAP, bottom + 44, parts)


if __name__ == "__main__":
    main()
