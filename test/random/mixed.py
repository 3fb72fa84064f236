#!/usr/bin/env python3
"""Prints a small random program of mixed types, calls and claims, whose plain build gives the right output.

`main` declares a few arrays and takes numbered steps. Each line of its output starts with the number of the step that
it checks. Leaving steps out does not change the text of the others.
"""
import random
import re

from allocators import allocator
from arrays import Size
from between import between
from callees import callee
from claims import claim
from comments import commented
from generate import command_line, indent
from libc import library
from reductions import complex_sum, location, reduction, several
from sequential import sequential
from step import FOREIGN, MAIN, OTHER, Step
from stores import private, store
from values import AGGREGATES, CHAR, TYPES, scalar

STEPS = 6
KINDS = {store: 18, private: 6, reduction: 22, several: 4, location: 4, complex_sum: 1, claim: 15, callee: 14,
         library: 9, allocator: 5, between: 7, sequential: 6}
SHAPES = [[n] for n in (1, 2, 5, 13, 31, 64, 64, 97, 97, 240, 1031)] + [[3, 5], [8, 8], [13, 7], [24, 3], [37, 24]]
HEADER = "shared.h"

PRELUDE = [*(f"#include <{name}.h>" for name in ("ctype", "errno", "fenv", "math", "stdio", "stdlib", "string")),
           "#define MIN(a, b) ((a) < (b) ? (a) : (b))", "#define MAX(a, b) ((a) > (b) ? (a) : (b))", "extern int one;"]

# A program gets those that it names.
HELPERS = {
    "fold": ["static inline double fold(double x, int limit) {", "return isfinite(x) ? fmod(x, limit) : x;", "}"],
    "finite_or_7": ["static inline double finite_or_7(double x) {", "return isfinite(x) ? x : 7;", "}"],
    "show": ["static inline void show(int step, const char *name, long double x) {",
             'printf("%d %s %.21Lg\\n", step, name, isnan(x) ? NAN : x);', "fflush(stdout);", "}"],
    "hash": ["static inline size_t hash(double x) {", "size_t bits = 1;", "if (!isnan(x))",
             "    memcpy(&bits, &x, sizeof x);", "return bits ^ bits >> 32;", "}"]}


def checker(element):
    terms = [f"hash(a[k]{field.suffix})" if field.type.is_real else f"a[k]{field.suffix}" for field in element.fields]
    name = "check_" + element.name.replace(" ", "_")
    return name, [f"static inline void {name}(int step, const {element.name} *a, long n) {{", "size_t sum = 0;",
                  "for (long k = 0; k < n; k++) {", *(f"sum = sum * 1000003 + {term};" for term in terms), "}",
                  f'show(step, "{element.name} array", sum);', "}"]


HELPERS.update(map(checker, [*map(scalar, [*TYPES, CHAR._replace(name="char")]), *AGGREGATES]))


def marked(step, lines):
    return [f"/* step {step.number} */", *lines] if lines else []


class Program:
    """`only` holds the numbers of the steps to keep; None keeps all. `without` matches the kinds to leave out."""

    def __init__(self, seed, only=None, without=None):
        self.seed, self.random = seed, random.Random(seed)
        self.files = [MAIN] + [OTHER] * (self.random.random() < 0.25) + [FOREIGN] * (self.random.random() < 0.15)
        shape = self.random.choice(SHAPES)
        self.extents = [Size(self.random.choice([name, name, str(value)]), value) for name, value in zip("nm", shape)]
        self.arrays = []
        setup = Step(self, 0)
        body = [f"int n = {shape[0]} * argc, m = {shape[-1]} * argc, t = 0;", "one = argc;",
                'setenv("HPF_GRAIN", "0", 1);', f'setenv("HPF_CACHE_SIZE", "{self.random.choice([512, 4096])}", 1);',
                *self.declare(setup)]
        self.steps = [setup]
        for number in range(1, STEPS + 1):
            step, lines = self.take(number, without)
            if lines and (only is None or number in only):
                self.steps.append(step)
                body += lines
        self.loops = len(self.steps) - 1
        self.kinds = {step.number: step.kind for step in self.steps}
        self.may_fail = {step.number for step in self.steps if step.may_fail}
        density = self.random.choice([0, 0, 0.05, 0.3]) * (not without or not re.search(without, "comments"))
        self.sources = {name: "\n".join(commented(indent(lines).splitlines(), seed, density)) + "\n"
                        for name, lines in self.assemble(body).items()}

    def declare(self, setup):
        self.formats, lines = setup.mapper.distribution(self.extents), []
        for _ in range(3):
            array, declaration = setup.declare(setup.element(), forms=None)
            self.arrays.append(array)
            lines += declaration
        return marked(setup, lines + setup.fill(*self.arrays))

    def take(self, number, without):
        step = Step(self, number)
        write, = step.random.choices(list(KINDS), KINDS.values())
        step.kind = write.__name__
        lines = step.in_function(write) if step.chance(0.3) else write(step)
        opening = f"for (int t = 0; t < {step.choose(2, 3)}; t++) {{" if step.chance(0.25) else "{"
        if without and re.search(without, step.kind):
            return step, []
        checks = [line for array in step.written for line in step.check(array)]
        return step, marked(step, [opening, *lines, "}", *checks])

    def assemble(self, body):
        """The lines of each file. A program of one file has no header."""
        files = {name: [line for step in self.steps for line in marked(step, step.definitions[name])]
                 for name in self.files}
        files[MAIN] += ["int one;", "int main(int argc, char **argv) {", *body, "return 0;", "}"]
        files = {name: lines for name, lines in files.items() if lines}
        header = [line for step in self.steps for line in marked(step, step.top)]
        text = "\n".join(line for lines in [header, *files.values()] for line in lines)
        for name, lines in reversed(HELPERS.items()):
            if f"{name}(" in text:
                header, text = lines + header, text + "".join(lines)
        types = [f"{element.name} {{ {element.members} }};" for element in AGGREGATES if element.name in text]
        header = PRELUDE + types + header
        if len(files) == 1:
            return {MAIN: header + files[MAIN]}
        return {HEADER: header, **{name: [f'#include "{HEADER}"', *lines] for name, lines in files.items()}}


if __name__ == "__main__":
    for name, source in Program(*command_line(__doc__)).sources.items():
        print(f"/* {name} */\n{source}", end="")
