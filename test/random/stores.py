"""Steps whose loops store to arrays of any type, directly or by way of private variables."""
from step import INDEPENDENT
from values import DOUBLE, INT, TYPES, UNSIGNED, Field, Value, combine, finite, load, small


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


def store(step):
    step.margin = step.choose(0, 0, 1, 2)
    return step.variant({"elements": elements, "members": members, "whole": whole, "bits": bits, "last": last})(step)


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
