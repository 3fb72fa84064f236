"""Arrays in each C form that can be mapped, and random mappings for them."""
import copy
import math
from collections import namedtuple

# A C expression, and the value that it has at run time.
Size = namedtuple("Size", "text value")

# Unsigned arithmetic wraps, so every result is exact and none is undefined.
ELEMENTS = {"unsigned": "sum_int", "unsigned long": "sum_long", "unsigned char": "sum_char", "struct cell": "sum_cell"}
MEMBERS = ["x", "y", "z"]


def brackets(items):
    return "".join(f"[{item}]" for item in items)


def texts(sizes):
    return [size.text for size in sizes]


def plus(text, amount):
    return f"{text} {'+' if amount > 0 else '-'} {abs(amount)}" if amount else text


def operand(text):
    return f"({text})" if " " in text else text


def product(sizes):
    return " * ".join(operand(text) for text in texts(sizes))


def volume(sizes):
    return Size(product(sizes), math.prod(size.value for size in sizes))


def resized(size, scale, amount):
    value = scale * size.value + amount
    if size.text.isdigit():
        return Size(str(value), value)
    return Size(plus(size.text if scale == 1 else f"{scale} * {operand(size.text)}", amount), value)


class Array:
    """A name for the elements of `storage` from `offset` on. It points `bias` rows past the first of them."""

    def __init__(self, name, element, extents, form):
        self.name, self.element, self.extents, self.form = name, element, extents, form
        self.storage, self.offset, self.bias = self, "0", 0
        self.rank = len(extents)
        self.mapping = None  # or "distribute" or "align"

    @property
    def pointer(self):
        """An expression for the address of the first row."""
        return {"member": f"{self.name}.data", "whole": f"(*{self.name})"}.get(self.form, self.name)

    @property
    def is_flat(self):
        return self.form in ("flat", "member")

    @property
    def is_table(self):
        return self.form in ("rows", "rows of a block")

    def flat_offset(self, subscripts):
        text = subscripts[0]
        for dim in range(1, self.rank):
            extent = f"{self.name}.n{dim}" if self.form == "member" else operand(self.extents[dim].text)
            text = f"{operand(text)} * {extent} + {operand(subscripts[dim])}"
        return text

    def at(self, subscripts):
        return self.pointer + brackets([self.flat_offset(subscripts)] if self.is_flat else subscripts)

    def row(self, subscripts):
        """The address of the row that all subscripts but the last select."""
        if self.is_flat:
            return f"{self.pointer} + {self.flat_offset([*subscripts[:-1], '0'])}"
        return self.pointer + brackets(subscripts[:-1])

    def declarator(self, name):
        """Declares a variable that can hold `pointer`."""
        if self.is_table:
            return f"{self.element} **{name}"
        if self.is_flat or self.rank == 1:
            return f"{self.element} *{name}"
        return f"{self.element} (*{name}){brackets(texts(self.extents[1:]))}"

    def alias(self, name, random):
        """Another name for the array or a part of it, maybe in another shape, and the address to give that name."""
        other, first, rest = copy.copy(self), self.extents[0], self.extents[1:]
        other.name, other.mapping, kind = name, None, random.random()
        other.form = "flat" if self.is_flat else "rows" if self.is_table else "heap"
        skipped = random.choice([rows for rows in (0, 0, 1, 2) if rows < max(first.value, 1)])
        row_size = product(rest) or "1"
        start = self.pointer if self.is_flat else f"({self.element} *){self.pointer}"
        if kind < 0.6 or self.is_table or not rest or not volume(self.extents).value:
            other.extents, other.offset = [resized(first, 1, -skipped), *rest], f"{skipped} * {row_size}"
            other.bias = random.choice([0, 0, 1]) * (skipped + 1 < first.value)
            rows = skipped + other.bias
            return other, self.pointer + (f" + {rows}{f' * {row_size}' * self.is_flat}" if rows else "")
        if kind < 0.75:
            other.extents, other.offset = rest, f"{skipped} * {row_size}"
        elif kind < 0.92:
            other.extents, other.offset = [resized(volume(self.extents), 1, -skipped)], str(skipped)
        else:
            other.extents = [*rest, first]
        other.form, other.rank = random.choice(["flat", "heap"]), len(other.extents)
        return other, f"(void *)({start} + {other.offset})"

    def position(self, subscripts):
        """The element's offset in `storage`."""
        text = subscripts[0]
        for extent, subscript in zip(self.extents[1:], subscripts[1:]):
            text = f"({text}) * ({extent.text}) + ({subscript})"
        return f"{self.offset} + ({text})"

    def checksum(self, number):
        function = ELEMENTS[self.element]
        if self.is_table:
            rows, columns = texts(self.extents)
            return [f"for (int r = 0; r < {rows}; r++)", f"    {function}({self.name}[r], {columns});",
                    f'report({number}, "{self.name}");']
        return [f"{function}(({self.element} *){self.pointer}, {product(self.extents)});",
                f'report({number}, "{self.name}");']

    def declare(self, directives):
        """Returns lines for file scope, and lines for the function."""
        name, element, extents = self.name, self.element, texts(self.extents)
        shape = [f"#pragma hpf shape {name}{brackets(extents)}"] if directives else []
        size = f"{product(self.extents)} * sizeof({element})"
        if self.form == "global":
            return [f"{element} {name}{brackets(extents)};", *directives], []
        if self.form == "member":
            members = [f"n{dim}" for dim in range(self.rank)]
            shape = [f"#pragma hpf shape data{brackets(members)}"] if directives else []
            return ([f"struct {name} {{", f"int {', '.join(members)};", f"{element} *data;", *shape, *directives, "};"],
                    [f"struct {name} {name} = {{{', '.join(extents)}, NULL}};", f"{name}.data = malloc({size});"])
        if self.is_table:
            row = f"malloc({operand(extents[1])} * sizeof({element}))"
            lines = [f"{element} **{name} = malloc({operand(extents[0])} * sizeof *{name});", *shape, *directives]
            if self.form == "rows":
                return [], [*lines, f"for (int r = 0; r < {extents[0]}; r++)", f"    {name}[r] = {row};"]
            return [], [*lines, f"{name}[0] = malloc({size});", f"for (int r = 1; r < {extents[0]}; r++)",
                        f"    {name}[r] = {name}[0] + r * {operand(extents[1])};"]
        declaration = {
            "static": f"static {element} {name}{brackets(extents)};",
            "automatic": f"{element} {name}{brackets(extents)};",
            "whole": f"{element} (*{name}){brackets(extents)} = malloc(sizeof *{name});",
            "heap": f"{self.declarator(name)} = calloc({extents[0]}, sizeof *{name});",
            "flat": f"{self.declarator(name)} = malloc({size});",
        }[self.form]
        return [], [declaration, *(shape if self.is_flat else []), *directives]


def forms_for(extents):
    """The forms in which C allows these extents."""
    forms = ["flat", "flat", "member"]
    if all(size.value for size in extents[1:]):
        forms += ["heap"] * 4
    if all(size.value for size in extents):
        forms += ["automatic"] * 2
        if len(extents) == 2:
            forms += ["rows", "rows of a block"]
        if all(size.text.isdigit() for size in extents):
            forms += ["global", "static"] + ["whole"] * (len(extents) > 1)
    return forms


class Mapper:
    """Writes mapping directives. The tables and arrangements that they name go to file scope."""

    def __init__(self, program):
        self.program, self.random = program, program.random
        self.blocks = self.random.choice([0.3, 0.7, 1])

    def table(self, values):
        name = self.program.name("table")
        self.program.top.append(f"static const int {name}[] = {{{', '.join(map(str, values))}}};")
        return name

    def format(self, extent):
        random = self.random
        if random.random() < self.blocks:
            return "block"
        kind = random.choice(["cyclic", "cyclic", "cyclic(k)", "cyclic(k)", "block(k)", "gen_block", "indirect"])
        if kind == "gen_block":
            cuts = [0, *sorted(random.randint(0, extent) for _ in range(random.randint(1, 5))), extent]
            return f"gen_block({self.table(high - low for low, high in zip(cuts, cuts[1:]))})"
        if kind == "indirect":
            return f"indirect({self.table(random.randrange(5) for _ in range(max(extent, 1)))})"
        return kind.replace("(k)", f"({random.choice([2, 2, 3, 4, 7, 16])})")

    def distribution(self, extents):
        """What follows the name in `distribute`."""
        random = self.random
        divided = [random.random() < 0.6 for _ in extents]
        if random.random() < 0.9 and not any(divided):
            divided[0] = True
        text = brackets(self.format(size.value) if cut else "*" for size, cut in zip(extents, divided))
        if any(divided) and random.random() < 0.2:
            name = self.program.name("grid")
            grid = brackets(random.choice("**123") for _ in range(sum(divided)))
            self.program.top.append(f"#pragma hpf processors {name}{grid}")
            text += f" onto {name}"
        return text

    def alignment(self, extents, target):
        """What follows the name in `align`, for a target with a name and extents."""
        random = self.random
        dummies, subscripts = ["*"] * len(extents), []
        unused = list(range(len(extents)))
        if random.random() < 0.3:
            random.shuffle(unused)
        for room in (size.value for size in target.extents):
            fitting = [dim for dim in unused if extents[dim].value <= room]
            if not fitting or random.random() < 0.1:
                subscripts.append(str(random.randrange(room)) if room and random.random() < 0.5 else "*")
                continue
            dim = fitting[0]
            unused.remove(dim)
            dummies[dim] = "xyz"[dim]
            last = max(extents[dim].value - 1, 0)
            scale = random.choice([scale for scale in (1, 1, 1, 1, -1, 2, -2, 3) if abs(scale) * last < max(room, 1)])
            offset = random.randint(0, min(3, max(room - 1 - abs(scale) * last, 0))) - min(scale, 0) * last
            subscripts.append(plus(dummies[dim] if scale == 1 else f"{scale} * {dummies[dim]}", offset))
        return f"{brackets(dummies)} with {target.name}{brackets(subscripts)}"
