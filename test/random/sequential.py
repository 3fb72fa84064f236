"""Steps without a parallel loop of their own: code that walks through mapped arrays, or remaps them."""
from arrays import plus
from values import INT, Value, combine, integer, load, small


def recurrence(step, array, field):
    step.margin = step.choose(1, 1, 2)
    source = step.at(array, plus("i", step.choose(-step.margin, step.margin)))
    return step.loop([step.update(step.at(array), field, source)], "")


def running(step, array, field):
    total = small(combine(Value("total", INT, 1000), "+", integer(step.value(1))))
    return ["int total = 0;", *step.loop([f"total = {total.text};", step.assign(
        step.at(array), field, Value("total", INT, 1000))], ""), *step.show("total")]


def leave(step, array, field):
    way = step.choose("break", f"goto out{step.number}")
    return ["long where = -1;",
            *step.loop([f"if (i > {step.n} / 2 && {step.condition()}) {{", "where = i;", f"{way};", "}",
                        step.assign(step.at(array), field)], ""), f"out{step.number}:", *step.show("where")]


def walk(step, array, field):
    start, size = step.stretch(array)
    change = step.update("(*at)", field, "at[-1]", step.expressions.constant(INT))
    return [f"{array.element} *first = {start}, *end = first + {size.text};",
            *step.choose([f"for ({array.element} *at = first + 1; at < end; at++)", f"    {change}"],
                         [f"{array.element} *at = end;", "while (--at > first)", f"    {change}"])]


def permute(step, array, field):
    start, size = step.stretch(array)
    a, count = f"({start})", f"({size.text})"
    key, other = (load(place, field).text for place in ("held", f"{a}[k - 1]"))
    return [f"{array.element} held;", *step.choose(
        [f"for (int i = 0; i < {count} / 2; i++) {{", f"held = {a}[i];", f"{a}[i] = {a}[{count} - 1 - i];",
         f"{a}[{count} - 1 - i] = held;", "}"],
        [f"for (int i = 1, k; i < {count} && i < 70; i++) {{", f"held = {a}[i];",
         f"for (k = i; k > 0 && {other} > {key}; k--)", f"    {a}[k] = {a}[k - 1];", f"{a}[k] = held;", "}"],
        ["int count = 0;", f"for (int i = 0; i < {count}; i++)", f"    if ((held = {a}[i]){field.suffix} > 1)",
         f"        {a}[count++] = held;", *step.show("count")])]


def remap(step, array, field):
    is_named = array.mapping and array.form != "member" and array.storage is array
    lines = [f"#pragma hpf redistribute {array.name}{step.mapper.distribution(array.extents)}"] if is_named else []
    return [*lines, step.update(step.anywhere(array), field, step.anywhere(array), Value("t", INT, 9))]


def sequential(step):
    array = step.target()
    write = step.variant({each.__name__: each for each in (recurrence, running, leave, walk, permute, remap)})
    return write(step, array, step.field(array))
