#!/usr/bin/env python3
"""Checks that the links of all Markdown files lead somewhere, and that each page is indexed and has its test."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

TOP = Path(__file__).resolve().parents[3]


def prose(page: Path) -> str:
    return re.sub(r"^```.*?^```$", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def links(page: Path) -> list[str]:
    without_code = re.sub(r"`[^`]*`|^    .*", "", prose(page), flags=re.MULTILINE)
    return [target for target in re.findall(r"\]\(([^)]+)\)", without_code) if "://" not in target]


def anchors(page: Path) -> set[str]:
    """The names that GitHub gives to the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


def faults() -> Iterator[str]:
    readme, manual = TOP / "README.md", sorted(TOP.glob("docs/*.md"))
    for page in [readme, *manual, *TOP.glob("samples/**/*.md"), *TOP.glob("test/**/*.md")]:
        for link in links(page):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                yield f"{page}: error: '{link}' leads nowhere"

    indexed = {TOP / link.partition("#")[0] for link in links(readme)}
    for page in manual:
        if page not in indexed:
            yield f"{page}: error: README.md does not link to this page"

    for page in [readme, *manual]:
        test = TOP / "test/docs" / f"{page.stem.lower()}.test"
        if re.search(r"^```(c|console|diff)$", page.read_text(), re.MULTILINE) and not test.exists():
            yield f"{page}: error: its examples need {test}"


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
