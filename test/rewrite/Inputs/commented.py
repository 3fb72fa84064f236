"""Checks that a comment before every token changes the IR of no conformance program.

It leaves the commented copies in the working folder.
"""

import difflib
import itertools
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from programs import ROOT, TOKEN, conclude, copy_changed, programs

CONTENTS = ["for (", "#define N 1", "a[i] = 0;", "goto out;", "__LINE__", "#pragma omp atomic", '"', "}", "'",
            "static int n;", "// ", "_Pragma(", "#if 0", "break;", "#pragma hpf independent", "{", "__COUNTER__",
            "#include <x.h>", ")", "errno", "#undef N", "#line 1", "return"]
HEADER_NAME = re.compile(r"<[^>\n]*>")


def commented(text, contents=CONTENTS):
    """Keeps the number of every line."""
    comments = itertools.cycle(contents)
    pieces, last, at = [], ["", ""], 0
    while at < len(text):
        is_header = last[1] in ("include", "include_next") or last == ["__has_include", "("]
        match = is_header and HEADER_NAME.match(text, at) or TOKEN.match(text, at)
        token = match[0]
        if match.lastgroup != "gap":
            opens_parameters = last[0] == "define" and token == "(" and pieces[-1] == last[1]
            if not opens_parameters:
                pieces.append(" " * (last[1] == "/") + f"/*{next(comments)}*/")
            if last == ["_Pragma", "("] and token.startswith('"hpf') and "\\" not in token:
                token = '"' + commented(token[1:-1], [each for each in contents if each != '"']) + '"'
            last = [last[1], token]
        pieces.append(token)
        at = match.end()
    return "".join(pieces)


def plan(result):
    """A comment in an argument becomes a space in the string that `#` makes of it."""
    return [re.sub(r'".*"', lambda m: m[0].replace(" ", ""), line) for line in result.stdout.splitlines()]


def fault_of(number, program):
    wanted = ["hybrid", "openmp"][number % 2]
    mode = wanted if wanted in program.modes else program.modes[-1]
    plain, changed = (program.rewrite(root, mode, "--dump-ir") for root in (ROOT, Path.cwd()))
    if plain.returncode or changed.returncode:
        return f"{program.path}, {mode}: not translated\n{(plain.stderr + changed.stderr)[:600]}"
    difference = list(difflib.unified_diff(plan(plain), plan(changed), lineterm="", n=1))
    return difference and "\n".join([f"{program.path}, {mode}: the plan changes", *difference[2:14]])


def main():
    copy_changed(commented, Path.cwd())
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(fault_of, itertools.count(), programs("test/conformance")))
    conclude([fault for fault in results if fault], len(results))


main()
