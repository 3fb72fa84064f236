#!/usr/bin/env python3
"""Prints a random annotated C program, whose plain build gives the right output.

A program is a few scenes: functions that declare arrays and then take numbered steps, mostly loops. Each line of its
output starts with the number of the step that it checks. Leaving steps out does not change the text of the others.
"""
import argparse
import random
from collections import namedtuple

from arrays import ELEMENTS, MEMBERS, Array, Mapper, Size, brackets, forms_for, operand, product, resized, texts, volume
from loops import Accumulation, Forall, Independent
from nests import INDICES

Template = namedtuple("Template", "name extents")

# By the highest rank in a scene. No nest has more than MOST_POINTS iterations.
SIZES = {1: [0, 1, 2, 3, 5, 8, 13, 16, 31, 64, 97, 240, 1031], 2: [0, 1, 2, 3, 5, 7, 8, 12, 13, 17, 24, 37],
         3: [0, 1, 2, 3, 4, 5, 7, 9, 11]}
MOST_POINTS = 20000

PRELUDE = f"""\
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
struct cell {{ unsigned x; unsigned short y; unsigned long z; }};
#ifndef __HPF__
static unsigned long kept[3][{MOST_POINTS}], p;
#endif
int one = 1;
static unsigned long sum;
static void mix(unsigned long value) {{ sum = sum * 1000003 + value; }}
static void sum_int(const unsigned *a, long n) {{ while (n--) mix(*a++); }}
static void sum_long(const unsigned long *a, long n) {{ while (n--) mix(*a++); }}
static void sum_char(const unsigned char *a, long n) {{ while (n--) mix(*a++); }}
static void sum_cell(const struct cell *a, long n) {{ for (; n--; a++) mix(a->x), mix(a->y), mix(a->z); }}
static unsigned get(const unsigned *a, long k) {{ return a[k]; }}
static void put(unsigned *a, unsigned value) {{ *a = value; }}
static void note(int step, const char *name, long n) {{ printf("%d %s %ld\\n", step, name, n); fflush(stdout); }}
static void report(int step, const char *name) {{ note(step, name, sum); sum = 0; }}
"""


class Scene:
    def __init__(self, program):
        self.program, self.random, self.mapper = program, program.random, Mapper(program)
        self.name = program.name("scene")
        self.rank = self.random.choice([1, 2, 2, 2, 3])
        self.values, self.roomy_values = {}, {}  # of the variables that subscripts and bounds may name
        self.sizes = [self.size(name) for name in "nm"]
        self.parameters = [f"int {name}" for name in self.values]
        self.arguments = list(self.values)
        self.time_steps = 1
        self.lines, self.arrays, self.templates, self.pairs, self.index_arrays = ["const int t = 0;"], [], [], [], {}
        self.declare_arrays()
        self.has_steps = False
        for _ in range(7):
            self.lines += self.time_loop() if self.random.random() < 0.3 else self.step()
        self.lines += [f"free({array.pointer});" for array in self.arrays if array.form in ("heap", "flat", "member")]

    def size(self, name):
        value = self.random.choice(SIZES[self.rank] + 2 * SIZES[self.rank][6:])
        if self.random.random() < 0.35:
            return Size(str(value), value)
        self.values[name], self.roomy_values[name] = value, 9 if self.rank == 3 else 20
        return Size(name, value)

    def shape(self):
        rank = self.random.choice([self.rank, self.random.randint(1, self.rank)])
        scales = [(1, 0)] * 6 + [(1, 1), (1, 2), (2, 1)]
        return [resized(self.random.choice(self.sizes), *self.random.choice(scales)) for _ in range(rank)]

    def declare_arrays(self):
        random, shape = self.random, [self.random.choice(self.sizes) for _ in range(self.rank)]
        template = Template(self.program.name("space"), [resized(size, random.randint(1, 2), 3) for size in shape])
        self.templates.append(template)
        self.lines += [f"#pragma hpf template {template.name}{brackets(texts(template.extents))}",
                       f"#pragma hpf distribute {template.name}{self.mapper.distribution(template.extents)}"]
        for extents in [shape, shape if random.random() < 0.6 else self.shape(), self.shape()]:
            element, form = random.choice(["unsigned"] * 3 + list(ELEMENTS)), random.choice(forms_for(extents))
            mapping = self.mapping(extents, form)
            alike = [Array(self.program.name("a"), element, extents, form) for _ in range(2 - bool(self.arrays))]
            for array in alike:
                self.declare(array, *mapping)
                mapping = mapping if random.random() < 0.7 else self.mapping(extents, form)
                self.initialize(array)
            self.arrays += alike
            if len(alike) == 2 and form in ("heap", "flat", "rows", "rows of a block"):
                self.pairs.append(alike)
        size = random.choice(shape)
        if size.value:
            self.declare_index_array(size)

    def mapping(self, extents, form):
        kind = self.random.random()
        if kind < 0.1:
            return None, ""
        if kind < 0.65 or form in ("global", "static", "member"):
            return "distribute", self.mapper.distribution(extents)
        targets = [array for array in self.arrays if array.mapping and array.form != "member"]
        return "align", self.mapper.alignment(extents, self.random.choice(self.templates * 2 + targets))

    def declare(self, array, mapping, text):
        name, array.mapping = "data" if array.form == "member" else array.name, mapping
        directives = [f"#pragma hpf {mapping} {name}{text}"] if mapping else []
        if mapping and self.random.random() < 0.1:
            directives.append(f"#pragma hpf shadow {name}{brackets(self.random.choices(['1', '0:2'], k=array.rank))}")
        top, lines = array.declare(directives)
        self.program.top += top
        self.lines += lines

    def initialize(self, array):
        indices = INDICES[:array.rank]
        members = [f".{member}" for member in MEMBERS] if array.element.startswith("struct") else [""]
        self.lines += ["#pragma hpf independent"] * (self.random.random() < 0.3)
        self.lines += [f"for (int {index} = 0; {index} < {size.text}; {index}++) {{"
                       for index, size in zip(indices, array.extents)]
        for member in members:
            value = " + ".join(f"{self.random.randrange(1, 9999, 2)}u * ({index} + 1)" for index in indices)
            self.lines.append(f"{array.at(indices)}{member} = {value};")
        self.lines += "}" * array.rank

    def declare_index_array(self, size):
        array = Array(self.program.name("order"), "int", [size], "heap")
        self.declare(array, *self.mapping([size], "heap"))
        step = self.random.choice([19, 23, 41])
        self.values[array.name] = [(step * index + 3) % size.value for index in range(size.value)]
        self.roomy_values[array.name] = range(MOST_POINTS)
        self.index_arrays[size.value] = array
        self.lines += [f"for (int i = 0; i < {size.text}; i++)",
                       f"    {array.name}[i] = ({step} * i + 3) % {operand(size.text)};"]

    def index_array(self, extent):
        """A permutation of the extent's indices, if there is one."""
        return self.index_arrays.get(extent.value)

    def time_loop(self):
        """The arrays are checked only at the end, so that one step meets the shadows and plans that another left."""
        self.time_steps = self.random.randint(2, 4)
        checks = []
        steps = [line for _ in range(self.random.randint(1, 3)) for line in self.step(checks)]
        for one, other in self.pairs:
            steps += ["{", f"{one.declarator('old')} = {one.name};", f"{one.name} = {other.name};",
                      f"{other.name} = old;", "}"] if steps else []
        count, self.time_steps = self.time_steps, 1
        return [f"for (int t = 0; t < {count}; t++) {{", *steps, "}", *checks] if steps else []

    def step(self, later_checks=None):
        number = self.program.number()
        self.helper = []
        action = self.random.choice([self.loop] * 12 + [self.remap, self.remap, self.poke, self.copy])
        lines, written = action(number)
        if not lines or not self.program.keeps(number):
            return []
        self.has_steps = True
        self.program.top += self.helper
        self.program.loops += action == self.loop
        checks = [line for array in written for line in array.checksum(number)]
        if later_checks is not None:
            later_checks += checks
            checks = []
        return [f"/* step {number} */", "{", *lines, "}", *checks]

    def remap(self, number):
        arrays = [array for array in self.arrays if array.mapping and array.form != "member"]
        target = self.random.choice(arrays + self.templates)
        if target in arrays and target.mapping == "align":
            line = f"realign {target.name}{self.mapper.alignment(target.extents, self.templates[0])}"
        else:
            line = f"redistribute {target.name}{self.mapper.distribution(target.extents)}"
        return [f"#pragma hpf {line}"], arrays

    def filled_array(self):
        arrays = [array for array in self.arrays if all(size.value for size in array.extents)]
        return self.random.choice(arrays) if arrays else None

    def poke(self, number):
        array = self.filled_array()
        if not array:
            return [], []
        member = ".x" if array.element.startswith("struct") else ""
        one, other = (array.at([f"(t + {self.random.randrange(99)}) % {operand(size.text)}" for size in array.extents])
                      + member for _ in range(2))
        return [f"{one} += 3u * {other} + 1;"], [array]

    def copy(self, number):
        array = self.filled_array()
        if not array:
            return [], []
        if array.is_table:
            last = f"{array.name}[{array.extents[0].text} - 1]"
            return [f"{array.element} *row = {last};", f"{last} = {array.name}[0];", f"{array.name}[0] = row;"], [array]
        start, half = f"({array.element} *){array.pointer}", f"{product(array.extents)} / 2"
        return [f"memmove({start} + {half} / 2, {start}, {half} * sizeof({array.element}));"], [array]

    def loop(self, number):
        random = self.random
        arrays = random.choices(self.arrays + self.arrays[:2], k=random.randint(2, 4))
        style = random.choice(["direct", "direct", "pointers", "helper"])
        if style != "direct":
            arrays, addresses = zip(*(array.alias(f"p{place}", random) for place, array in enumerate(arrays)))
        kind = random.random()
        if kind < 0.3:
            loop = Forall(self, number, arrays)
        elif kind < 0.55 and arrays[0].rank == 2 and volume(arrays[0].extents).value < 600:
            loop = Accumulation(self, number, arrays)
        else:
            loop = Independent(self, number, arrays, kind < 0.93)
        lines = loop.lines
        if lines and style != "direct":
            declarators = [array.declarator(array.name) for array in arrays]
            if style == "pointers":
                lines = [*(f"{left} = {right};" for left, right in zip(declarators, addresses)), *lines]
            else:
                lines = self.call(number, loop, declarators, addresses)
        return lines, loop.written.values()

    def entry(self, arrays):
        """Directives for parameters. Only a whole array that is passed once is remapped."""
        lines = []
        for array in arrays:
            kind = self.random.random()
            is_alone = [other.storage for other in arrays].count(array.storage) == 1
            is_whole = array.extents == array.storage.extents and not (array.bias or array.is_table)
            if kind < 0.2:
                lines.append(f"#pragma hpf inherit {array.name}")
            elif kind < 0.6 and is_alone and is_whole:
                lines += [f"#pragma hpf shape {array.name}{brackets(texts(array.extents))}",
                          f"#pragma hpf distribute {array.name}{self.mapper.distribution(array.extents)}"]
        return lines

    def call(self, number, loop, declarators, addresses):
        tables = list(loop.nest.tables)
        parameters = [*self.parameters, "int t", *declarators, *(f"const int *{name}" for name in tables)]
        self.helper = [f"static void step{number}({', '.join(parameters)}) {{", *self.entry(loop.arrays),
                       *loop.lines, "}"]
        return [f"step{number}({', '.join([*self.arguments, 't', *addresses, *tables])});"]


class Program:
    """`only` holds the numbers of the steps to keep; None keeps all."""

    def __init__(self, seed, only=None, scenes=4):
        self.random, self.only = random.Random(seed), only
        self.top, self.names, self.steps, self.loops = [], 0, 0, 0
        calls = []
        for _ in range(scenes):
            start = len(self.top)
            scene = Scene(self)
            if not scene.has_steps:
                del self.top[start:]
                continue
            self.top += [f"void {scene.name}({', '.join(scene.parameters) or 'void'}) {{", *scene.lines, "}", ""]
            calls.append(f"{scene.name}({', '.join(f'{scene.values[name]} * argc' for name in scene.arguments)});")
        # The first scene runs again, on new arrays that may get the addresses of its old ones.
        main = ["int main(int argc, char **argv) {", *calls, *calls[:1], "return 0;", "}"]
        self.text = PRELUDE + indent([*self.top, *main])

    def name(self, stem):
        self.names += 1
        return f"{stem}{self.names}"

    def number(self):
        self.steps += 1
        return self.steps

    def keeps(self, number):
        return self.only is None or number in self.only


def indent(lines):
    depth, text = 0, ""
    for line in lines:
        depth -= line.startswith("}")
        text += ("" if line.startswith("#") else "    " * depth) + line + "\n"
        depth += line.endswith("{")
    return text


def command_line(description):
    """The seed and the steps to keep, as every Program takes them."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("seed", type=int)
    parser.add_argument("steps", type=int, nargs="*", help="keep only these steps")
    arguments = parser.parse_args()
    return arguments.seed, arguments.steps or None


if __name__ == "__main__":
    print(Program(*command_line(__doc__)).text, end="")
