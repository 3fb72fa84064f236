"""numbered.py EVERY: checks `#line` in the samples, and in one in EVERY conformance programs, in both layouts.

Each line of the source gets blank ones after it. Code that runs on past its own line then takes the number of a blank.
"""

import re
import subprocess
import sys
from pathlib import Path

from programs import ROOT, TOKEN, conclude, copy_changed, read, spread

BLANKS = 6


def spaced(text):
    def widen(match):
        return re.sub(r"(?<!\\)(?<!\\\r)\n", "\n" * (1 + BLANKS), match[0]) if match.lastgroup == "gap" else match[0]

    return TOKEN.sub(widen, text)


def misnumbered(program, output):
    """Yields the code to which the preprocessor gives the number of a blank line."""
    source = read(program.path).split("\n")
    flags = [flag for flag in program.flags if "hpf" not in flag]
    command = ["cc", "-E", "-w", "-xc", "-D__HPF__", f"-I{ROOT}/include", f"-idirafter{Path.cwd()}", *flags, "-"]
    result = subprocess.run(command, input=output, cwd=program.path.parent, capture_output=True, encoding="latin-1")
    name, number, seen = "", 0, False
    for line in result.stdout.split("\n"):
        if marker := re.match(r'# (\d+) "(.*)"', line):
            name, number = marker[2], int(marker[1])
            continue
        if name == program.path.name and line.strip() and number < len(source) - BLANKS:
            seen = True
            if not source[number - 1].strip():
                yield f"line {number} is blank, but numbers '{line.strip()[:80]}'"
        number += 1
    if not seen:
        yield f"no line has the source's name\n{result.stderr}"


def main():
    copy_changed(spaced, Path.cwd())
    Path("mpi.h").touch()  # Some programs include it, and its lines do not matter here.
    faults, count = [], 0
    for number, program in enumerate(spread(int(sys.argv[1]))):
        mode = program.modes[number % len(program.modes)]
        if re.search(r"^#\s*(line|\d)", read(program.path), re.MULTILINE):
            continue
        for layout in ([], ["--for-compiler"]):
            result = program.rewrite(Path.cwd(), mode, *layout)
            found = [result.stderr] if result.returncode else list(misnumbered(program, result.stdout))
            faults += [f"{' '.join([str(program.path), mode, *layout])}: {fault}" for fault in found[:3]]
            count += 1
    conclude(faults, count)


main()
