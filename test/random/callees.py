"""Steps whose loops call functions, with or without effects, in this file or another."""
from arrays import Size
from step import FOREIGN, INDEPENDENT
from values import INT, TYPES, Field, Value, combine, integer, load, scalar, small


def result(text):
    return Value(text, INT, 2 ** 20)


def effect(step, array, field):
    """A function from int to int. One with an effect makes the claim false, and its loop must run as written."""
    name, state = step.name("callee"), step.variable("unsigned", "state", "1")
    file = step.choose(step.file, *step.program.files)
    body = step.variant({
        "none": ["return x * 3 % 101;"],
        "reads": [f"return x + {state} % 7;"],
        "recursive": [f"return x > 0 ? {name}(x / 2) + 1 : 0;"],
        "scratch": ["int *own = malloc(2 * sizeof *own);", "own[1] = x / 2;", "x = own[1];", "free(own);", "return x;"],
        "text": ["char text[16];", 'snprintf(text, sizeof text, "%d", x);', "return strlen(text) + atoi(text);"],
        "counts": [f"{state}++;", "return x;"],
        "rarely": ["if (x % 13 == 5)", f"    {state} = {state} * 3 + x;", "return x;"],
        "static": ["static unsigned seed = 1;", "seed = seed * 1103515245 + x;", "return seed >> 20;"],
        "pointer": [f"unsigned *at = &{state};", "*at = *at * 5 + x;", "return *at % 100;"],
        "memcpy": [f"memcpy(&{state}, &x, sizeof x);", "return x;"],
        "rand": ["return x + rand() % 100;"],
        "strtok": ['char text[] = "ab,c";', 'strtok(text, ",");', 'return x + *strtok(NULL, ",");'],
        "prints": ["if (x % 17 == 3)", f'    printf("{step.number} saw %d\\n", x);', "return x;"]})
    if step.kind.endswith("prints") and file == FOREIGN:
        file = step.file
    step.function(f"int {name}(int x)", body, file)
    route, lines = step.choose("direct", "direct", "wrapper", "pointer", "table"), []
    if route == "wrapper":
        inner, name = name, step.name("wrapper")
        step.function(f"int {name}(int x)", [f"return {inner}(x) + 1;"], step.file)
    elif route == "pointer":
        lines, name = [f"int (*call)(int) = {name};"], "call"
    elif route == "table":
        lines, name = [f"int (*calls[2])(int) = {{abs, {name}}};"], "calls[i % 2]"
    step.kind += f"/{route}"
    value = result(f"{name}({small(integer(step.value(1))).text})")
    if step.chance(0.3):
        loop = ["long s = 0;", *step.loop([f"s += {value.text};"], f"{INDEPENDENT} reduction(s)"), *step.show("s")]
    else:
        loop = step.loop([step.assign(step.at(array), field, value)], step.choose(INDEPENDENT, INDEPENDENT, ""))
    return [*lines, *loop, *step.show(state)]


def element(step, array, field):
    """The function gets a pointer to the iteration's element, and may go beyond it."""
    name, argument = step.name("change"), Field("", step.choose(*TYPES))
    reach = step.variant({"own": ("at[0]", "at[0]"), "reads": ("at[0]", "at[-1]"), "stores": ("at[1]", "at[0]")})
    reach = ("at[0]", "at[0]") if array.is_table else reach
    step.may_fail = reach != ("at[0]", "at[0]")
    step.function(f"void {name}({array.element} *at, {argument.type.name} x)",
                  [step.update(reach[0], field, reach[1], load("x", argument))])
    step.margin = int(step.may_fail)
    value = step.assign("x", argument)
    return step.loop([f"{argument.type.name} {value}", f"{name}(&{step.at(array)}, x);"])


def by_value(step, array, field):
    name = step.name("changed")
    step.function(f"{array.element} {name}({array.element} old, int x)",
                  [step.update("old", field, "old", result("x")), "return old;"])
    return step.loop([f"{step.at(array)} = {name}({step.at(array)}, {small(integer(step.value(1))).text});"],
                     step.choose(INDEPENDENT, ""))


def kept(step, array, field):
    """The function reads through a pointer at file scope, which may lead to the array that the loop stores to."""
    step.may_fail = step.chance(0.5)
    source = array if step.may_fail else step.choose(*step.arrays)
    step.kind += "/stored" * step.may_fail
    (start, size), name, part = step.stretch(source), step.name("peek"), step.field(source)
    pointer = step.name("kept")
    step.top.append(f"extern {source.element} *{pointer};")
    step.definitions[step.file].append(f"{source.element} *{pointer};")
    step.function(f"{part.type.name} {name}(long k)", [f"return {pointer}[k]{part.suffix};"], step.file)
    value = load(f"{name}({step.choose('i', 'i / 2', '(i + 1)')} % ({size.text}))", part._replace(suffix=""))
    return [f"{pointer} = {start};",
            *step.loop([step.assign(step.at(array), field, combine(value, "+", step.value(0)))])]


def by_name(step, array, field):
    """The function uses a mapped array at file scope, which the loop may store to as well."""
    count, name = step.extents[0].value + 1, step.name("use")
    table, _ = step.declare(scalar(INT), [Size(str(count), count)], ["global"])
    a = table.name
    body, statement = step.variant({
        "reads": ([f"return {a}[k + 1] - {a}[k / 2];"], ""), "stores": ([f"return {a}[k] = {a}[k] % 99 + k;"], ""),
        "shifts": ([f"return {a}[k + 1] = {a}[k] % 99 + 1;"], ""), "counts": ([f"{a}[k % 2]++;", "return k;"], ""),
        "behind": ([f"return {a}[k];"], f"{a}[i + 1] = x % 99 + 1;")})
    step.may_fail = step.kind.endswith(("shifts", "counts", "behind"))
    step.function(f"int {name}(int k)", body, step.choose(*(file for file in step.program.files if file != FOREIGN)))
    place = array.at(["i", "0"][:array.rank])
    return [*step.fill(table), INDEPENDENT, f"for (int i = 0; i < {step.n}; i++) {{", f"int x = {name}(i);",
            *statement.splitlines(), step.assign(place, field, result("x")), "}", *step.check(table)]


def row(step, array, field):
    """The function goes through a few elements of its own, or through as many as it is told."""
    (start, size), name = step.stretch(array), step.name("sweep")
    step.may_fail = step.chance(0.3)
    step.kind += "/beyond" * step.may_fail
    change = step.update("at[k]", field, "at[k - 1]", Value("k", INT, 9))
    step.function(f"void {name}({array.element} *at, int count)", step.choose(
        ["for (int k = 1; k < count; k++)", f"    {change}"], ["int k = 1;", "for (; --count; at++)", f"    {change}"]))
    return [INDEPENDENT, f"for (int i = 0; i < ({size.text} - 1) / 3; i++)",
            f"    {name}({start} + 3 * i, {step.choose(str, step.hidden)(3 + step.may_fail)});"]


def output(step, array, field):
    """The function adds to a variable of its caller."""
    name, step.may_fail = step.name("add"), True
    step.function(f"void {name}(long *sum, int x)", ["*sum = *sum % 1000 * 3 + x;"])
    return ["long s = 0;", *step.loop([f"{name}(&s, {small(integer(step.value(1))).text});",
                                       step.assign(step.at(array), field)]), *step.show("s")]


def callee(step):
    array = step.target()
    writers = [effect] if step.chance(0.3) else [effect, element, by_value, kept, by_name, row]
    write = step.variant({each.__name__: each for each in writers + [output] * step.chance(0.2)})
    return write(step, array, step.field(array))
