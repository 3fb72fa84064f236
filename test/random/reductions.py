"""Steps that reduce, in many spellings, with terms of other types than the variable."""
from collections import namedtuple

from arrays import Size
from step import INDEPENDENT
from values import (BOOL, DOUBLE, INT, INTEGERS, REALS, SIZE, SPECIALS, TYPES, Field, common, finite, integer, scalar,
                    small, storable)

# `statement` has {s} for the variable, and `shown` for what is printed of it.
Reduction = namedtuple("Reduction", "operator type statement shown", defaults=["{s}"])


def total(step):
    kind = step.choose(*TYPES)
    terms = [step.value(step.choose(0, 1, 2)) for _ in range(2)]
    if kind == INT and step.chance(0.1):
        terms, step.may_fail = [finite(term) for term in terms], True
    elif not kind.is_real:
        terms = [integer(term) for term in terms]
    step.may_fail |= kind == BOOL
    e, f = (term.text if kind.kind == "unsigned" else small(term).text for term in terms)
    return Reduction("+", kind, step.choose(
        f"{{s}} += {e};", f"{{s}} += {e};", f"{{s}} -= {e};", f"{{s}} = {{s}} + {e};", f"{{s}} = {e} + {{s}} - {f};",
        f"{{s}} = ({{s}} - {e}) + {f};", f"if {step.condition()} {{s}}++;", f"if {step.condition()} --{{s}};",
        f"if {step.condition()} {{s}} += {e}; else {{s}} -= {f};"))


def product(step):
    """Few factors are not 1 or -1, so none overflows."""
    kind = step.choose(*TYPES)
    factor = f"({step.condition()} ? -1 : 1)"
    if kind.kind == "unsigned":
        factor = f"((unsigned){integer(step.value(1)).text} | 1)"
    elif kind.is_real:
        rare = step.choose("2", "0.5f", "0", *SPECIALS)
        factor = f"({' + '.join(step.indices)} == {step.random.randrange(9)} ? {rare} : {factor})"
    return Reduction("*", kind, step.choose(f"{{s}} *= {factor};", f"{{s}} = {{s}} * {factor};",
                                            f"{{s}} = {factor} * {{s}};"))


def bitwise(step):
    operator, kind, e = step.choose(*"&|^"), step.choose(*INTEGERS), integer(step.value(1)).text
    if operator != "^" and step.chance(0.6):
        e = f"{'~' * (operator == '&')}({step.condition()} << i % 11)"
    step.may_fail |= kind == BOOL and operator == "^"
    return Reduction(operator, kind, step.choose(f"{{s}} {operator}= {e};", f"{{s}} = {{s}} {operator} {e};",
                                                 f"{{s}} = {e} {operator} {{s}};"))


def logical(step):
    operator, e = step.choose("&&", "||"), step.choose(step.condition(), step.value(1).text)
    rare = f"(i == {step.random.randrange(40)} && {e})"
    e = step.choose(e, "!" * (operator == "&&") + rare)
    return Reduction(operator, step.choose(*TYPES), step.choose(
        f"{{s}} = {{s}} {operator} {e};", f"{{s}} = {e} {operator} {{s}};",
        f"if ({e}) {{s}} = 1;" if operator == "||" else f"if (!{e}) {{s}} = 0;"))


def candidate(step):
    """A variable's type and a term for it. If a conversion may change a value, the order may matter."""
    value = step.value(step.choose(0, 0, 1, 2))
    kind = step.choose(value.type, value.type, step.choose(*TYPES))
    if value.type.is_real and not kind.is_real:
        kind, value = INT, finite(value)
    step.may_fail |= not (kind.holds(value.type) and common(kind, value.type).holds(kind))
    return kind, value


def extreme(step):
    (kind, value), operator = candidate(step), step.choose("max", "min")
    e, (over, under) = value.text, "><" if operator == "max" else "<>"
    over, under = (sign + step.choose("", "", "=") for sign in (over, under))
    pair = step.choose(f"{{s}}, {e}", f"{e}, {{s}}")
    spelling = step.variant({name: name for name in ["if", "select", "macro", "function", "libm"]})
    if spelling == "libm" and kind.is_real:
        suffix = {32: "f", 64: "", 128: "l"}[kind.bits]
        # C lets fmax and fmin return either zero.
        return Reduction(operator, kind, f"{{s}} = f{operator}{suffix}({pair});", "{s} + 0.0")
    if spelling == "function":
        name, own = step.name(operator), kind if kind.is_real else step.choose(kind, kind, *INTEGERS[::4])
        step.may_fail |= own != kind
        step.function(f"{own.name} {name}({own.name} a, {own.name} b)",
                      step.choose([f"return a {over} b ? a : b;"], [f"if (a {under} b)", "    return b;", "return a;"]),
                      step.file)
        return Reduction(operator, kind, f"{{s}} = {name}({pair});")
    return Reduction(operator, kind, step.choose(*{
        "if": [f"if ({e} {over} {{s}}) {{s}} = {e};", f"if ({{s}} {under} {e}) {{s}} = {e};"],
        "select": [f"{{s}} = {e} {over} {{s}} ? {e} : {{s}};", f"{{s}} = {{s}} {over} {e} ? {{s}} : {e};",
                   f"{{s}} = {e} {under} {{s}} ? {{s}} : {e};"],
    }.get(spelling, [f"{{s}} = {operator.upper()}({pair});"])))


def start(step, kind):
    extremes = SPECIALS if kind.is_real else [] if kind.bits >= 32 else ["127"]
    return step.choose(*[step.expressions.constant(kind).text] * 8, *extremes)


def directive(step, operator, name, is_optional=False):
    """`is_optional` says that the loop implies the reduction."""
    clauses = [f" reduction({name})", f" reduction({operator}: {name})"] * 3 + [""] * 4 * is_optional
    if name == "s":
        clauses.append(f"\n#pragma omp parallel for reduction({operator}: s)")
    clause = step.choose(*clauses)
    step.kind += "/omp" * ("omp" in clause)
    return "" if step.chance(0.12) else INDEPENDENT + clause


def into_scalar(step, reduction):
    kind = reduction.type.name
    name, lines = step.choose(*[("s", [f"{kind} s;"])] * 4, ("s", [f"static {kind} s;"]),
                              ("all.s", [f"struct {{ char before; {kind} s; }} all;"]),
                              ("to->s", [f"struct {{ {kind} s; }} all, *to = &all;"]),
                              ("*to", [f"{kind} s, *to = &s;"]), (step.variable(kind, "s"), []))
    place = f"({name})" if name == "*to" else name
    body = [reduction.statement.format(s=place)]
    if step.chance(0.2):
        body.insert(0, f"if {step.condition()} continue;")
    return [*lines, f"{name} = {start(step, reduction.type)};",
            *step.loop(step.stores + body, directive(step, reduction.operator, name)),
            *step.show(reduction.shown.format(s=place))]


def into_array(step, reduction):
    count = step.choose(1, 3, 7, 20)
    size = Size(step.choose(str(count), step.hidden(count)), count)
    array, lines = step.declare(scalar(reduction.type), [size], mapped=0.4)
    key = step.choose(f"i % {count}", f"(unsigned){integer(step.value(1)).text} % {count}", f"i * {count} / {step.n}")
    body = step.choose([reduction.statement.format(s=f"{array.name}[{key}]")],
                       [f"int key = {key};", reduction.statement.format(s=f"{array.name}[key]")])
    each = f"for (int k = 0; k < {count}; k++)"
    is_optional = reduction.operator not in ("&&", "||")
    odd, even = (start(step, reduction.type) for _ in range(2))
    return [*lines, each, f"    {array.name}[k] = k % 2 ? {odd} : {even};",
            *step.loop(step.stores + body, directive(step, reduction.operator, array.name, is_optional)),
            each, "    " + step.show(reduction.shown.format(s=f"{array.name}[k]"))[0], *step.release(array)]


def into_members(step, reduction):
    """One member of each struct of an unmapped array, without a clause."""
    if reduction.operator in ("&&", "||"):
        return into_array(step, reduction)
    each = "for (int k = 0; k < 5; k++)"
    return [f"struct {{ short other; {reduction.type.name} s; }} cell[5];", each,
            f"    cell[k].other = k, cell[k].s = {start(step, reduction.type)};",
            *step.loop([*step.stores, "int key = i * 3 % 5;", reduction.statement.format(s="cell[key].s")]),
            each, "    " + step.show(reduction.shown.format(s="cell[k].s"))[0], *step.show("cell[4].other")]


OPERATORS = {"sum": total, "product": product, "bitwise": bitwise, "logical": logical, "extreme": extreme}


def several(step):
    """Reductions that share a loop, in variables or in the members of one struct."""
    chosen = [step.variant(OPERATORS)(step) for _ in range(step.choose(2, 3))]
    declarations, prefix = " ".join(f"{each.type.name} s{k};" for k, each in enumerate(chosen)), step.choose("", "all.")
    names = [f"{prefix}s{k}" for k in range(len(chosen))]
    loop = step.loop([each.statement.format(s=name) for each, name in zip(chosen, names)],
                     f"{INDEPENDENT} reduction({', '.join(names)})")
    if len(step.extents) == 2 and step.chance(0.5):
        loop.insert(2, loop[0])
    return [f"struct {{ {declarations} }} all;" if prefix else declarations,
            *(f"{name} = {start(step, each.type)};" for each, name in zip(chosen, names)), *loop,
            *step.show(*(each.shown.format(s=name) for each, name in zip(chosen, names)))]


def reduction(step):
    step.margin, step.stores = step.choose(0, 0, 1), []
    if step.chance(0.25):
        array = step.target()
        step.stores = [step.assign(step.at(array), step.field(array))]
    chosen = step.variant(OPERATORS)(step)
    places = {"array": into_array, "members": into_members} if step.chance(0.3) else {"array": into_array}
    return step.variant({"scalar": into_scalar} if step.chance(0.55) else places)(step, chosen)


def location(step):
    (kind, value), operator = candidate(step), step.choose("max", "min")
    sign = (">" if operator == "max" else "<") + step.choose("", "=")
    places = [f"at_{index}" for index in step.indices]
    body = [f"if ({value.text} {sign} s) {{", f"s = {value.text};",
            *(f"at_{index} = {index};" for index in step.indices), "}"]
    clause = f"{INDEPENDENT} reduction({operator}loc: s, {', '.join(places)})"
    return [f"{kind.name} s = {start(step, kind)};",
            f"{step.choose(INT, SIZE, DOUBLE).name} {', '.join(f'{place} = -1' for place in places)};",
            *step.loop(body, step.choose(clause, clause, clause, "")), *step.show("s", *places)]


def complex_sum(step):
    kind = step.choose(*REALS)
    real, imaginary = (storable(step.value(1), Field("", kind)).text for _ in range(2))
    return [f"{kind.name} _Complex s = 1;",
            *step.loop([f"s += {real} + {imaginary} * 1.0if;"], f"{INDEPENDENT} reduction(s)"),
            *step.show("__real__ s + 0.0", "__imag__ s + 0.0")]
