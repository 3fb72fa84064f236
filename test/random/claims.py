"""Steps whose `independent` claim is true or false by the data. A false one may get an error."""
from arrays import Size, operand
from step import INDEPENDENT
from values import INT, LONG, SHORT, SIZE, UNSIGNED, Value, combine, load, scalar


def index_array(step, right, wrong):
    """An array that holds the expression `right`, and if the claim is to be false, `wrong` in some places."""
    array, lines = step.declare(scalar(step.choose(INT, INT, LONG, SHORT, SIZE)), step.extents[:1], mapped=0.6)
    some = step.choose(f"i == {step.n} - 1", f"i == {step.n} / 2", "i % 5 == 4")
    return array, [*lines, f"for (int i = 0; i < {step.n}; i++)",
                   f"    {array.name}[i] = {f'{some} ? {wrong} : ' * step.may_fail}{right};"]


def scatter(step, array, field):
    to, lines = index_array(step, step.choose(f"(i * 1009 + 3) % {step.n}", f"{step.n} - 1 - i"), "0")
    place = step.at(array, f"{to.name}[i]")
    statement = step.choose(step.assign(place, field), step.update(place, field, place))
    step.may_fail |= statement.count(place) > 1  # It may look like a reduction whose order matters.
    return [*lines, *step.loop([statement]), *step.release(to)]


def gather(step, array, field):
    source, lines = index_array(step, "i", step.choose("0", "i / 2", f"{step.n} - 1 - i"))
    return [*lines, *step.loop([step.update(step.at(array), field, step.at(array, f"{source.name}[i]"))]),
            *step.release(source)]


def distance(step, array, field):
    length = step.choose(1, 1, 2, 17, 40) if step.may_fail else 0
    kind, sign = step.choose(INT, INT, LONG, UNSIGNED).name, step.choose("+", "-")
    shifted, before = f"i {sign} k", []
    form = step.variant({name: name for name in ["plain", "condition", "variable", "function", "memory"]})
    lines = [f"{kind} k = {step.hidden(length)};"]
    if form == "variable":
        shifted, before = "other", [f"long other = {shifted};"]
    elif form == "function":
        name = step.name("shift")
        step.function(f"long {name}(long i, long k)", [f"return {shifted};"])
        shifted = f"{name}(i, k)"
    elif form == "memory":
        shifted = f"i {sign} {step.choose('gap.k', 'far->k', 'gaps[t % 2]')}"
        lines += ["struct { int k; } gap = {k}, *far = &gap;", "int gaps[2] = {k, k};"]
    places = [step.at(array), step.at(array, shifted)]
    step.random.shuffle(places)
    body = [step.update(places[0], field, places[1])]
    if form == "condition":
        inside = f"i + k < {step.n}" if sign == "+" else "i >= k"
        return [*lines, *step.loop([f"if ({inside}) {{", *body, "}"])]
    return [*lines, *step.loop(before + body, **{"high": f"{step.n} - (int)k"} if sign == "+" else {"low": "(int)k"})]


def pivot(step, array, field):
    body = [step.update(step.at(array), field, step.at(array, "k"))]
    lines = [f"int k = {step.hidden(step.random.randrange(step.extents[0].value))};"]
    if step.may_fail:
        return lines + step.loop(body)
    return lines + step.choose(step.loop(body, low="k + 1"), step.loop(["if (i == k) continue;", *body]))


def planes(step, array, field):
    both, lines = step.declare(array.parts, [Size("2", 2), step.extents[0]])
    place, source = both.at(["next", "i"]), both.at(["now", step.choose("i - 1", "i + 1")])
    step.written.clear()
    return [*lines, *step.fill(both), f"int now = t % 2, next = (t + {step.hidden(1 + step.may_fail)}) % 2;",
            INDEPENDENT, f"for (int i = 1; i < {step.n} - 1; i++)",
            f"    {step.update(place, field, source, step.expressions.constant(INT))}", *step.check(both),
            *step.release(both)]


def overlap(step, array, field):
    start, size = step.stretch(array)
    half = size.value // 2
    offsets = [0, min(step.choose(1, 2, 17), half) if step.may_fail else half]
    step.random.shuffle(offsets)
    to, source = (f"{start} + {step.hidden(offset)}" for offset in offsets)
    loop = [INDEPENDENT, "for (int i = 0; i < count; i++)",
            f"    {step.update('to[i]', field, 'from[i]', step.expressions.constant(INT))}"]
    count = f"{operand(size.text)} / 2"
    if step.chance(0.4):
        return [f"{array.element} *to = {to}, *from = {source};", f"int count = {count};", *loop]
    name = step.name("move")
    step.function(f"void {name}({array.element} *to, const {array.element} *from, int count)", loop, step.file)
    return [f"{name}({to}, {source}, {count});"]


def divisor(step, array, field):
    subscript, right, wrong = step.choose(("i / k", 1, 2), ("i % k", step.extents[0].value, 3), ("i * k", 1, 0),
                                          ("i >> k", 0, 1), ("i & k", -1, 6), ("MIN(i, k)", 9999, 2))
    return [f"int k = {step.hidden(wrong if step.may_fail else right)};",
            *step.loop([step.assign(step.at(array, subscript), field)])]


def search(step, array, field):
    """Each iteration that finds something stores it to one place."""
    found = step.choose(step.condition(), "(i % 7 == 3)") if step.may_fail else (
        f"(i == {step.hidden(step.random.randrange(9))})")
    place = step.at(array, step.choose("0", f"{step.n} - 1", f"t % {step.n}"))
    return step.loop([f"if {found}", f"    {step.assign(place, field)}"])


def ranges(step, array, field):
    """Each iteration has a range of the array, from one table or from a run-time width."""
    start, size = step.stretch(array)
    count, extra = size.value // 3, step.hidden(int(step.may_fail))
    low, high = step.choose(("first[i]", "first[i + 1] + extra"), ("first[i]", "first[i] + 3 + extra"),
                            ("3 * i", "3 * i + 3 + extra"), ("i * width", "i * width + 3"))
    place = f"({start})[k]"
    return [f"int first[{count + 1}], extra = {extra}, width = 3 - extra;", f"for (int i = 0; i <= {count}; i++)",
            "    first[i] = 3 * i;", INDEPENDENT, f"for (int i = 0; i < {step.hidden(count)} - 1; i++)",
            f"    for (int k = {low}; k < {high}; k++)",
            f"        {step.assign(place, field, combine(load(place, field), '-', Value('i', INT, 999)))}"]


def pointers(step, array, field):
    """A table of pointers, of which two may be equal."""
    start, size = step.stretch(array)
    count = operand(size.text)
    return [f"{array.element} **at = malloc({count} * sizeof *at);", f"for (int i = 0; i < {count}; i++)",
            f"    at[i] = {start} + {'(i % 5 == 4 ? 0 : i)' if step.may_fail else f'({count} - 1 - i)'};", INDEPENDENT,
            f"for (int i = 0; i < {count}; i++)", f"    {step.assign('at[i][0]', field, Value('i', INT, 1031))}",
            "free(at);"]


def swapped(step, array, field):
    """A stencil between two pointers, which may be one."""
    other, lines = step.declare(array.parts, forms=["flat"])
    start, size = step.stretch(array)
    source = step.choose(f"one > {int(not step.may_fail)} ? {start} : {other.name}",
                         f"(void *[]){{{other.name}, {start}}}[{step.hidden(int(step.may_fail))}]")
    holder = step.choose("", "pair.")
    declaration = f"{array.element} *to, *from;"
    return [*lines, *step.fill(other), f"struct {{ {declaration} }} pair;" if holder else declaration,
            f"{holder}to = {start}, {holder}from = {source};", INDEPENDENT, f"for (int i = 1; i < {size.text}; i++)",
            f"    {step.update(f'{holder}to[i]', field, f'{holder}from[i - 1]', Value('t', INT, 9))}",
            *step.release(other)]


def claim(step):
    array, step.may_fail = step.target(), step.chance(0.7)
    step.kind += "/false" if step.may_fail else "/true"
    write = step.variant({each.__name__: each for each in (scatter, gather, distance, pivot, planes, overlap, divisor,
                                                           search, ranges, pointers, swapped)})
    return write(step, array, step.field(array))
