#!/usr/bin/env python3
"""Prints a random program of triangular nests, whose plain build gives the right output.

Each nest starts from a factorization, a substitution or a recurrence over intervals. Its bounds and subscripts are
then moved a little, so that some orders of its iterations stay right and others become wrong.
"""
import imperfect
from arrays import Mapper, Size, plus
from generate import command_line


class Nest:
    """Ranges are written for a rising outer loop. If that falls, all are mirrored."""

    def __init__(self, chooser, matrices, vectors):
        self.random, (self.target, self.source), (self.vector, self.plain) = chooser, matrices, vectors
        self.falls = chooser.random() < 0.35

    def chance(self, share):
        return self.random.random() < share

    def ahead(self, index, distance):
        return plus(index, -distance if self.falls else distance)

    def near(self, index):
        return self.ahead(index, self.random.choice([0] * 22 + [1, -1]))

    def loop(self, index, first, last, body, backwards=False):
        """From `first` to `last`, which are an index with a distance, or None for the edge."""
        edges = ["n - 4", "3"] if self.falls else ["3", "n - 4"]
        nudges = [0] * 12 + [1, -1] if index != "i" else [0]
        ends = [self.ahead(end[0], end[1] + self.random.choice(nudges)) if end else edge
                for end, edge in zip((first, last), edges)]
        start, stop = ends[::-1] if backwards else ends
        test, step = (">=", "--") if self.falls != backwards else ("<=", "++")
        kind = self.random.choice(["int ", "long ", ""])
        return [f"for ({kind}{index} = {start}; {index} {test} {stop}; {index}{step}) {{", *body, "}"]

    def at(self, array, *subscripts):
        return array.at([self.near(subscript) for subscript in subscripts])

    def term(self, loads):
        return self.random.choice([" * ", " + "]).join(loads) + self.random.choice(["", "", " + t", " + 7u"])

    def fold(self, held, term, is_extreme):
        if not is_extreme:
            return [f"{held} = 3 * {held} + {term};"]
        return self.random.choice([[f"{held} = {held} > ({term}) ? {held} : ({term});"],
                                   [f"const unsigned offer = {term};", f"if (offer < {held})", f"{held} = offer;"]])

    def total(self, place, around, term, divisor):
        """Folds the terms into a place, directly or through a scalar."""
        is_extreme = self.chance(0.3)
        finish = self.random.choice([f" * 5 + {divisor}", f" * 5 + {divisor}", " * 9"])
        if self.chance(0.5):
            start = [f"{place} += {divisor};"] * self.chance(0.15)
            return [*start, *around(self.fold(place, term, is_extreme)), f"{place} = {place}{finish};"]
        name = self.random.choice(["s", "own"])
        start = f"{'unsigned ' * (name == 'own')}{name} = {place};"
        return [start, *around(self.fold(name, term, is_extreme)), f"{place} = {name}{finish};"]

    def column(self, first, last, other, divisor):
        term = self.term([self.at(self.target, "i", "k"), other])
        lines = self.total(self.target.at(["i", "j"]), lambda body: self.loop("k", first, last, body), term, divisor)
        if self.chance(0.2):
            test = self.random.choice(["==", "!=", "<", ">="])
            lines += [f"if (j {test} {self.near('i')})",
                      f"{self.target.at(['i', 'j'])} += {self.at(self.target, 'j', 'j')};"]
        return [*lines, *[f"u = 3 * u + {self.target.at(['i', 'j'])};"] * self.chance(0.3)]

    def by_rows(self):
        divisor = self.random.choice([self.at(self.target, "j", "j"), self.at(self.plain, "j")])
        body = self.column(None, ("j", -1), self.at(self.target, "j", "k"), divisor)
        return [*self.loop("j", None, ("i", -1), body), f"{self.target.at(['i', 'i'])} += u;",
                f"{self.plain.at(['i'])} = u + {self.at(self.source, 'i', 'i')};"]

    def by_columns(self):
        lower = self.column(None, ("j", -1), self.at(self.target, "k", "j"), self.at(self.target, "j", "j"))
        upper = self.column(None, ("i", -1), self.at(self.target, "k", "j"), self.at(self.source, "i", "j"))
        return [*self.loop("j", None, ("i", -1), lower), *["t += u;"] * self.chance(0.3),
                *self.loop("j", ("i", 0), None, upper)]

    def intervals(self):
        body = self.column(("j", 1), ("i", -1), self.at(self.target, "k", "j"),
                           self.at(self.target, self.ahead("i", -1), "j"))
        return self.loop("j", None, ("i", -1), body, backwards=True)

    def substitution(self):
        vector = self.random.choice([self.vector, self.plain])
        term = self.term([self.at(self.source, "i", "j"), self.at(vector, "j")])
        backwards = self.chance(0.25)
        return self.total(vector.at(["i"]), lambda body: self.loop("j", None, ("i", -1), body, backwards), term,
                          self.at(self.source, "i", "i"))

    def updates(self):
        place, factor = self.target.at(["i", "k"]), self.at(self.target, "i", "j")
        term = self.term([self.random.choice(["s", factor]), self.at(self.target, "j", "k")])
        first, last = self.random.choice([(("j", 1), None)] * 2 +
                                         [(("j", 1), ("i", 0)), (None, None), (("i", 0), None)])
        body = [f"s = {factor} *= 3;", *self.loop("k", first, last, [f"{place} = 3 * {place} + {term};"])]
        return self.loop("j", None, ("i", -1), body)

    def lines(self):
        kind = self.random.choice([self.by_rows, self.by_columns, self.intervals, self.substitution, self.updates])
        return self.loop("i", None, None, ["t = i;", "unsigned u = 1;", *kind(), "(void)u;"])


class Plain:
    @staticmethod
    def at(subscripts):
        return f"w[{subscripts[0]}]"


class Program(imperfect.Program):
    def step(self, number):
        chooser, mapper = self.random, Mapper(self)
        size = Size("n", chooser.choice([8, 21, 47, 90, 150]))
        lines = [f"static void step{number}(void) {{", "int i = 0, j = 0, k = 0;",
                 "unsigned s = 0, t = 0, w[150] = {0};",
                 f"const int n = {size.value} * one;"]
        square = [size, size]
        layouts = ["[block][*]", "[cyclic][*]", "[cyclic(9)][*]", mapper.distribution(square)]
        matrices = [self.array(square, chooser.choice(layouts), lines) for _ in range(2)]
        vector = self.array([size], chooser.choice(["[block]", "[cyclic]"]), lines)
        lines.append("for (int round = 0; round < 2; round++) {")
        for _ in range(2):
            lines += Nest(chooser, chooser.sample(matrices, 2), [vector, Plain]).lines()
            self.loops += 1
        lines += ["}", "for (int r = 0; r < n; r++)", "mix(w[r]);"]
        return [*lines, *(line for array in [*matrices, vector] for line in array.checksum(number)), "}"]


if __name__ == "__main__":
    print(Program(*command_line(__doc__)).text, end="")
