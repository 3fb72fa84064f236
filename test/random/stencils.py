#!/usr/bin/env python3
"""Prints a random program of time loops around stencils, whose plain build gives the right output.

It sets a tiny cache size, so that small arrays are tiled in time. Each step is a function with one time loop.
"""
import argparse
import random

PRELUDE = """\
#include <stdio.h>
#include <stdlib.h>
struct knobs { unsigned gain; int rows; };
static unsigned weights[3] = {1, 2, 3}, bias = 1;
static unsigned scramble(unsigned x) { return x * 2654435761u >> 3; }
"""
INDICES = "ijk"
EXTENTS = {1: [64, 257, 1000, 4099], 2: [9, 24, 37, 64, 101], 3: [7, 12, 19, 30]}


class Scene:
    def __init__(self, number, chooser):
        self.number, self.random, self.loops = number, chooser, 0
        self.rank = chooser.choice([1, 2, 2, 2, 3])
        self.extents = [chooser.choice(EXTENTS[self.rank]) for _ in range(self.rank)]
        self.extents[0] *= chooser.choice([1, 2, 3])
        self.form = chooser.choice(["pointer", "pointer", "flat"] + ["rows"] * (self.rank == 2))
        self.arrays = ["a", "b", "c"]
        self.functions = []
        body = [line for _ in range(chooser.randint(1, 5)) for line in self.statement()]
        self.text = self.assemble(body)

    def at(self, array, subscripts):
        if self.form != "flat":
            return array + "".join(f"[{value}]" for value in subscripts)
        offset = subscripts[0]
        for dim in range(1, self.rank):
            offset = f"({offset}) * n{dim} + ({subscripts[dim]})"
        return f"{array}[{offset}]"

    def declarator(self, name):
        if self.form == "pointer" and self.rank > 1:
            return f"unsigned (*{name})" + "".join(f"[n{dim}]" for dim in range(1, self.rank))
        return f"unsigned {'**' if self.form == 'rows' else '*'}{name}"

    def headers(self, margins, plain=False):
        lines = []
        for dim, (index, (low, high)) in enumerate(zip(INDICES, margins)):
            step = 1 if plain else self.random.choice([1] * 10 + [2, -1])
            lines.append(f"for (int {index} = n{dim} - {high + 1}; {index} >= {low}; {index}--)" if step < 0 else
                         f"for (int {index} = {low}; {index} < n{dim} - {high}; {index} += {step})")
        return lines

    def reference(self, array, margins, edge):
        subscripts = []
        for dim, index in enumerate(INDICES[:self.rank]):
            shift = self.random.choice([0, 0, 0, 1, -1, 1, -1, 2, -2])
            if shift and edge == "periodic":
                subscripts.append(f"({index} + n{dim} + {shift}) % n{dim}")
            elif shift and edge == "clamped":
                subscripts.append(f"{index} > 0 ? {index} - 1 : 0" if shift < 0 else
                                  f"{index} < n{dim} - 1 ? {index} + 1 : n{dim} - 1")
            else:
                margins[dim] = [max(margins[dim][0], -shift), max(margins[dim][1], shift)]
                subscripts.append(f"{index} + {shift}")
        return self.at(array, subscripts)

    def stencil(self):
        in_place = self.random.random() < 0.3
        target = self.random.choice(self.arrays)
        sources = [name for name in self.arrays if in_place or name != target]
        margins = [[0, 0] for _ in range(self.rank)]
        edge = self.random.choice(["inside"] * 4 + ["periodic", "clamped"])
        factors = ["3", "5", "t", "scale", "bias", "knobs->gain", "weights[1]", "weights[i % 3]"]
        terms = [f"{self.random.choice(factors)} * {self.reference(name, margins, edge)}"
                 for name in [target] * in_place + self.random.choices(sources, k=self.random.randint(1, 4))]
        value = f"scramble({' + '.join(terms)})"
        headers, element = self.headers(margins), self.at(target, INDICES[:self.rank])
        operator = self.random.choice(["=", "=", "+="])
        mask = self.random.choice([""] * 5 + ["if (i % 3) "])
        if not in_place:
            return ["#pragma hpf independent", *headers, f"{mask}{element} {operator} {value};"]
        return ["#ifdef __HPF__", "#pragma hpf forall", *headers, f"{mask}{element} {operator} {value};", "#else",
                "next = 0;", *headers, f"{mask}kept[next++] = {value};",
                "next = 0;", *headers, f"{mask}{element} {operator} kept[next++];", "#endif"]

    def border(self):
        fixed, array = self.random.randrange(self.rank), self.random.choice(self.arrays)
        ends = self.random.sample(["0", "1", f"n{fixed} - 2", f"n{fixed} - 1"], 2)
        to, source = ([end if dim == fixed else INDICES[dim] for dim in range(self.rank)] for end in ends)
        headers = [line for dim, line in enumerate(self.headers([[0, 0]] * self.rank)) if dim != fixed]
        return ["#pragma hpf independent"] * bool(headers) + [*headers,
                                                              f"{self.at(array, to)} = {self.at(array, source)};"]

    def copy(self, marked=True):
        to, source = (self.at(name, INDICES[:self.rank]) for name in self.random.sample(self.arrays, 2))
        return ["#pragma hpf independent"] * marked + [*self.headers([[0, 0]] * self.rank, True), f"{to} = {source};"]

    def checksum(self, array):
        indices = INDICES[:self.rank]
        return ["{ unsigned sum = 0;", "#pragma hpf independent reduction(sum)",
                *self.headers([[0, 0]] * self.rank, True),
                f"sum += scramble({self.at(array, indices)} + {' * 131 + '.join(indices)});",
                f'printf("{self.number} {array} %u\\n", sum); }}']

    def nest(self):
        self.loops += 1
        return self.random.choice([self.stencil] * 6 + [self.border, self.copy, lambda: self.copy(False)])()

    def parameters(self):
        return [f"int n{dim}" for dim in range(self.rank)] + [self.declarator(name) for name in self.arrays] + [
            "int t", "unsigned scale", "struct knobs *knobs"]

    def call(self):
        name = f"step{self.number}_{len(self.functions)}"
        body = [line for _ in range(self.random.randint(1, 2)) for line in self.nest()]
        self.functions += ["\n".join([f"static void {name}({', '.join(self.parameters())}) {{", *body, "}"])]
        arguments = [f"n{dim}" for dim in range(self.rank)] + self.random.sample(self.arrays, 3)
        return [f"{name}({', '.join(arguments)}, t, scale, knobs);"]

    def sequential(self):
        array = self.random.choice(self.arrays)
        element = self.at(array, [str(self.random.randrange(extent)) for extent in self.extents])
        rare = f"if (t % {self.random.randint(3, 9)} == 2)"
        return self.random.choice([
            ["scale += t;"], ["bias ^= t;"], ["knobs->gain++;"], [f"{rare} weights[1] += 7;"],
            [f"{rare} {element} += t;"], [f"{rare} scale ^= {element};"], [rare, *self.checksum(array)],
            [f"{rare} continue;"], ["if (t == 17) break;"]])

    def statement(self):
        one, other = self.random.sample(self.arrays, 2)
        swap = [f"{{ {self.declarator('held')} = {one}; {one} = {other}; {other} = held; }}"]
        lines = self.call() if self.random.random() < 0.25 else self.nest()
        return lines + swap * (self.random.random() < 0.4) + (self.sequential() if self.random.random() < 0.4 else [])

    def allocation(self, name, formats):
        count = " * ".join(f"n{dim}" for dim in range(self.rank))
        if self.form == "rows":
            return [f"unsigned *{name}_data = malloc(sizeof(unsigned) * {count});",
                    f"#pragma hpf shape {name}_data[n0][n1]", f"#pragma hpf distribute {name}_data{formats}",
                    f"unsigned **{name} = malloc(n0 * sizeof *{name});",
                    f"for (int i = 0; i < n0; i++) {name}[i] = {name}_data + i * n1;"]
        shape = "".join(f"[n{dim}]" for dim in range(self.rank))
        return [f"{self.declarator(name)} = malloc(sizeof(unsigned) * {count});",
                *[f"#pragma hpf shape {name}{shape}"] * (self.form == "flat"),
                f"#pragma hpf distribute {name}{formats}"]

    def formats(self):
        formats = [self.random.choice(["block"] * 12 + ["*", "cyclic"])]
        return "".join(f"[{each}]" for each in formats + self.random.choices(["*", "*", "block"], k=self.rank - 1))

    def assemble(self, body):
        lines = [*self.functions, f"static void scene{self.number}(void) {{"]
        lines += [f"const int n{dim} = {extent} * one;" for dim, extent in enumerate(self.extents)]
        formats = self.formats()
        for salt, name in enumerate(self.arrays):
            indices = INDICES[:self.rank]
            lines += self.allocation(name, formats if self.random.random() < 0.95 else self.formats())
            lines += ["#pragma hpf independent", *self.headers([[0, 0]] * self.rank, True),
                      f"{self.at(name, indices)} = scramble({' * 77 + '.join(indices)} + {salt});"]
        lines += ["unsigned scale = 9;", "struct knobs state = {4, n0}, *knobs = &state;",
                  f"for (int t = 0; t < {self.random.randint(1, 24)}; t++) {{", *body, "}"]
        return "\n".join(lines + [line for name in self.arrays for line in self.checksum(name)] + ["}"])


class Program:
    def __init__(self, seed, steps=None):
        chooser = random.Random(seed)
        cache = chooser.choice([8, 32, 128, 512])
        scenes = [scene for scene in [Scene(number, chooser) for number in range(1, 7)]
                  if not steps or scene.number in steps]
        self.loops = sum(scene.loops for scene in scenes)
        self.text = "\n".join([
            PRELUDE, "#ifndef __HPF__", "static unsigned kept[1 << 17], next;", "#endif", "int one = 1;",
            *[scene.text for scene in scenes], "int main(void) {", f'setenv("HPF_CACHE_SIZE", "{cache}", 1);',
            *[f"scene{scene.number}();" for scene in scenes], "}", ""])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int)
    parser.add_argument("steps", type=int, nargs="*", help="keep only these steps")
    options = parser.parse_args()
    print(Program(options.seed, options.steps).text, end="")
