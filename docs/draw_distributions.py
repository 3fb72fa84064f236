#!/usr/bin/env python3
"""Draws the pictures of distributions.md into images/, from the formulas of the formats."""

from collections.abc import Callable
from pathlib import Path

CELL = 22
COLORS = ["#8ec3e6", "#f5bf6b", "#94d6b8", "#e3a7cb"]
INK = "#222"

Owner = Callable[[int], int]  # from an index to a processor


def text(x: float, y: float, words: str, anchor: str = "start", size: int = 13) -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}" font-size="{size}">{words}</text>'


def cell(x: int, y: int, owner: int, label: int, marked: bool = False) -> str:
    box = f'<rect x="{x}" y="{y}" width="{CELL}" height="{CELL}" fill="{COLORS[owner]}" stroke="white"/>'
    ring = f'<circle cx="{x + CELL // 2}" cy="{y + CELL // 2}" r="8" fill="white" stroke="{INK}"/>'
    return box + (ring if marked else "") + text(x + CELL / 2, y + 15, str(label), "middle", 11)


def save(name: str, width: int, height: int, parts: list[str]) -> None:
    head = (f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-family="monospace" fill="{INK}">')
    lines = [head, f'<rect width="{width}" height="{height}" fill="white"/>', *parts, "</svg>"]
    (Path(__file__).parent / "images" / f"{name}.svg").write_text("\n".join(lines) + "\n")


def block(extent: int, processors: int) -> Owner:
    return lambda i: i // -(-extent // processors)


def draw_formats() -> None:
    extent, left = 22, 230
    starts, table = [2, 6, 13], [int(digit) for digit in "0031120033211102233310"]
    formats: dict[str, Owner] = {
        "block": block(extent, 4),
        "block(8)": lambda i: i // 8,
        "cyclic": lambda i: i % 4,
        "cyclic(3)": lambda i: i // 3 % 4,
        "gen_block of 2, 4, 7, 9": lambda i: sum(i >= start for start in starts),
        "indirect(map)": table.__getitem__,
    }
    parts = []
    for row, (name, owner) in enumerate(formats.items()):
        y = 12 + row * 32
        parts.append(text(12, y + 16, name))
        parts += [cell(left + i * CELL, y, owner(i), owner(i)) for i in range(extent)]
    save("formats", left + extent * CELL + 12, 14 + len(formats) * 32, parts)


def draw_grids() -> None:
    """Rings mark what processor 1 receives for a 5-point stencil."""
    side, pitch = 8, 8 * CELL + 24
    quarter, half = block(side, 4), block(side, 2)
    grids: dict[str, Callable[[int, int], int]] = {
        "[block][*]": lambda i, j: quarter(i),
        "[*][block]": lambda i, j: quarter(j),
        "[block][block]": lambda i, j: 2 * half(i) + half(j),
        "[cyclic][*]": lambda i, j: i % 4,
    }
    elements = [(i, j) for i in range(side) for j in range(side)]
    parts = []
    for column, (name, owner) in enumerate(grids.items()):
        left = 12 + column * pitch
        own = {(i, j) for i, j in elements if owner(i, j) == 1}
        read = {near for i, j in own for near in [(i - 1, j), (i + 1, j), (i, j - 1), (i, j + 1)]}
        received = read.intersection(elements) - own
        parts.append(text(left, 22, name))
        parts += [cell(left + j * CELL, 32 + i * CELL, owner(i, j), owner(i, j), (i, j) in received)
                  for i, j in elements]
        parts.append(text(left, 52 + side * CELL, f"receives {len(received)}"))
    save("grids", len(grids) * pitch, 64 + side * CELL, parts)


def draw_alignments() -> None:
    """Each element stands under its place in the template, and shows its own index."""
    extent, left = 20, 270
    owner = block(extent, 4)
    arrays = {
        "distribute t[block]": range(extent),
        "align a[i] with t[i + 3]": range(3, 15),
        "align b[i] with t[2 * i]": range(0, extent, 2),
        "align c[i] with t[19 - i]": range(19, 5, -1),
    }
    parts = []
    for row, (name, places) in enumerate(arrays.items()):
        y = 12 + row * 32
        parts.append(text(12, y + 16, name))
        parts += [cell(left + place * CELL, y, owner(place), i) for i, place in enumerate(places)]
    save("alignments", left + extent * CELL + 12, 14 + len(arrays) * 32, parts)


if __name__ == "__main__":
    draw_formats()
    draw_grids()
    draw_alignments()
