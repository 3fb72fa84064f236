#!/usr/bin/env python3
"""Puts the examples of a page into the files of the current folder, and then follows the page as a reader would.

The files come from the page's test, and give the examples their context. A line

    PREFIX@example WORDS

stands for the one code block of the page that holds WORDS, with PREFIX before each of its lines. So a block can
become a program, a part of one, a script, or FileCheck's patterns. Every C block must be used.

Then the page's other blocks are taken in order:

    diff       edits the one file that holds its old lines.
    console    runs each line that starts with "$ ", which must print the lines below it. "..." stands for any
               lines. The command must fail if those lines show an error, and else succeed.
"""

import argparse
import os
import re
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

FENCED_OR_INDENTED = re.compile(r"^```(\w*)\n((?s:.*?))^```$|(?<=\n\n)((?:    .*\n)+)", re.MULTILINE)
REQUEST = re.compile(r"^(.*?)@example (.+)\n", re.MULTILINE)


@dataclass(frozen=True)
class Block:
    place: str
    language: str
    text: str


def read_blocks(page: Path) -> list[Block]:
    text = page.read_text()
    blocks = []
    for match in FENCED_OR_INDENTED.finditer(text):
        line = text.count("\n", 0, match.start()) + 1
        blocks.append(Block(f"{page}:{line}", match[1] or "", match[2] or textwrap.dedent(match[3])))
    return blocks


def fill(files: list[Path], blocks: list[Block]) -> None:
    unused = [block for block in blocks if block.language == "c"]

    def expand(request: re.Match[str]) -> str:
        prefix, words = request.groups()
        found = [block for block in blocks if words in block.text]
        if len(found) != 1:
            sys.exit(f"error: {len(found)} blocks of the page hold '{words}'")
        if found[0] in unused:
            unused.remove(found[0])
        return textwrap.indent(found[0].text, prefix)

    for file in files:
        file.write_text(REQUEST.sub(expand, file.read_text()))
    if unused:
        sys.exit("\n".join(f"{block.place}: error: the page's test does not use this example" for block in unused))


def apply_diff(block: Block, files: list[Path]) -> None:
    lines = block.text.splitlines(keepends=True)
    old = "".join(line[1:] for line in lines if line[0] != "+")
    new = "".join(line[1:] for line in lines if line[0] != "-")
    found = [file for file in files for _ in range(file.read_text().count(old))]
    if len(found) != 1:
        sys.exit(f"{block.place}: error: the edit fits {len(found)} places")
    found[0].write_text(found[0].read_text().replace(old, new))


def agree(shown: str, printed: str, times: str | None) -> bool:
    if times and re.search(times, shown):
        # Times also decide the order of the lines, and the width of their columns.
        shown, printed = (
            "\n".join(sorted(" ".join(line.split()) for line in re.sub(times, "TIME", text).splitlines()))
            for text in (shown, printed))
        return shown == printed
    pattern = "".join(r"(?:.*\n)*?" if line.strip() == "..." else re.escape(line) + "\n" for line in shown.splitlines())
    return re.fullmatch(pattern, printed) is not None


def run_console(block: Block, times: str | None) -> None:
    for entry in re.split(r"^\$ ", block.text, flags=re.MULTILINE)[1:]:
        command, shown = entry.split("\n", 1)
        result = subprocess.run(["bash", "-o", "pipefail", "-c", command], text=True, stdin=subprocess.DEVNULL,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                env=os.environ | {"OMP_WAIT_POLICY": "passive"})
        if (result.returncode != 0) != ("error:" in shown) or not agree(shown, result.stdout, times):
            sys.exit(f"{block.place}: error: '{command}' ended with status {result.returncode}, and printed\n"
                     f"{result.stdout}but the page shows\n{shown}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("page", type=Path, help="a Markdown file, from the top of the repository")
    parser.add_argument("--times", metavar="REGEX", help="what differs from run to run in a command's output")
    parser.add_argument("--link", type=Path, metavar="PATH", help="a file or folder that the page's commands name")
    arguments = parser.parse_args()

    blocks = read_blocks(Path(__file__).resolve().parents[3] / arguments.page)
    files = sorted(path for path in Path().rglob("*") if path.is_file())
    fill(files, blocks)
    if arguments.link:
        Path(arguments.link.name).symlink_to(arguments.link)
    for block in blocks:
        if block.language == "diff":
            apply_diff(block, files)
        elif block.language == "console":
            run_console(block, arguments.times)


if __name__ == "__main__":
    main()
