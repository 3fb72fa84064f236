#!/usr/bin/env python3
"""Prints a random program whose arrays lie behind tables of pointers, and come from helpers in any of its files."""
import random
from collections import defaultdict

from arrays import brackets
from generate import command_line, indent

STEPS = 4
FILES = ["main.c", "memory.c", "loops.c"]
INDEPENDENT = "#pragma hpf independent"
PRELUDE = [*(f"#include <{name}.h>" for name in ("stdio", "stdlib", "string")), "extern int one;",
           "void *xmalloc(size_t bytes);"]
XMALLOC = ["void *xmalloc(size_t bytes) {", "void *block = malloc(bytes);", "if (!block)", "    exit(2);",
           "return block;", "}"]


class Step:
    """Builds arrays of one rank. Subscripts start at `base`, and the extents are called n0, n1 and so on."""

    def __init__(self, program, number):
        self.random, self.files = random.Random(f"{program.seed} {number}"), program.files
        self.number, self.names = number, 0
        self.top, self.definitions = [], defaultdict(list)
        self.rank, self.base = self.choose(1, 2, 2, 2, 3, 3, 3, 4), self.choose(0, 0, 1)
        self.spare = self.base * self.choose(0, 1)  # an unused first entry, in place of an offset
        self.indices = [f"i{dim}" for dim in range(self.rank)]
        self.sizes = ", ".join(f"n{dim}" for dim in range(self.rank))
        self.parameters = ", ".join(f"int n{dim}" for dim in range(self.rank))

    def choose(self, *choices):
        return self.random.choice(choices)

    def chance(self, probability):
        return self.random.random() < probability

    def name(self, stem):
        self.names += 1
        return f"{stem}{self.number}_{self.names}"

    def type_at(self, depth):
        return "unsigned " + "*" * (self.rank - depth)

    def function(self, signature, body):
        self.top.append(f"{signature};")
        self.definitions[self.random.choice(self.files)] += [f"{signature} {{", *body, "}"]

    def header(self, dim, margin=0, may_fall=False):
        index, low, high = f"i{dim}", self.base + margin, f"n{dim} + {self.base - margin}"
        if may_fall and self.chance(0.2):
            return f"for (int {index} = {high} - 1; {index} >= {low}; {index}--) {{"
        return f"for (int {index} = {low}; {index} < {high}; {index}++) {{"

    def nest(self, body, margin=0):
        return [*(self.header(dim, margin) for dim in range(self.rank)), *body, *"}" * self.rank]

    def allocation(self, depth, count):
        kind = self.type_at(depth)
        each = f"sizeof({self.type_at(depth + 1).strip()})"
        call = self.choose(f"malloc(({count}) * {each})", f"xmalloc(({count}) * {each})", f"calloc({count}, {each})")
        return f"({kind}){call}"

    def build(self, target, depth, pool=None):
        """The lines that set a pointer, and a function of it for those that free it. `pool` is the name of a block
        for the elements, and the depth at which it was allocated."""
        if pool is None and self.chance(0.6 if depth == 0 else 0.25):
            return self.build_in_helper(target, depth)
        if pool is None and self.chance(0.2):
            local = self.name("local")
            lines, release = self.build(local, depth)
            return [f"{self.type_at(depth)}{local};", *lines, f"{target} = {local};"], release
        offset, lines, own_pool = self.base - self.spare, [], None
        if depth == self.rank - 1:
            return self.build_row(target, pool)
        if pool is None and self.chance(0.35):
            pool = own_pool = self.name("cells"), depth
            count = " * ".join(f"(n{dim} + {self.spare})" for dim in range(depth, self.rank))
            lines = [f"unsigned *{pool[0]} = {self.allocation(self.rank - 1, count)};"]
        inner, release_inner = self.build(f"{target}[i{depth}]", depth + 1, pool)
        lines += [f"{target} = {self.allocation(depth, f'n{depth} + {self.spare}')}{' - 1' * offset};",
                  self.header(depth, may_fall=True), *inner, "}"]

        def release(pointer):
            first = f"{pointer}{brackets([self.base] * (self.rank - 1 - depth))} + {offset}"
            return [*[f"free({first});"] * bool(own_pool), self.header(depth), *release_inner(f"{pointer}[i{depth}]"),
                    "}", f"free({pointer} + {offset});"]
        return lines, release

    def build_row(self, target, pool):
        offset, last = self.base - self.spare, self.rank - 1
        if pool:
            place = "0"
            for dim in range(pool[1], last):
                place = f"({place} + i{dim} - {self.base}) * (n{dim + 1} + {self.spare})"
            lines = [f"{target} = {pool[0]} + {place}{' - 1' * offset};"]
        else:
            lines = [f"{target} = {self.allocation(last, f'n{last} + {self.spare}')}{' - 1' * offset};"]
        lines += self.choose([], [], [f"memset({target} + {self.base}, 1, n{last} * sizeof(unsigned));"],
                             [self.header(last), f"{target}[i{last}] = 7;", "}"])
        return lines, lambda pointer: [] if pool else [f"free({pointer} + {offset});"]

    def build_in_helper(self, target, depth):
        helper, kind = self.name("make"), self.type_at(depth)
        if self.chance(0.6):
            lines, release = self.build("made", depth)
            self.function(f"{kind}{helper}({self.parameters})", [f"{kind}made;", *lines, "return made;"])
            return [f"{target} = {helper}({self.sizes});"], release
        lines, release = self.build("(*out)", depth)
        self.function(f"void {helper}({kind}*out, {self.parameters})", lines)
        return [f"{helper}(&{target}, {self.sizes});"], release

    def formats(self):
        formats = [self.choose("*", "*", "*", "block", "cyclic(2)") for _ in range(self.rank)]
        formats[self.choose(0, 0, 0, self.random.randrange(self.rank))] = self.choose("block", "block", "cyclic")
        return brackets(formats)

    def neighbor(self, array, is_guarded):
        dim, step = self.random.randrange(self.rank), self.choose(-1, 1)
        moved = [f"i{dim} + {step}" if other == dim else index for other, index in enumerate(self.indices)]
        test = f"i{dim} > {self.base}" if step < 0 else f"i{dim} < n{dim} + {self.base - 1}"
        return f"({test} ? {array}{brackets(moved)} : 3)" if is_guarded else f"{array}{brackets(moved)}"

    def placed(self, write, *arrays):
        """The lines of `write`, or a call of a function that holds them."""
        if self.chance(0.5):
            return write(*arrays)
        names, function = [f"p{k}" for k in range(len(arrays))], self.name("work")
        self.function(f"void {function}({', '.join(self.type_at(0) + name for name in names)}, {self.parameters})",
                      write(*names))
        return [f"{function}({', '.join(arrays)}, {self.sizes});"]

    def fill(self, array):
        noise = " + ".join(f"{self.random.randrange(1, 9999, 2)}u * {index}" for index in self.indices)
        return [*[INDEPENDENT] * self.chance(0.5), *self.nest([f"{array}{brackets(self.indices)} = {noise};"])]

    def stencil(self, target, source):
        is_guarded, is_sweep = self.chance(0.5), self.chance(0.25)
        terms = [self.neighbor(source, is_guarded), self.neighbor(target if is_sweep else source, is_guarded)]
        return [*[INDEPENDENT] * (not is_sweep and self.chance(0.7)),
                *self.nest([f"{target}{brackets(self.indices)} {self.choose('=', '+=')} {' + 3 * '.join(terms)};"],
                           0 if is_guarded else 1)]

    def check(self, array):
        weight = " + ".join(f"{2 * dim + 3}u * {index}" for dim, index in enumerate(self.indices))
        return ["{", "unsigned sum = 0;", *[f"{INDEPENDENT} reduction(sum)"] * self.chance(0.6),
                *self.nest([f"sum += {array}{brackets(self.indices)} * (1 + {weight});"]),
                f'printf("{self.number} %u\\n", sum);', "}"]

    def exchange(self, array):
        """Swaps two entries of a table. Doing so twice undoes it."""
        depth = self.random.randrange(1, self.rank)
        one, other = (array + brackets(self.choose(self.base, f"n{dim} / 2 + {self.base}", f"n{dim} - 1 + {self.base}")
                                       for dim in range(depth)) for _ in range(2))
        return ["{", f"{self.type_at(depth)}kept = {one};", f"{one} = {other};", f"{other} = kept;", "}"]

    def work(self, arrays):
        lines, undo = [line for array in arrays for line in self.placed(self.fill, array)], []
        for _ in range(4):
            if self.rank > 1 and self.chance(0.12):
                swap = self.exchange(self.random.choice(arrays))
                lines, undo = lines + swap, swap + undo
            lines += self.placed(self.stencil, *self.random.sample(arrays, 2))
        return [*lines, *(line for array in arrays for line in self.placed(self.check, array)), *undo]

    def lines(self):
        """Three arrays, or hierarchies of them. The last may be plain."""
        levels, common = self.choose(0, 0, 0, 2, 3), self.formats()
        extents = [self.choose(2, 5, 9, 13, 24 if self.rank < 4 else 3) for _ in range(self.rank)]
        sizes = [f"const int n{dim} = {extent} * one{' + 3 * l' * bool(levels)};" for dim, extent in enumerate(extents)]
        opening = [f"for (int l = 0; l < {levels}; l++) {{", *sizes] if levels else ["{"]
        names = [self.name("a") for _ in range(3)]
        arrays = [name + "[l]" * bool(levels) for name in names]
        lines, late, building, releasing = [] if levels else sizes, [], [], []
        for name, array in zip(names, arrays):
            lines.append(self.choose(f"{self.type_at(0)}{name}[{levels}];",
                                     f"{self.type_at(-1)}{name} = malloc({levels} * sizeof *{name});")
                         if levels else f"{self.type_at(0)}{name};")
            shape = [f"#pragma hpf shape {name}{brackets(f'n{dim} + {self.spare}' for dim in range(self.rank))}"]
            directives = [*shape * (not levels and self.chance(0.3)), f"#pragma hpf distribute {name}"
                          f"{'[*]' * bool(levels)}{common if self.chance(0.8) else self.formats()}"]
            if name != names[-1] or self.chance(0.7):
                (late if self.chance(0.25) else lines).extend(directives)
            made, release = self.build(array, 0)
            building += made
            releasing += release(array)
        return [*lines, *opening, *building, "}", *late, *opening, *self.work(arrays), *releasing, "}"]


class Program:
    """`only` holds the numbers of the steps to keep; None keeps all."""

    def __init__(self, seed, only=None):
        self.seed, self.files = seed, FILES[:random.Random(seed).choice([1, 2, 3, 3])]
        header, files, calls = list(PRELUDE), defaultdict(list), []
        files[self.files[-1]] += XMALLOC
        self.kinds, self.may_fail = {}, set()
        for number in (number for number in range(1, STEPS + 1) if only is None or number in only):
            step = Step(self, number)
            body = step.lines()
            step.definitions[FILES[0]] += [f"static void step{number}(void) {{", *body, "}"]
            header += step.top
            for name, lines in step.definitions.items():
                files[name] += [f"/* step {number} */", *lines]
            calls.append(f"step{number}();")
            self.kinds[number] = f"rank {step.rank}"
        self.loops = len(calls)
        files[FILES[0]] += ["int one;", "int main(int argc, char **argv) {", "one = argc;",
                            'setenv("HPF_GRAIN", "0", 1);', *calls, "return 0;", "}"]
        self.sources = {"shared.h": indent(header),
                        **{name: indent(['#include "shared.h"', *lines]) for name, lines in files.items()}}


if __name__ == "__main__":
    for name, source in Program(*command_line(__doc__)).sources.items():
        print(f"/* {name} */\n{source}", end="")
