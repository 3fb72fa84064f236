"""Steps whose loops store to arrays of any type, directly or by way of private variables."""
import re

from step import INDEPENDENT
from values import (DOUBLE, INT, INTEGERS, TYPES, UNSIGNED, Field, Value, combine, finite, integer, load, scalar, small,
                    storable)


def elements(step):
    array = step.target()
    body = [step.assign(step.at(array), step.field(array)) for _ in range(step.choose(1, 1, 2))]
    if step.chance(0.3):
        body = [f"if {step.condition()} {{", *body, "} else {", step.assign(step.at(array), step.field(array)), "}"]
    return step.loop(body, step.choose(INDEPENDENT, INDEPENDENT, "", "#pragma hpf forall"))


def members(step):
    """An iteration stores to one member of a struct, and reads another from its neighbor."""
    array, step.margin = step.target(), 1
    field = step.field(array)
    others = [other for other in array.parts.fields if other != field and array.element.startswith("struct")]
    source = load(step.at(array, step.choose("i - 1", "i + 1")), step.choose(*others)) if others else (
        load(step.at(array), step.choose(*array.parts.fields)))
    return step.loop([step.assign(step.at(array), field, combine(source, "-", step.value(1)))],
                     step.choose(INDEPENDENT, ""))


def whole(step):
    array = step.target()
    body = [f"{array.element} copy = {step.at(array)};", step.assign("copy", step.field(array)),
            f"{step.at(array)} = copy;"]
    if step.chance(0.5):
        body = [f"{array.element} *at = &{step.at(array)};", step.update("(*at)", step.field(array), "at[0]")]
    return step.loop(body, step.choose(INDEPENDENT, ""))


def bits(step):
    array, value = step.target(), finite(step.value(1)).text
    body = step.choose(["union { float real; unsigned bits; } pun;", f"pun.real = {value};"],
                       [f"float real = {value};", "struct { unsigned bits; } pun;", "memcpy(&pun.bits, &real, 4);"])
    return step.loop([*body, step.assign(step.at(array), step.field(array), Value("pun.bits", UNSIGNED, 2 ** 32))])


def last(step):
    array, field = step.target(), Field("", step.choose(*TYPES), True)
    field = field._replace(is_special=field.type.is_real)
    body = [step.assign("last", field), step.assign(step.at(array), step.field(array), load("last", field))]
    if step.chance(0.5):
        body = [f"if {step.condition()} {{", *body, "}"]
    return [f"{field.type.name} last = 1;", *step.loop(body, step.choose(INDEPENDENT, "")), *step.show("last")]


def compound(step):
    """Operators that convert twice. Only types that cannot overflow keep their results."""
    array = step.target()
    field = step.field(array)
    place, value = step.at(array) + field.suffix, small(step.value(1), 100)
    if field.type.wraps:
        operand = integer(value).text
        body = [step.choose(f"{place} {step.choose(*'+-*^|&')}= {operand};", f"{place}++;", f"--{place};",
                            f"{place} /= 2.5;", f"{place} >>= 1;")]
    else:
        value = value if field.is_special else finite(value)
        body = [step.choose(f"{place} {step.choose(*'+-')}= {value.text};", f"{place}++;", f"{place} *= -2;"),
                step.assign(step.at(array), field, load(step.at(array), field)._replace(bound=2 ** 62))]
    return step.loop(body, step.choose(INDEPENDENT, INDEPENDENT, "", "#pragma hpf forall"))


def control(step):
    array = step.target()
    one, other = (step.assign(step.at(array), step.field(array), step.value(1)) for _ in range(2))
    count, label = f"(unsigned){integer(step.value(1)).text} % 4", f"next{step.number}"
    return step.loop(step.choose(
        [f"switch ({count}) {{", "case 0:", one, "case 1:", "break;", "case 2:", "continue;", "default:", other, "}"],
        [f"int left = {count};", "while (left--) {", f"if {step.condition()} break;", one, "}"],
        [f"if {step.condition()} goto {label};", one, f"{label}:", f"if (i % 2) {other}"],
        [f"{step.condition()} && ({one[:-1]});", f"i % 3 ? (void)0 : (void)({other[:-1]});"],
        [f"int k = 0, own[2] = {{{count}, i}};", "do {", one, "} while (++k < own[0]);"]),
        step.choose(INDEPENDENT, INDEPENDENT, ""))


def index(step):
    """The index has any type, may lie near the end of its range, and is read after the loop."""
    array, count = step.target(), step.extents[0].value
    kind = step.choose(*(each for each in INTEGERS if 2 ** (each.bits - 1) > count + 4))
    top = 2 ** (kind.bits - (kind.kind == "signed")) - 1
    first = step.choose(3, top - count - 3, top // 2 - count // 2, -top + 2 if kind.kind == "signed" else 3)
    header = step.choose("x = low; x < high; x++", "x = low; x != high; ++x", "x = low; x <= high - 1; x += 3",
                         "x = high - 1; x >= low; x -= 2", "x = low; high > x; x = x + 1")
    inner = [f"for (int j = 0; j < {size.text}; j++)" for size in step.extents[1:]]
    step.margin = 0
    statement = step.assign(step.at(array), step.field(array))
    body = step.choose(["int i = x - low;", *inner, statement],
                       [*inner, re.sub(r"\bi\b", "(int)(x - low)", statement)])
    return [f"{step.choose('', 'const ')}{kind.name} low = {first}{'u' * (first > 0)}, high = low + {step.n};",
            f"{kind.name} x;", *step.choose([INDEPENDENT], [INDEPENDENT], []), f"for ({header}) {{", *body, "}",
            *step.show("x")]


def old_values(step):
    """A `forall` that reads what it overwrites, and its plain twin."""
    array, step.margin = step.target(), 0
    field = step.field(array)
    source = step.at(array, step.choose(f"(i + 1) % {step.n}", f"{step.n} - 1 - i", "i / 2", "0"))
    value = storable(combine(load(source, field), "+", step.value(1)), field).text
    mask, kept = step.choose("", f"if ({source}{field.suffix} > 1) "), f"old[i][{step.indices[-1]} * {array.rank - 1}]"
    whole_loop = [f"for (int {each} = 0; {each} < {size.text}; {each}++)"
                  for each, size in zip(step.indices, step.extents)]
    place = step.at(array) + field.suffix
    return ["#ifdef __HPF__", "#pragma hpf forall", *whole_loop, f"    {mask}{place} = {value};", "#else",
            f"{array.element} (*old)[{step.extents[-1].text}] = calloc({step.n}, sizeof *old);",
            *whole_loop, "{", f"{kept} = {step.at(array)};", f"{mask}{kept}{field.suffix} = {value};", "}",
            *whole_loop, f"    {step.at(array)} = {kept};", "free(old);", "#endif"]


def environment(step):
    """The rounding mode goes into the loop; exception flags and errno come out of it."""
    array, lines = step.declare(scalar(DOUBLE))
    value, rare = finite(small(step.value(1))).text, f"i == {step.hidden(step.random.randrange(step.extents[0].value))}"
    before, value, after = step.variant({
        "rounding": ("fesetround(FE_UPWARD);", f"nearbyint({value} / (3.0 + one))", ["fesetround(FE_TONEAREST);"]),
        "flags": ("feclearexcept(FE_ALL_EXCEPT);", f"1.0 / !({rare})", step.show("!fetestexcept(FE_DIVBYZERO)")),
        "errno": ("errno = 0;", f"sqrt({rare} ? -1 : 1 + i)", step.show("errno"))})
    return [*lines, *step.fill(array), before, *step.loop([f"{step.at(array)} = {value};"]), *after,
            *step.check(array), *step.release(array)]


def store(step):
    step.margin = step.choose(0, 0, 1, 2)
    return step.variant({each.__name__: each for each in (elements, members, whole, bits, last, compound, control,
                                                          index, old_values, environment)})(step)


def private(step):
    """The variable may hold values from before the loop, and may be read after it."""
    array, field = step.target(), Field("", step.choose(*TYPES))
    kind, storage = field.type.name, step.choose("", "", "static ")
    size = "4" if storage else step.choose("4", "4", "3 + one")
    declaration, places = step.variant({
        "array": (f"{kind} w[{size}];", ["w[0]", "w[3]", "w[1]"]),
        "matrix": (f"{kind} w[2][{size}];", ["w[1][3]", "w[0][0]", "w[one][1]"]),
        "struct": (f"struct {{ {kind} x, y, z[2]; }} w;", ["w.x", "w.z[1]", "w.y"]),
        "scalar": (f"{kind} w;", ["w"]),
        "address": ("double w;", ["w"])})
    preset = [place for place in places[1:] if step.chance(0.5)]
    if step.kind.endswith("address"):
        field = Field("", DOUBLE)
        body = [f"modf({small(finite(step.value())).text}, &w);"]
    else:
        body = [step.assign(place, field, step.value(1)) for place in places if place not in preset]
    total = Value("1", INT, 1)
    for place in places:
        total = combine(total, "+", small(load(place, field)))
    body.append(step.assign(step.at(array), step.field(array), total))
    directive = INDEPENDENT + step.choose(" new(w)", " new(w)", " new(w)", " private(w)",
                                          f"\n#pragma omp parallel for {'first' * bool(preset)}private(w)")
    step.may_fail = "omp" not in directive and step.chance(0.25)
    step.kind += "/omp" * ("omp" in directive) + "/preset" * bool(preset) + "/read" * step.may_fail
    return [storage + declaration, *(f"{place} = {step.random.randint(1, 99)};" for place in places),
            *step.loop(body, directive), *step.show(*places) * step.may_fail]
