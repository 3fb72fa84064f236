"""Loop nests and their references. Every iteration is enumerated, so bounds and independence are certain."""
import math
from collections import namedtuple

from arrays import MEMBERS, Size, operand, plus, volume

INDICES = "ijk"

# The rewriter refuses a loop that is independent only while its run-time sizes are tiny. So nests are also enumerated
# with roomy sizes, under this time step.
ROOMY = -1

# The same integer expression in both languages.
Term = namedtuple("Term", "c python")

# `guard` is a C condition, or empty. `touched()` pairs each point at which it holds with the element named there.
Reference = namedtuple("Reference", "array subscripts member guard touched")


def term(text):
    """No operand of / or % may be negative, since the languages round those differently."""
    return Term(text, text.replace("/", "//"))


def select(condition, chosen, otherwise):
    return Term(f"{condition} ? {chosen} : {otherwise}", f"({chosen} if {condition} else {otherwise})")


def lvalue(reference):
    return reference.array.at(reference.subscripts) + reference.member


class Nest:
    """Loops over about the given extents. A point is (t, i, j, k) cut to a depth, where t is the time step."""

    def __init__(self, scene, extents):
        self.scene, self.random, self.extents = scene, scene.random, extents
        self.depth = len(extents)
        self.oddness = self.random.choice([0, 0.15, 0.3, 0.5])
        self.index_type = self.random.choice(["int", "int", "long"])
        self.headers, self.points = [], [[(t,) for t in range(ROOMY, scene.time_steps)]]
        self.store_levels = None  # what the subscripts of stores follow, if that is prescribed
        self.tables = {}  # the index arrays that subscripts may name
        for level in range(self.depth):
            self.add_level(level)

    def evaluate(self, python, depth, real_only=False):
        code = f"lambda {', '.join('t' + INDICES[:depth])}: ({python})"
        real, roomy = (eval(code, {"math": math, "one": 1, **names})
                       for names in (self.scene.values, self.scene.roomy_values))
        if real_only:
            return [real(*point) for point in self.points[depth] if point[0] != ROOMY]
        return [roomy(0, *point[1:]) if point[0] == ROOMY else real(*point) for point in self.points[depth]]

    def is_odd(self):
        return self.random.random() < self.oddness

    def add_level(self, level):
        random, index = self.random, INDICES[level]
        margin = random.choice([0, 0, 1, 1, 2] if self.extents[level].value > 5 else [0, 0, 0, 1])
        low, high = str(margin), plus(self.extents[level].text, -random.choice([margin, margin, 0]))
        step = random.choice([1] * 8 + [-1, -1, 2, 2, 3, -2])
        shape = random.random()
        if level and shape < 0.1 and self.extents[level].value > 4:
            low, step = f"{margin} + ({' + '.join(INDICES[:level])} + t) % 2", 2
        elif level and shape < 0.18:
            low = plus(INDICES[level - 1], random.randint(0, 1))
        elif level and shape < 0.26 and self.extents[level - 1].value <= self.extents[level].value:
            high = plus(INDICES[level - 1], random.randint(0, 1))
        elif shape > 0.9 and not self.extents[level].text[0].isdigit():
            low = plus("t", margin)
        last = f"{high} - 1"
        if step > 0:
            first, end, condition = low, high, random.choice([f"< {high}", f"< {high}", f"<= {last}"])
        else:
            first, end, condition = last, f"{low} - 1", random.choice([f">= {low}", f"> {low} - 1"])
        if abs(step) == 1 and random.random() < 0.1 and all(self.evaluate(f"{high} >= {low}", level)):
            condition = f"!= {end}"
        advance = {1: "++", -1: "--"}.get(step, f" {'+' if step > 0 else '-'}= {abs(step)}")
        if random.random() < 0.05:
            advance = f" += {step} * one"
        self.headers.append(f"{index} = {first}; {index} {condition}; {index}{advance}")
        ranges = self.evaluate(f"range({first}, {end}, {step})", level)
        self.points.append([(*point, value) for point, values in zip(self.points[level], ranges) for value in values])

    def header(self, level, declares=True):
        return f"for ({self.index_type + ' ' if declares else ''}{self.headers[level]}) {{"

    def periodic(self, index, extent):
        n, shift = operand(extent.text), self.random.choice([1, 1, 2, 5])
        return self.random.choice([
            term(f"({index} + {shift}) % {n}"), term(f"({index} + {n} - 1) % {n}"), term(f"({index} - 1 + {n}) % {n}"),
            term(f"({index} + t) % {n}"), term(f"({index} + {n} / 2) % {n}"), term(f"(2 * {index}) % {n}"),
            select(f"{index} == 0", f"{n} - 1", f"{index} - 1"), select(f"{index} + 1 < {n}", f"{index} + 1", "0"),
            select(f"{index} == {n} - 1", "0", f"{index} + 1"),
            select(f"{index} < {shift}", f"{index} - {shift} + {n}", f"{index} - {shift}"),
            select(f"{index} > 0", f"{index} - 1", "0"), select(f"{index} < {n} - 1", f"{index} + 1", index)])

    def peculiar(self, i, n):
        """Subscripts that are not what they would be in mathematics, or that hide behind a function."""
        return self.random.choice([
            Term(f"({i} - 3) / 2 + 1", f"int(({i} - 3) / 2) + 1"), Term(f"({i} - 1) / 2", f"int(({i} - 1) / 2)"),
            Term(f"({i} - 2) % {n} + 2", f"int(math.fmod({i} - 2, {n})) + 2"),
            Term(f"(({i} - 2) % {n} + {n}) % {n}", f"({i} - 2) % {n}"),
            Term(f"(int)(((unsigned){i} - 1) % (unsigned){n})", f"({i} - 1) % 2 ** 32 % {n}"),
            Term(f"(unsigned char)({i} + 250)", f"({i} + 250) % 256"), Term(f"-{i} / -2", f"{i} // 2"),
            Term(f"abs({i} - 2)", f"abs({i} - 2)"), Term(f"MIN({i} + 2, {n} - 1)", f"min({i} + 2, {n} - 1)"),
            Term(f"MAX({i} - 1, 0)", f"max({i} - 1, 0)"), Term(f"{i} * one", i), Term(f"{i} + !{i}", f"{i} or 1"),
            term(f"({i} + 1) & 7"), term(f"({i} - 1) & 15"), term(f"({i} - 1) >> 1"), term(f"{i} << 1"),
            term(f"{i} | 1"), term(f"{i} & ~1"), term(f"~{i} + {n}"), term(f"{i} - ({i} > 0)"),
            term(f"({n} - 1 - {i} % {n}) / 2"), term(f"{i} * (t - 1) + {n} / 2"), term(f"{i} / 2 * 2"),
            select(f"{i} >= {n} / 2", f"{n} - 1 - {i}", f"2 * {i}"), select(f"{i} != 2", i, "0"),
            select(f"{i} % 2", f"{i} - 1", f"{i} + 1"), select(i, f"{i} - 1", f"{n} - 1")])

    def indirect(self, index, level, extent):
        table = self.scene.index_array(extent)
        if not table or max(self.evaluate(index, level + 1, real_only=True), default=0) >= extent.value:
            return term(index)
        self.tables[table.name] = table
        return term(f"{table.name}[{index}]")

    def subscript(self, level, depth, extent, is_store):
        """A subscript that mostly follows the index of `level`, which is None if there is none to follow."""
        random, n = self.random, operand(extent.text)
        if level is None or self.is_odd() and random.random() < 0.3:
            if not extent.value or random.random() < 0.4:
                level = random.randrange(depth)
            else:
                return term(random.choice(["0", f"{n} - 1", f"{n} / 2", f"t % {n}"]))
        index, other = INDICES[level], random.choice(INDICES[:depth])
        if not extent.value or not self.is_odd():
            return term(plus(index, random.choice([0] * (12 if is_store else 5) + [-1, -1, 1, 1, -2, 2, -3, 5])))
        kind = random.random()
        if kind < 0.4:
            return self.periodic(index, extent)
        if kind < 0.5:
            return self.indirect(index, level, extent)
        if kind < 0.7:
            return self.peculiar(index, n)
        return term(random.choice([
            f"{n} - 1 - {index}", f"{n} - {index}", f"2 * {index}", f"2 * {index} + 1", f"3 * {index} - 1",
            f"{index} / 2", f"({index} + 1) / 2", f"{index} / 3 + 1", f"{index} + t", f"{index} - t", f"{index} * t",
            f"{index} + {n} / 2", f"{index} + {other}", f"{index} - {other}", f"{index} ^ 1", f"{index} % 3",
            f"({index} * {index}) % {n}", f"{index} - {random.choice(self.scene.sizes).text}"]))

    def propose(self, array, depth, is_store):
        levels = [*range(depth), *[None] * (array.rank - depth)]
        if self.random.random() < (0.2 if array.rank == depth else 0.5):
            self.random.shuffle(levels)
        levels = is_store and self.store_levels or levels
        terms = [self.subscript(level, depth, extent, is_store) for level, extent in zip(levels, array.extents)]
        guards = []
        for each, extent in zip(terms, array.extents):
            values = self.evaluate(each.python, depth, real_only=True)
            guards += [f"{operand(each.c)} >= 0"] * (min(values, default=0) < 0)
            guards += [f"{operand(each.c)} < {extent.text}"] * (max(values, default=-1) >= extent.value)
        member = "." + self.random.choice(MEMBERS) if array.element.startswith("struct") else ""
        subscripts = [each.c for each in terms]
        if array.bias:
            subscripts[0] = plus(operand(subscripts[0]), -array.bias)
        return Reference(array, subscripts, member, " && ".join(guards),
                         lambda: self.touched(array, terms, member, depth))

    def touched(self, array, terms, member, depth):
        inside = " and ".join(f"0 <= ({each.python}) < {extent.text}" for each, extent in zip(terms, array.extents))
        places = self.evaluate(f"{array.position([each.python for each in terms])}, {inside}", depth)
        return [(point, (point[0], member, position))
                for point, (position, is_inside) in zip(self.points[depth], places) if is_inside or point[0] == ROOMY]

    def reference(self, arrays, depth, is_store=False, accept=lambda reference: True):
        """A reference to one of the arrays that `accept` takes, or None."""
        wants_guards = self.random.random() < 0.25
        for attempt in range(8):
            reference = self.propose(self.random.choice(arrays), depth, is_store)
            if (not reference.guard or wants_guards or attempt > 5) and accept(reference):
                return reference
        return None


class Stores:
    """Which iteration of a nest's `parallel` outer levels writes each element. Stores come before reads."""

    def __init__(self, parallel):
        self.length, self.writers = parallel + 1, {}

    def allows(self, reference):
        writers = self.writers.get(reference.array.storage)
        return not writers or all(one == other for point, element in reference.touched()
                                  for one, other in zip(point, writers.get(element, ())))

    def add(self, reference):
        own = {}
        for point, element in reference.touched():
            if own.setdefault(element, point[:self.length]) != point[:self.length]:
                return False
        if not self.allows(reference):
            return False
        writers = self.writers.setdefault(reference.array.storage, {})
        for element, writer in own.items():
            writers[element] = max(writer, writers.get(element, ()), key=len)
        return True


def extents_around(scene, array):
    """The extents of a nest that is mostly about this array."""
    random, extents = scene.random, list(array.extents)
    if len(extents) < scene.rank and volume(extents).value < 200 and random.random() < 0.3:
        extents.append(random.choice([*scene.sizes, Size("3", 3)]))
    elif len(extents) > 1 and random.random() < 0.1:
        extents.pop()
    return extents
