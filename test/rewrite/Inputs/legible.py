"""Looks for long lines, empty blocks and three braces in a row in the readers' output.

    legible.py EVERY [NAME...]    of the samples, one in EVERY conformance programs and the named ones, in all modes
    legible.py FILE               in that output alone
"""

import re
import sys
from pathlib import Path

from programs import ROOT, TOKEN, conclude, read, spread

LONGEST = 999
NOT_CODE = ("HPF_WARNINGS_OFF", "HPF_WARNINGS_ON", "HPF_COLD")


def tokens(text):
    """Yields each token outside directives, its line, and whether that is generated. A block's braces are [[ and ]]."""
    line, is_generated, in_directive, previous, opened = 1, False, False, "", []
    for match in TOKEN.finditer(text):
        token = match[0]
        if match.lastgroup == "gap":
            in_directive &= token.startswith("/") or not re.search(r"(?<!\\)\n", token)
        elif in_directive or token == "#":
            if not in_directive and (named := re.compile(r'#line \d+ "(.*)"').match(text, match.start())):
                is_generated = named[1] == "<generated>"
            in_directive = True
        elif token not in NOT_CODE:
            if token == "{":
                is_literal = text[match.start() - 1] == ")" or opened[-1:] == ["("] and previous != "("
                token = "{" if previous == "=" or opened[-1:] == ["{"] or is_literal else "[["
            if token in ("(", "{", "[["):
                opened.append(token)
            elif token in (")", "}") and opened:
                token = "]]" if opened.pop() == "[[" else token
            previous = token
            yield token, line, is_generated
        line += match[0].count("\n")


def blemishes(text):
    """Yields a kind, a line, and whether that is generated."""
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > LONGEST:
            yield "a long line", number, False
    found = list(tokens(text))
    for one, two, three in zip(found, found[1:], found[2:] + [("", 0, False)]):
        if (one[0], two[0]) == ("[[", "]]"):
            yield "an empty block", one[1], one[2] or two[2]
        if one[0] == two[0] == three[0] in ("[[", "]]") and one[1] == three[1]:
            yield "three braces", one[1], one[2]


def faults_in(output, source):
    """The program's own lines may have the kinds of blemish that the source has."""
    own = {kind for kind, _, _ in blemishes(source)}
    return [f"{kind} in line {line}" for kind, line, generated in blemishes(output) if generated or kind not in own]


def main():
    if not sys.argv[1].isdigit():
        conclude(faults_in(read(Path(sys.argv[1])), ""), 1)
    faults, count = [], 0
    for program in spread(int(sys.argv[1]), *sys.argv[2:]):
        for mode in program.modes:
            result = program.rewrite(ROOT, mode)
            found = [result.stderr] if result.returncode else faults_in(result.stdout, read(ROOT / program.path))
            faults += [f"{program.path}, {mode}: {fault}" for fault in found]
            count += 1
    conclude(faults, count)


main()
