"""One step of a mixed program, and what all kinds of step share: arrays, loop headers, expressions and functions."""
import copy
import random
from collections import defaultdict

from arrays import Array, Mapper, forms_for, operand, plus, product, volume
from values import (AGGREGATES, INT, SPECIALS, TYPES, Expressions, Value, combine, load, scalar, small, storable)

INDICES = "ij"
INDEPENDENT = "#pragma hpf independent"

# `hpfcc` compiles the first two files, and the plain compiler the third.
MAIN, OTHER, FOREIGN = "main.c", "other.c", "foreign.c"


class Step:
    """Each step has its own random numbers and names, so that it does not depend on which others are kept."""

    def __init__(self, program, number):
        self.program, self.number, self.names = program, number, 0
        self.random = random.Random(f"{program.seed} {number}")
        self.mapper, self.expressions = Mapper(self), Expressions(self.random, self.leaf)
        self.extents, self.arrays = program.extents, list(program.arrays)
        self.indices = list(INDICES[:len(self.extents)])
        self.n = operand(self.extents[0].text)
        self.kind, self.file = "", MAIN
        self.may_fail = False  # whether an error at one of its lines is as right as the plain build's result
        self.top, self.definitions = [], defaultdict(list)  # for the header, and for each file
        self.written, self.margin = [], 0

    def choose(self, *choices):
        return self.random.choice(choices)

    def chance(self, probability):
        return self.random.random() < probability

    def variant(self, variants):
        """One of the dictionary's values. Its key becomes part of the step's kind."""
        name = self.random.choice(list(variants))
        self.kind += f"/{name}"
        return variants[name]

    def name(self, stem):
        self.names += 1
        return f"{stem}{self.number}_{self.names}"

    def hidden(self, number):
        """An expression whose value no compiler knows."""
        return f"{number} * one" if number else "one - 1"

    def variable(self, kind, stem, initializer="0"):
        """Defines a variable at file scope."""
        name = self.name(stem)
        self.top.append(f"extern {kind} {name};")
        self.definitions[self.random.choice(self.program.files)].append(f"{kind} {name} = {initializer};")
        return name

    def function(self, signature, body, file=None):
        file = file or self.choose(self.file, *self.program.files)
        if file == self.file and self.chance(0.6):
            signature = self.choose("static ", "static inline ") + signature
        else:
            self.top.append(f"{signature};")
        self.definitions[file] += [f"{signature} {{", *body, "}"]

    def element(self):
        if self.chance(0.25):
            return self.random.choice(AGGREGATES)
        return scalar(self.random.choice(TYPES), self.chance(0.6))

    def declare(self, element, extents=None, forms=("heap", "flat", "automatic"), mapped=0.85, formats=None):
        """A new array, and the lines that declare it. With no `forms`, it takes any that C allows."""
        extents = extents or self.extents
        array = Array(self.name("a"), element.name, extents, self.random.choice(forms or forms_for(extents)))
        array.parts = element
        directives = []
        if self.chance(mapped):
            array.mapping = "distribute"
            name = "data" if array.form == "member" else array.name
            usual = extents == self.extents and self.chance(0.7)
            formats = formats or (self.program.formats if usual else self.mapper.distribution(extents))
            directives = [f"#pragma hpf distribute {name}{formats}"]
        top, lines = array.declare(directives)
        if array.form == "global":
            self.definitions[MAIN].append(top[0])
            top[0] = f"extern {top[0]}"
        self.top += top
        return array, lines

    def release(self, array):
        return [f"free({array.pointer});"] * (array.form in ("heap", "flat", "member", "whole"))

    def fill(self, *arrays):
        """A loop that gives arrays of one shape their first values, of which a few may be special."""
        extents, body = arrays[0].extents, []
        indices = INDICES[:len(extents)]
        place = "i" if len(extents) == 1 else f"(i * {operand(extents[1].text)} + j)"
        count = volume(extents).value
        for array in arrays:
            for field in (field for field in array.parts.fields if field.is_writable):
                modulus = self.choose(3, 11, 101, 199)
                text = f"({place} * {self.choose(1, 7, 37)} + {self.random.randrange(50)}) % {modulus}"
                text = plus(text, -self.choose(0, 1, modulus // 2, modulus))
                if field.type.is_real:
                    text = f"({text}) * {self.choose('0.25', '-0.5', '1.0')}"
                elif field.type.bits >= 16 and self.chance(0.4):
                    text = f"({text}) * {min(field.type.limit // 200, 2 ** 40 + 1)}L"
                for _ in range(self.choose(1, 1, 2, 3) * field.is_special):
                    where = self.choose(0, count - 1, *self.random.choices(range(count), k=3))
                    text = f"{place} {self.choose('==', '==', '==', '>=')} {where} ? {self.choose(*SPECIALS)} : {text}"
                body.append(f"{array.at(indices)}{field.suffix} = {text};")
        headers = [f"for (int {index} = 0; {index} < {size.text}; {index}++) {{"
                   for index, size in zip(indices, extents)]
        return [*[INDEPENDENT] * self.chance(0.5), *headers, *body, *"}" * len(headers)]

    def check(self, array):
        function = "check_" + array.element.replace(" ", "_")
        if array.is_table:
            return [f"for (int r = 0; r < {array.extents[0].text}; r++)",
                    f"    {function}({self.number}, {array.name}[r], {array.extents[1].text});"]
        return [f"{function}({self.number}, ({array.element} *){array.pointer}, {product(array.extents)});"]

    def show(self, *texts):
        return [f'show({self.number}, "{text}", {text});' for text in texts]

    def stretch(self, array):
        """The address and the number of some elements that lie side by side."""
        if array.is_table:
            return f"{array.name}[{self.n} / 2]", array.extents[1]
        is_plain = array.is_flat or array.rank == 1
        return array.pointer if is_plain else f"(({array.element} *){array.pointer})", volume(array.extents)

    def target(self):
        """An array to store to, which expressions then do not read."""
        array = self.arrays.pop(self.random.randrange(len(self.arrays)))
        self.written.append(array)
        return array

    def field(self, array):
        return self.random.choice([field for field in array.parts.fields if field.is_writable])

    def at(self, array, first="i"):
        return array.at([first, *self.indices[1:]])

    def anywhere(self, array):
        return array.at([f"(t + {self.random.randrange(99)}) % {operand(size.text)}" for size in array.extents])

    def leaf(self):
        if self.chance(0.12):
            return Value(self.choose("t", *self.indices), INT, self.extents[0].value + 99)
        array = self.random.choice(self.arrays)
        first = self.choose(*["i"] * 8, plus("i", self.margin), plus("i", -self.margin), f"(i + 1) % {self.n}",
                            f"{self.n} - 1 - i")
        return load(self.at(array, first), self.random.choice(array.parts.fields))

    def value(self, depth=2):
        return self.expressions.value(depth)

    def condition(self):
        return self.expressions.condition()

    def assign(self, place, field, value=None):
        return f"{place}{field.suffix} = {storable(value or self.value(), field).text};"

    def update(self, place, field, source, value=None):
        """Stores a value that depends on the element `source`."""
        return self.assign(place, field, combine(small(load(source, field)), "+", value or self.value(1)))

    def loop(self, body, directive=INDEPENDENT, low=None, high=None):
        """A nest over the program's extents. Only the outer loop has the directive, which may be empty."""
        low, high = low or str(self.margin), high or plus(self.extents[0].text, -self.margin)
        kind = self.choose("int", "int", "long")
        headers = [self.choose(*[f"for ({kind} i = {low}; i < {high}; i++) {{"] * 5,
                               f"for ({kind} i = {high} - 1; i >= {low}; i--) {{",
                               f"for ({kind} i = {low}; i <= {high} - 1; i += 2) {{")]
        headers += [f"for (int j = 0; j < {size.text}; j++) {{" for size in self.extents[1:]]
        return [*directive.splitlines(), *headers, *body, *"}" * len(headers)]

    def in_function(self, write):
        """Puts the lines of `write(self)` into a function, which gets the arrays as pointers; returns the call."""
        originals, parameters = self.arrays, [copy.copy(array) for array in self.arrays]
        for array in parameters:
            array.name, array.form = f"p{array.name}", "flat" if array.is_flat else "rows" if array.is_table else "heap"
        self.arrays = list(parameters)
        self.file = self.random.choice([file for file in self.program.files if file != FOREIGN])
        inherits = self.chance(0.2 if self.file == MAIN else 0.8)
        body = [f"#pragma hpf inherit {array.name}" for array in parameters if inherits] + write(self)
        declarators = ", ".join(array.declarator(array.name) for array in parameters)
        signature = f"void step{self.number}(int n, int m, int t, {declarators})"
        self.top.append(f"{signature};")
        self.definitions[self.file] += [f"{signature} {{", *body, "}"]
        self.written = [array.storage for array in self.written]
        return [f"step{self.number}(n, m, t, {', '.join(array.pointer for array in originals)});"]
