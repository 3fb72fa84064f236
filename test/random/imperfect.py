#!/usr/bin/env python3
"""Prints a random program of imperfect nests without directives, whose plain build gives the right output.

Most nests store to the row or column of their outermost index, and read it, other arrays or earlier rows. They have
triangular bounds, sums, scratch arrays, guards and calls, and now and then a reference that spoils all that.
"""
import random

from arrays import Array, Mapper, Size, forms_for, plus
from generate import PRELUDE, command_line, indent

HELPERS = """
static void blend(unsigned *to, const unsigned *from) { *to = 3 * *to + (*from >> 1); }
static unsigned twist(unsigned x) { return x * x >> 3; }
"""


class Nest:
    def __init__(self, chooser, matrices, vector):
        self.random, self.vector = chooser, vector
        self.target, self.second, self.source = chooser.sample(matrices, 3)
        self.by_columns = chooser.random() < 0.3
        self.reads_earlier = chooser.random() < 0.3
        self.falls = chooser.random() < 0.2
        self.has_scratch = False

    def chance(self, share):
        return self.random.random() < share

    def near(self, index):
        return plus(index, self.random.choice([0] * 5 + [1, -1, 2]))

    def column(self, indices):
        inner = indices[1:]
        return self.near(self.random.choice(inner)) if inner and self.chance(0.9) else \
            self.random.choice(["0", "n - 1", "i"])

    def own(self, array, column):
        row = self.near("i") if self.chance(0.04) else "i"
        return array.at([column, row] if self.by_columns != self.chance(0.03) else [row, column])

    def load(self, indices):
        chooser = self.random
        kind = chooser.choice(["source"] * 3 + ["own"] * 2 + ["scalar", "vector"] + ["scratch"] * 3 * self.has_scratch +
                              ["earlier"] * 4 * self.reads_earlier)
        if kind == "own":
            return self.own(chooser.choice([self.target, self.second]), self.column(indices))
        if kind == "earlier":
            pair = [chooser.choice(indices[1:] or ["i - 1"]), chooser.choice(indices[1:] or ["1"])]
            return self.target.at(pair)
        if kind == "scratch":
            return f"w[{self.column(indices)}]"
        if kind == "vector":
            return self.vector.at([chooser.choice(indices if self.reads_earlier else indices[:1])])
        return "t" if kind == "scalar" else self.source.at([self.near(chooser.choice(indices)) for _ in range(2)])

    def value(self, indices):
        terms = [self.load(indices) for _ in range(self.random.randint(1, 2))]
        joined = self.random.choice([" * ", " + "]).join(terms)
        return self.random.choice([f"{joined} * 5u + 1", f"twist({joined})", joined])

    def update(self, place, indices):
        if self.chance(0.06):
            return f"blend(&{place}, &{self.load(indices)});"
        return f"{place} {self.random.choice(['+=', '=', f'= 3 * {place} +'])} {self.value(indices)};"

    def store(self, indices):
        guard = self.random.choice([""] * 8 + [f"if (({' + '.join(indices)}) % 2 == one) ", "if (!one) "])
        array = self.target if self.chance(0.7) else self.second
        return guard + self.update(self.own(array, self.column(indices[:2])), indices)

    def loop(self, indices, body):
        index, outer = indices[-1], self.random.choice(indices[:-1])
        ranges = [("1", "n - 2")] * (1 if self.reads_earlier else 5) + [(f"{outer} + 1", "n - 2"), ("1", outer)]
        ranges += [ranges[-2 if self.falls else -1]] * 6 * self.reads_earlier
        first, end = self.random.choice([*ranges, (outer, "n - 2")])
        kind = self.random.choice(["int ", "int ", ""])
        header = f"for ({kind}{index} = {end} - 1; {index} >= {first}; {index}--) {{" if self.chance(0.12) else \
            f"for ({kind}{index} = {first}; {index} < {end}; {index}++) {{"
        return [header, *body, "}"]

    def inner(self):
        ij, ijk, ikj = ["i", "j"], ["i", "j", "k"], ["i", "k", "j"]
        kind = self.random.choice(["plain"] * 3 + ["sum", "product", "rows", "scratch", "mirror", "scalar", "edge"])
        if kind == "plain":
            return self.loop(ij, [self.store(ij) for _ in range(self.random.randint(1, 2))])
        if kind == "sum":
            total = self.loop(ijk, [f"s {self.random.choice(['+=', '= 3 * s +'])} {self.value(ijk)};"])
            return self.loop(ij, [f"s = {self.load(ij)};", *total, f"{self.own(self.target, 'j')} = s;"])
        if kind == "product":
            place = self.own(self.target, "j")
            return self.loop(ij, [*self.loop(ijk, [self.update(place, ijk)]), *[self.store(ij)] * self.chance(0.4)])
        if kind == "rows":
            return self.loop(["i", "k"], self.loop(ikj, [self.update(self.own(self.target, "j"), ikj)]))
        if kind == "scratch":
            first = self.random.choice([0] * 5 + [1])
            filling = [f"for (j = {first}; j < n; j++)", f"w[j] = {self.own(self.source, 'j')} + i;"]
            self.has_scratch = True
            return [*filling, *self.loop(ij, [f"{self.own(self.target, 'j')} += w[{self.near('j')}];"])]
        if kind == "mirror":
            upper, lower = self.second.at(["i", "j"]), self.second.at(["j", "i"])
            term = self.source.at(["j", "i"])
            return ["for (j = i; j < n - 2; j++) {", f"{upper} += {term};", f"{lower} = {upper};", "}"]
        if kind == "scalar":
            return [f"t = {self.value(['i'])};"]
        return [self.store(["i"]) if self.chance(0.6) else self.update(self.vector.at(["i"]), ["i"])]

    def lines(self):
        header = "for (i = n - 3; i >= 1; i--) {" if self.falls else "for (i = 1; i < n - 2; i++) {"
        return [header, "t = i;", *(line for _ in range(self.random.randint(1, 3)) for line in self.inner()), "}"]


class Program:
    def __init__(self, seed, only=None):
        self.random, self.top, self.names, self.loops = random.Random(seed), [], 0, 0
        steps = {number: self.step(number) for number in range(1, 9)}
        kept = [number for number in steps if only is None or number in only]
        main = ["int main(void) {", 'setenv("HPF_GRAIN", "0", 1);', *(f"step{number}();" for number in kept), "}"]
        self.text = PRELUDE + HELPERS + indent([*self.top, *(line for number in kept for line in steps[number]), *main])

    def name(self, stem):
        self.names += 1
        return f"{stem}{self.names}"

    def array(self, extents, formats, lines):
        array = Array(self.name("a"), "unsigned", extents, self.random.choice(forms_for(extents)))
        name = "data" if array.form == "member" else array.name
        top, local = array.declare([f"#pragma hpf distribute {name}{formats}"])
        self.top += top
        indices = "ij"[:len(extents)]
        noise = " + ".join(f"{self.random.randrange(1, 9999, 2)}u * {index}" for index in indices)
        lines += [*local, *(f"for ({index} = 0; {index} < n; {index}++)" for index in indices),
                  f"{array.at(indices)} = {noise};"]
        return array

    def step(self, number):
        chooser, mapper = self.random, Mapper(self)
        size = Size("n", chooser.choice([4, 7, 13, 22, 45]))
        lines = [f"static void step{number}(void) {{", "int i = 0, j = 0, k = 0;",
                 "unsigned s = 0, t = 0, w[45] = {0};", f"const int n = {size.value} * one;"]
        square = [size, size]
        common = chooser.choice(["[block][*]"] * 3 + ["[*][block]", "[block][block]", mapper.distribution(square)])
        matrices = [self.array(square, common if chooser.random() < 0.9 else mapper.distribution(square), lines)
                    for _ in range(3)]
        vector = self.array([size], "[block]", lines)
        lines.append("for (int round = 0; round < 2; round++) {")
        for _ in range(2):
            lines += Nest(chooser, matrices, vector).lines()
            lines.append(chooser.choice([";"] * 12 + ["mix(s + t);", "mix(w[2]);", "mix(i + 100 * j + 10000 * k);"]))
            self.loops += 1
        return [*lines, "}", *(line for array in [*matrices, vector] for line in array.checksum(number)), "}"]


if __name__ == "__main__":
    print(Program(*command_line(__doc__)).text, end="")
