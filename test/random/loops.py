"""The bodies of `independent`, `forall` and sequential loops."""
from arrays import Size, brackets
from nests import INDICES, Nest, Stores, extents_around, lvalue

# The operator, the type and first value, and a statement that takes {e} into {s}.
REDUCTIONS = [
    ("+", "unsigned long", "t + 5", "{s} += {e};"), ("+", "unsigned", "9", "{s} = {s} + ({e});"),
    ("+", "int", "-4", "if (({e}) & 1) {s}++;"), ("-", "unsigned", "77", "{s} -= {e};"),
    ("+", "double", "0.5", "{s} += ({e}) % 64;"), ("*", "unsigned", "3", "{s} *= ({e}) | 1;"),
    ("^", "unsigned char", "6", "{s} ^= {e};"), ("|", "unsigned long", "2", "{s} |= 1ul << ({e}) % 61;"),
    ("&", "unsigned long", "~4ul", "{s} &= ~(1ul << ({e}) % 61);"), ("&&", "int", "1", "{s} = {s} && ({e}) % 50;"),
    ("||", "int", "0", "{s} = {s} || ({e}) % 50 == 0;"), ("max", "double", "-1", "{s} = fmax({s}, ({e}) % 9973);"),
    ("max", "unsigned", "10", "if (({e}) % 9973 > {s}) {s} = ({e}) % 9973;"),
    ("min", "long", "5000", "{s} = MIN({s}, (long)(({e}) % 9973) - 99);")]


class Loop:
    """A nest about the first of `arrays`, which may use all of them. `lines` is a block's content."""

    def __init__(self, scene, number, arrays, extents=None):
        self.scene, self.random, self.number, self.arrays = scene, scene.random, number, arrays
        self.nest = Nest(scene, extents or extents_around(scene, arrays[0]))
        self.stores = Stores(0)  # those that limit what may be read
        self.written = {}

    def store(self, arrays, depth, accept):
        reference = self.nest.reference(arrays, depth, True, accept)
        if reference:
            self.written[reference.array.storage.name] = reference.array.storage
        return reference

    def read(self, depth):
        reference = self.nest.reference(self.arrays, depth, accept=self.stores.allows)
        if not reference:
            return "1u"
        return f"({reference.guard} ? {lvalue(reference)} : 7u)" if reference.guard else self.spell(reference, depth)

    def spell(self, reference, depth):
        return lvalue(reference)

    def value(self, depth, most=4):
        terms = [f"{self.random.randrange(3, 40, 2)}u * {self.read(depth)}"
                 for _ in range(self.random.randint(1, most))]
        return " + ".join([*terms, f"{self.random.choice(INDICES[:depth])} * 5u"])

    def condition(self, depth):
        return f"({self.value(depth, 1)}) % 7 < 4"

    def operator(self):
        return self.random.choice(["=", "=", "=", "+=", "^="])


class Independent(Loop):
    """Levels beyond `parallel` run in order. With no parallel level, the nest has no directive."""

    def __init__(self, scene, number, arrays, is_parallel):
        super().__init__(scene, number, arrays)
        random, depth = self.random, self.nest.depth
        self.parallel = random.choice([depth, depth, depth, random.randint(1, depth)]) if is_parallel else 0
        self.stores = Stores(self.parallel)
        self.before, self.clauses, self.results = [], [], []
        self.bodies = [[] for _ in range(depth + 1)]
        self.uses_locals = random.random() < 0.25
        self.is_c89 = random.random() < 0.25

        deepest = depth if self.parallel == depth or len(arrays[0].extents) == depth else self.parallel or depth
        plans = [(arrays[:1], deepest)] * (random.random() < 0.9)
        plans += [(arrays, random.choice([depth, depth, random.randint(1, depth)]))
                  for _ in range(random.choice([0, 0, 0, 1, 2]))]
        targets = [(self.store(choices, level, self.stores.add), level) for choices, level in plans]
        endings = [[] for _ in self.bodies]
        if random.random() < 0.1:
            level = random.randint(1, depth)
            self.bodies[level].append(f"if (!({self.condition(level)})) continue;")
        for target, level in targets:
            if target:
                self.assign(target, level, endings[level])
        extras = [self.reduce, self.reduce, self.locate, self.count, self.scatter, self.remember]
        for _ in range(random.choice([0, 0, 0, 1, 2]) if self.written else 2):
            random.choice(extras)(depth)
        self.lines = self.assemble(endings)

    def spell(self, reference, depth, is_store=False):
        """Sometimes goes through a function, or a local: a subscript, or a pointer to a row or an element."""
        array, subscripts = reference.array, reference.subscripts
        if not self.uses_locals or self.random.random() < 0.4:
            return lvalue(reference)
        name, kind, body = self.scene.program.name("local"), self.random.random(), self.bodies[depth]
        if kind < 0.15 and array.element == "unsigned" and not is_store:
            return f"get({array.row(subscripts)}, {subscripts[-1]})"
        if kind < 0.4 and array.rank > 1:
            body.append(f"{array.element} *{name} = {array.row(subscripts)};")
            return f"{name}[{subscripts[-1]}]{reference.member}"
        if kind < 0.6:
            body.append(f"{array.element} *{name} = &{array.at(subscripts)};")
            return f"(*{name}){reference.member}"
        if array.is_flat:
            body.append(f"long {name} = {array.flat_offset(subscripts)};")
            return f"{array.pointer}[{name}]{reference.member}"
        body += self.random.choice([
            [f"int {name} = {subscripts[0]};"], [f"int {name} = ({subscripts[0]}) - 1;", f"{name}++;"],
            [f"int {name} = 0;", f"if (({subscripts[0]}) != 0) {name} = {subscripts[0]};"],
            [f"{'short' if array.bias else 'size_t'} {name};", f"{name} = {subscripts[0]};"]])
        return array.at([name, *subscripts[1:]]) + reference.member

    def scalar(self, kind, first, stem="s"):
        name = self.scene.program.name(stem)
        self.before.append(f"{kind} {name} = {first};")
        self.results.append(f'note({self.number}, "{name}", {name});')
        return name

    def assign(self, target, level, ending):
        random, body, depth = self.random, self.bodies[level], self.nest.depth
        value, conditions = self.value(level), [target.guard] * bool(target.guard)
        if random.random() < 0.15:
            conditions.append(self.condition(level))
        destination = lvalue(target) if conditions else self.spell(target, level, True)
        if self.parallel <= level < depth and random.random() < 0.7:
            carried = self.scene.program.name("carried")
            body.append(f"unsigned {carried} = {value};")
            self.bodies[depth].append(f"{carried} = 3 * {carried} + {self.value(depth, 2)};")
            value, body = carried, ending
        elif level == depth and random.random() < 0.1:
            private = self.scene.program.name("private")
            self.before.append(f"unsigned {private}[2];")
            self.clauses.append(f"new({private})")
            body += [f"{private}[0] = {value};", f"{private}[1] = {private}[0] >> 3;"]
            value = f"{private}[i & 1]"
        prefix = f"if ({' && '.join(conditions)}) " if conditions else ""
        if target.array.element == "unsigned" and random.random() < 0.05:
            body.append(f"{prefix}put(&{destination}, {value});")
        else:
            body.append(f"{prefix}{destination} {self.operator()} {value};")

    def reduce(self, depth):
        operator, kind, first, statement = self.random.choice(REDUCTIONS)
        name = self.scalar(kind, first)
        self.clauses.append(f"reduction({self.random.choice(['', operator + ': '])}{name})")
        self.bodies[depth].append(statement.format(s=name, e=self.value(depth, 2)))

    def locate(self, depth):
        operator, relation, first = self.random.choice([("max", ">", 0), ("max", ">=", 2), ("min", "<", 9)])
        best, value = self.scalar("unsigned", first), f"({self.value(depth, 1)}) % 11"
        places = [self.scalar("long", -1) for _ in range(depth)]
        self.clauses.append(f"reduction({operator}loc: {', '.join([best, *places])})")
        self.bodies[depth] += [f"if ({value} {relation} {best}) {{", f"{best} = {value};",
                               *(f"{place} = {index};" for place, index in zip(places, INDICES)), "}"]

    def count(self, depth):
        name, length = self.scene.program.name("bins"), self.random.choice([1, 5, 23])
        self.before.append(f"unsigned {name}[{length}] = {{4}};")
        if self.random.random() < 0.5:
            self.before.append(f"#pragma hpf distribute {name}[{self.scene.mapper.format(length)}]")
        self.clauses.append(f"reduction({name})")
        self.bodies[depth].append(f"{name}[({self.value(depth, 1)}) % {length}] += i + 1;")
        self.results += [f"sum_int({name}, {length});", f'report({self.number}, "{name}");']

    def scatter(self, depth):
        """Adds into an array that the loop does not otherwise use."""
        arrays = [array for array in self.scene.arrays if array not in self.arrays and array.name not in self.written
                  and array.element.startswith("unsigned") and array.mapping and not array.is_table
                  and array.form != "whole"]
        target = self.store(arrays, depth, bool) if arrays and self.arrays[0] in self.scene.arrays else None
        if target:
            self.clauses.append(f"reduction(+: {target.array.pointer})")
            self.bodies[depth].append(f"if ({target.guard or 1}) {lvalue(target)} += {self.value(depth, 2)};")

    def remember(self, depth):
        prefix = f"if ({self.condition(depth)}) " if self.random.random() < 0.5 else ""
        self.bodies[depth].append(f"{prefix}{self.scalar('unsigned', 1, 'last')} = {self.value(depth, 1)};")

    def home(self):
        arrays = [array for array in self.arrays if array.mapping and array.form not in ("member", "whole")]
        if not arrays or self.random.random() > 0.15:
            return []
        reference = self.nest.reference(arrays, 1, accept=lambda reference: not reference.guard)
        if not reference:
            return []
        subscripts = [reference.subscripts[0], *(self.random.choice(["*", text]) for text in reference.subscripts[1:])]
        return [f"on home({reference.array.name}{brackets(subscripts)})"]

    def assemble(self, endings):
        nest, lines = self.nest, []
        if self.is_c89:
            self.before.append(f"{nest.index_type} {', '.join(f'{index} = -7' for index in INDICES[:nest.depth])};")
            self.results += [f'note({self.number}, "{index}", {index});' for index in INDICES[:nest.depth]]
        for level in range(nest.depth):
            if level < self.parallel and (level == 0 or self.random.random() < 0.4):
                lines.append(" ".join(["#pragma hpf independent", *self.clauses, *([] if level else self.home())]))
            lines += [nest.header(level, not self.is_c89), *self.bodies[level + 1]]
        for level in range(nest.depth, 0, -1):
            lines += [*endings[level], "}"]
        return [*self.before, *lines, *self.results]


class Accumulation(Loop):
    """Updates each element of a matrix for several values of a middle index, as a matrix product does."""

    def __init__(self, scene, number, arrays):
        rows, columns = arrays[0].extents
        count = scene.random.choice([3, 4, 7, 10])
        super().__init__(scene, number, arrays, [rows, Size(f"{count} * one", count), columns])
        self.stores, self.lines = Stores(1), []
        self.nest.store_levels = [0, 2]
        target = self.store(arrays[:1], 3, lambda reference: not reference.guard and self.stores.add(reference))
        if target:
            update = self.random.choice(["+=", f"= 3u * {lvalue(target)} +"])
            self.lines = ["#pragma hpf independent", *map(self.nest.header, range(3)),
                          f"{lvalue(target)} {update} {self.value(3, 2)};", *"}}}"]


class Forall(Loop):
    """Its plain twin runs the nest twice for each assignment: to keep the values, and to store them."""

    def __init__(self, scene, number, arrays):
        super().__init__(scene, number, arrays)
        random, depth = self.random, self.nest.depth
        self.twin, self.recalled = [], []
        outer = self.assignment(arrays, 1, "1") if depth > 1 and random.random() < 0.15 else []
        inner = []
        if random.random() < 0.25:
            value = self.value(depth, 2)
            self.sweep(depth, f"kept[1][p] = {value};")
            self.recalled = ["unsigned d = kept[1][p];"]
            inner.append(f"unsigned d = {value};")
        for statement in range(random.choice([1, 1, 1, 2, 3])):
            targets = arrays if statement else arrays[:1]
            if random.random() < 0.7:
                inner += self.assignment(targets, depth, "1")
                continue
            condition = self.condition(depth)
            self.sweep(depth, f"kept[2][p] = {condition};")
            inner += [f"if ({condition}) {{", *self.assignment(targets, depth, "kept[2][p]")]
            if random.random() < 0.5:
                inner += ["} else {", *self.assignment(arrays, depth, "!kept[2][p]")]
            inner.append("}")
        headers = [self.nest.header(level) for level in range(depth)]
        self.lines = ["#ifdef __HPF__", "#pragma hpf forall", headers[0], *outer, *headers[1:], *inner, *"}" * depth,
                      "#else", *self.twin, "#endif"] if self.written else []

    def sweep(self, depth, statement):
        self.twin += ["p = 0;", *(self.nest.header(level) for level in range(depth)), *self.recalled, statement, "p++;",
                      *"}" * depth]

    def assignment(self, arrays, depth, mask):
        target = self.store(arrays, depth, lambda reference: not reference.guard and Stores(depth).add(reference))
        if not target:
            return []
        value, operator = self.value(depth) + " + d" * bool(self.recalled), self.operator()
        self.sweep(depth, f"if ({mask}) kept[0][p] = {value};")
        self.sweep(depth, f"if ({mask}) {lvalue(target)} {operator} kept[0][p];")
        return [f"{lvalue(target)} {operator} {value};"]
