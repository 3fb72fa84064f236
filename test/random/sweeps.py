#!/usr/bin/env python3
"""Prints a random program of nests without directives, whose plain build gives the right output.

Nothing keeps the nests independent: some are, many are sweeps, and the rest must stay sequential.
"""
import random

from arrays import Array, Mapper, Size, forms_for, plus, resized
from generate import PRELUDE, command_line, indent

INDICES = "ijk"
EXTENTS = {1: [9, 64, 257], 2: [7, 12, 24, 37, 61], 3: [7, 9, 12, 27]}


class Nest:
    def __init__(self, chooser, arrays, extents):
        self.random, self.arrays, self.extents = chooser, arrays, extents
        self.rank = len(extents)
        self.margins = [[0, 0] for _ in extents]
        self.moving = [dim for dim in range(self.rank) if chooser.random() < 0.75]
        self.before = []  # declarations in the outermost loop
        self.order = list(range(self.rank))
        if chooser.random() < 0.3:
            chooser.shuffle(self.order)

    def reference(self, array, shifts):
        chooser, subscripts = self.random, []
        for dim, index in enumerate(INDICES[:self.rank]):
            shift = chooser.choice(shifts) if dim in self.moving else 0
            self.margins[dim] = [max(self.margins[dim][0], -shift), max(self.margins[dim][1], shift)]
            odd = chooser.random()
            subscripts.append("1" if odd < 0.02 else f"{self.extents[dim].text} - 1 - {index}" if odd < 0.03 else
                              plus(index, shift))
        if self.rank == 2 and chooser.random() < 0.1 and self.order == [0, 1]:
            name = f"row{len(self.before)}"
            self.before.append(f"unsigned *{name} = {array.row(subscripts)};")
            return f"{name}[{subscripts[-1]}]"
        return array.at(subscripts)

    def statement(self):
        chooser = self.random
        target = chooser.choice(self.arrays[:2])
        sources = chooser.choices([target] * 3 + self.arrays, k=chooser.randint(1, 3))
        value = " + ".join(f"{chooser.randrange(3, 99, 2)}u * {self.reference(source, [0, 0, 1, -1, 1, -1, 2, -3])}"
                           for source in sources)
        mask = chooser.choice([""] * 6 + ["if (i % 3) ", f"if ({self.reference(target, [0])} & 4) "])
        return f"{mask}{self.reference(target, [0] * 9 + [1])} {chooser.choice(['=', '=', '+='])} ({value}) >> 1;"

    def header(self, dim):
        index, (low, high), size = INDICES[dim], self.margins[dim], self.extents[dim].text
        kind = self.random.choice(["int"] * 3 + ["long", ""])
        step = self.random.choice([1] * 12 + [-1] * 6 + [2])
        if step < 0:
            return f"for ({kind} {index} = {size} - {high + 1}; {index} >= {low}; {index}--) {{"
        first = f"{low} + (i + one) % 2" if step == 2 and self.order.index(dim) > self.order.index(0) else low
        return f"for ({kind} {index} = {first}; {index} < {size} - {high}; {index} += {step}) {{"

    def lines(self):
        chooser, inner_loops = self.random, []
        for _ in range(chooser.choice([1, 1, 1, 2]) if self.rank > 1 else 1):
            body = [self.statement() for _ in range(chooser.choice([1, 1, 2]))]
            element = self.reference(chooser.choice(self.arrays), [0, -1])
            scalars = [f"total += {element};", f"total = 3 * total + {element};",
                       f"if ({element} & 1) last = {element};"]
            inner_loops.append([*body, chooser.choice([";"] * 6 + scalars)])
        lines = [self.header(self.order[0]), *self.before]
        for body in inner_loops:
            lines += [*map(self.header, self.order[1:]), *body, *"}" * (self.rank - 1)]
        return [*lines, "}"]


class Program:
    def __init__(self, seed, only=None):
        self.random, self.top, self.names, self.loops = random.Random(seed), [], 0, 0
        steps = {number: self.step(number) for number in range(1, 13)}
        kept = [number for number in steps if only is None or number in only]
        main = ["int main(void) {", 'setenv("HPF_GRAIN", "0", 1);', *(f"step{number}();" for number in kept), "}"]
        self.text = PRELUDE + indent([*self.top, *(line for number in kept for line in steps[number]), *main])

    def name(self, stem):
        self.names += 1
        return f"{stem}{self.names}"

    def step(self, number):
        chooser, mapper = self.random, Mapper(self)
        rank = chooser.choice([1, 2, 2, 2, 2, 3])
        values = chooser.choices(EXTENTS[rank], k=rank)
        extents = [Size(f"n{dim}", value) for dim, value in enumerate(values)]
        lines = [f"static void step{number}(void) {{", "int i = 0, j = 0, k = 0;", "unsigned total = 0, last = 0;",
                 *(f"const int {size.text} = {size.value} * one;" for size in extents)]
        arrays, common = [], mapper.distribution(extents)
        for _ in range(3):
            own = [resized(size, 1, chooser.choice([0] * 9 + [3])) for size in extents]
            array = Array(self.name("a"), "unsigned", own, chooser.choice(forms_for(own)))
            formats = common if own == extents and chooser.random() < 0.85 else mapper.distribution(own)
            top, local = array.declare([f"#pragma hpf distribute {'data' if array.form == 'member' else array.name}"
                                        f"{formats}"])
            self.top += top
            noise = " + ".join(f"{chooser.randrange(1, 9999, 2)}u * {index}" for index in INDICES[:rank])
            lines += [*local, *(f"for ({index} = 0; {index} < {size.text}; {index}++)"
                                for index, size in zip(INDICES, own)), f"{array.at(INDICES[:rank])} = {noise};"]
            arrays.append(array)
        lines.append("for (int t = 0; t < 2; t++) {")
        for _ in range(3):
            lines += Nest(chooser, arrays, extents).lines()
            lines += ["mix(total + last);", *["mix(i + 100 * j + 10000 * k);"] * (chooser.random() < 0.3)]
            self.loops += 1
        return [*lines, "}", *(line for array in arrays[:2] for line in array.checksum(number)), "}"]


if __name__ == "__main__":
    print(Program(*command_line(__doc__)).text, end="")
