"""C's arithmetic types, and random expressions that mix them without overflow or rounding.

A finite floating-point value is a small multiple of 1/4, so a sum of a few thousand is exact even as a `float`.
"""
from collections import namedtuple


class Type(namedtuple("Type", "name bits kind")):
    @property
    def is_real(self):
        return self.kind == "real"

    @property
    def wraps(self):
        """Whether any integer may be stored in a variable of this type."""
        return self.kind == "unsigned" or self.bits < 32

    @property
    def limit(self):
        """No element of an array is larger in magnitude."""
        return 2 ** self.bits if self.wraps else SMALL if self.is_real else 2 ** (self.bits - 12)

    def holds(self, other):
        """Whether each value of the other type is one of this type."""
        if self.is_real:
            return other.bits <= self.bits if other.is_real else other.bits <= self.bits // 2
        return self.bits >= other.bits if self.kind == other.kind else (
            self.kind == "signed" and other.kind == "unsigned" and self.bits > other.bits)


SMALL = 1000
BOOL, CHAR, BYTE = Type("_Bool", 1, "unsigned"), Type("signed char", 8, "signed"), Type("unsigned char", 8, "unsigned")
SHORT, HALF = Type("short", 16, "signed"), Type("unsigned short", 16, "unsigned")
INT, UNSIGNED = Type("int", 32, "signed"), Type("unsigned", 32, "unsigned")
LONG, SIZE = Type("long", 64, "signed"), Type("size_t", 64, "unsigned")
FLOAT, DOUBLE, EXTENDED = Type("float", 32, "real"), Type("double", 64, "real"), Type("long double", 128, "real")
INTEGERS = [BOOL, CHAR, BYTE, SHORT, HALF, INT, INT, INT, UNSIGNED, LONG, LONG, SIZE]
REALS = [FLOAT, FLOAT, DOUBLE, DOUBLE, DOUBLE, DOUBLE, EXTENDED]
TYPES = INTEGERS + REALS

# `bound` limits the magnitude of a finite value. A special one may also be a NaN or infinite.
Value = namedtuple("Value", "text type bound is_special", defaults=[False])

# A scalar part of an element. One that is not writable shows the bits of another.
Field = namedtuple("Field", "suffix type is_special is_writable", defaults=[False, True])

# `members` is empty for a scalar.
Element = namedtuple("Element", "name fields members", defaults=[""])

AGGREGATES = [
    Element("struct body", [Field(".tag", CHAR), Field(".mass", DOUBLE, True), Field(".on", BOOL), Field(".id", INT)],
            "signed char tag; double mass; _Bool on; int id;"),
    Element("struct link", [Field(".end[0]", SHORT), Field(".end[1]", SHORT), Field(".at.x", FLOAT)],
            "short end[2]; struct { float x; } at;"),
    Element("struct flags", [Field(".low", BYTE), Field(".high", CHAR), Field(".count", LONG)],
            "unsigned low : 5; signed high : 6; long count;"),
    Element("union word", [Field(".all", UNSIGNED), Field(".half[1]", HALF), Field(".byte[2]", CHAR)],
            "unsigned all; unsigned short half[2]; signed char byte[4];"),
    Element("union number", [Field(".real", DOUBLE), Field(".bits", SIZE, is_writable=False)],
            "double real; size_t bits;"),
]

SPECIALS = ["NAN", "NAN", "INFINITY", "-INFINITY", "-0.0f"]


def scalar(kind, is_special=False):
    return Element(kind.name, [Field("", kind, is_special and kind.is_real)])


def common(*types):
    """The usual arithmetic conversions."""
    return max([INT, *types], key=lambda each: (each.is_real, each.bits, each.kind == "unsigned"))


def load(place, field):
    return Value(place + field.suffix, field.type, field.type.limit, field.is_special)


def small(value, limit=SMALL):
    if value.bound <= limit:
        return value
    if value.type.is_real:
        return Value(f"fold({value.text}, {limit})", DOUBLE, limit, value.is_special)
    return Value(f"({value.text} % {limit})", common(value.type), limit)


def finite(value):
    return value._replace(text=f"finite_or_7({value.text})", type=DOUBLE, bound=max(value.bound, 7),
                          is_special=False) if value.is_special else value


def integer(value):
    return Value(f"(int){finite(value).text}", INT, max(value.bound, 7)) if value.type.is_real else value


def storable(value, field):
    """The value, made fit for an assignment to the field."""
    kind = field.type
    if kind == BOOL:
        return value
    if kind.is_real:
        return small(value if field.is_special else finite(value))
    if kind.wraps:
        return integer(value)
    return small(finite(value), kind.limit)


def combine(left, operator, right):
    kind = common(left.type, right.type)
    if kind.kind == "unsigned":
        return Value(f"({left.text} {operator} {right.text})", kind, kind.limit)
    if operator == "*":
        right = small(integer(right), 5)
    left, right = (small(each, 4 * SMALL if kind.is_real else 2 ** (kind.bits - 8)) for each in (left, right))
    bound = left.bound * right.bound if operator == "*" else 2 * max(left.bound, right.bound)
    kind = common(left.type, right.type)
    return Value(f"({left.text} {operator} {right.text})", kind, kind.limit if kind.wraps else bound,
                 left.is_special or right.is_special)


class Expressions:
    """`leaf()` gives the values that expressions are made of."""

    def __init__(self, random, leaf):
        self.random, self.leaf = random, leaf

    def constant(self, kind):
        number = self.random.choice([0, 0, 1, 1, 2, 5, 100, -1, -7, -100])
        if kind.is_real:
            return Value(f"({kind.name}){number / self.random.choice([1, 4, -1])}", kind, 100)
        return Value(f"({kind.name}){number}", kind, kind.limit if kind.kind == "unsigned" else 100)

    def condition(self):
        random, value = self.random, self.leaf()
        forms = [f"{value.text} {random.choice(['<', '>', '<=', '>=', '!='])} {self.leaf().text}",
                 f"{value.text} > {random.choice([0, 3, 40, 95])}", f"!{value.text}"]
        if value.type.is_real:
            forms += [f"!!isnan({value.text})", f"{value.text} != {value.text}", f"!({value.text} < 9)"]
        else:
            forms += [f"{value.text} % {random.choice([2, 3, 29])} == 1"]
        return f"({random.choice(forms)})"

    def value(self, depth=2):
        random = self.random
        if not depth or random.random() < 0.3:
            return self.leaf()
        one, kind = self.value(depth - 1), random.random()
        other = self.value(depth - 1) if random.random() < 0.7 else self.constant(random.choice(TYPES))
        if kind < 0.45:
            return combine(one, random.choice("++--*"), other)
        if kind < 0.53:
            return combine(integer(one), random.choice("&|^"), integer(other))
        if kind < 0.65:
            one, other = small(one), small(other)
            both = common(one.type, other.type)
            return Value(f"({self.condition()} ? {one.text} : {other.text})", both,
                         both.limit, one.is_special or other.is_special)
        if kind < 0.7:
            return Value(self.condition(), INT, 1)
        if kind < 0.82:
            target = random.choice(TYPES)
            text = storable(one, Field("", target, True)).text
            return Value(f"({target.name}){text}", target, target.limit, one.is_special and target.is_real)
        if one.type.is_real:
            text = random.choice(["fabs({})", "(-fabs({}))", "floor({})", "({} * 0.0)", "(-(double){})"])
            return Value(text.format(f"(double){one.text}" if one.type == EXTENDED else one.text), DOUBLE,
                         one.bound + 1 if "floor" in text else one.bound, one.is_special)
        return one._replace(text=f"({one.text} {random.choice(['/ 3', '>> 1', '% 7'])})", type=common(one.type))
