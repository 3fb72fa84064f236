"""Steps that hand mapped arrays to the C library, in and outside loops."""
from arrays import Size, operand
from step import INDEPENDENT
from values import CHAR, INT, Value, integer, load, scalar, small


def part(step, array):
    """The address and the length of a stretch of the array."""
    start, size = step.stretch(array)
    skipped = step.choose(0, 0, min(1, size.value - 1), size.value // 3)
    count = step.choose(size.value - skipped, (size.value - skipped + 1) // 2)
    return f"({start} + {skipped})", operand(step.choose(str(count), step.hidden(count)))


def sort(step):
    """Elements that compare equal may differ, but both builds call the same qsort."""
    array, name = step.target(), step.name("compare")
    field = step.field(array)
    keys = [integer(load(f"(*(const {array.element} *){side})", field)).text for side in "ab"]
    calls = step.variable("long", "calls")
    step.function(f"int {name}(const void *a, const void *b)",
                  [f"{calls}++;"] * step.chance(0.3) + [f"return ({keys[0]} > {keys[1]}) - ({keys[0]} < {keys[1]});"])
    if array.rank == 2 and step.chance(0.5):
        return [INDEPENDENT, f"for (int i = 0; i < {step.n}; i++)",
                f"    qsort({array.row(['i', '0'])}, {array.extents[1].text}, sizeof({array.element}), {name});",
                *step.show(calls)]
    start, count = part(step, array)
    return [f"qsort({start}, {count}, sizeof({array.element}), {name});",
            f"{array.element} key = {start}[{count} / 3];",
            f"{array.element} *found = bsearch(&key, {start}, {count}, sizeof key, {name});",
            *step.show(f"found - {start}", f"found[0]{step.field(array).suffix}", calls)]


def memory(step):
    array = step.target()
    (start, count), size = part(step, array), f"sizeof({array.element})"
    return step.variant({
        "memmove": [f"memmove({start} + {count} / 4, {start}, {count} * 3 / 4 * {size});"],
        "memset": [f"memset({start}, 0, {count} * {size});"],
        "memcpy": [f"{array.element} *spare = malloc({count} * {size});", f"memcpy(spare, {start}, {count} * {size});",
                   f"spare[0] = spare[{count} - 1];",
                   f"{array.element} *end = ({array.element} *)memcpy({start}, spare, {count} * {size}) + {count};",
                   *step.show(f"end[-1]{step.field(array).suffix}"), "free(spare);"],
        "elements": [INDEPENDENT, f"for (int i = 0; i < {count} / 2; i++)",
                     f"    {step.choose('memcpy', 'memmove')}(&{start}[2 * i], &{start}[2 * i + 1], {size});"],
        "file": ["FILE *file = tmpfile();", *step.show(f"fwrite({start}, {size}, {count}, file)"),
                 f"fseek(file, {count} / 2 * {size}, SEEK_SET);", *step.show(f"fread({start}, {size}, {count}, file)"),
                 "fclose(file);"]})


def text(step):
    length = step.choose(12, 40, 333)
    array, lines = step.declare(scalar(CHAR._replace(name="char")), [Size(str(length), length)])
    s, middle = array.name, step.random.randrange(length - 8)
    term = step.choose(f"strlen({s} + i)", f"strspn(&{s}[i], digits)", f"!!isdigit({s}[i])")
    calls = [step.show(f"strlen({s} + {middle})"), step.show(f"strspn({s}, digits)"),
             step.show(f"strtol({s} + {middle}, &end, 10)", f"end - {s}", "*end"),
             [f"end = strrchr({s}, ' ');", "if (end) *end = '_';", *step.show(f"end ? end - {s} : -1")],
             [f"end = memchr({s}, '7', {length});", *step.show("end ? end[1] : -1")],
             [f'end = strstr({s}, "1 ");', *step.show("end ? strlen(end) : 0")],
             [f'snprintf({s} + {middle}, 6, "%d", t - 12345678);'], [f'strcpy({s} + {middle}, "4 5");'],
             [f"{s}[{middle}] = 0;", f'strncat({s}, "98765", 3);'],
             [f'printf("{step.number} %.20s\\n", {s} + {middle});'],
             [f'sscanf({s} + {middle}, "%3d", &number);', *step.show("number")],
             [f'sscanf("246", "%2s", {s} + {middle});'],
             [f'for (end = strtok({s}, " "); end; end = strtok(NULL, " "))', "    number += *end;",
              *step.show("number")],
             step.show(f"strcmp({s}, {s} + {middle}) > 0", f"memcmp({s}, {s} + 2, {length - 2}) < 0"),
             [f"end = strdup({s});", *step.show("strlen(end)"), "free(end);"],
             [f"{INDEPENDENT} reduction(number)", f"for (int i = 0; i < {length}; i++)", f"    number += {term};",
              *step.show("number")]]
    return [*lines, 'char *end, digits[] = "0123456789";', "int number = 0;", f"for (int i = 0; i < {length}; i++)",
            f"    {s}[i] = i == {length - 1} ? 0 : i % {step.choose(3, 5)} == 2 ? ' ' : '0' + (i * 7 + t) % 10;",
            *(line for call in step.random.sample(calls, 3) for line in call), *step.check(array), *step.release(array)]


def results(step):
    """The library stores to an element through its address."""
    target, (array, lines) = step.target(), step.declare(scalar(INT))
    place, value = step.at(array), small(integer(step.value(1))).text
    body = step.choose([f"frexp({value}, &{place});"], [f"{place} = div({value}, 7).rem;"],
                       ["char text[16];", f'sprintf(text, "%d", (int){value});', f'sscanf(text, "%d", &{place});'])
    body.append(step.assign(step.at(target), step.field(target), Value(place, INT, 1000)))
    return [*lines, *step.fill(array), *step.loop(body), *step.check(array), *step.release(array)]


def grow(step):
    old, new = (step.choose(1, 7, 64, 300) for _ in range(2))
    array, lines = step.declare(step.element(), [Size(str(old), old)], ["heap"],
                                formats=step.choose("[block]", "[cyclic]", "[cyclic(3)]"))
    lines += step.fill(array)
    array.extents = [Size(str(new), new)]
    name = array.name
    return [*lines, *step.choose([f"{name} = realloc({name}, {new} * sizeof *{name});"],
                                 [f"void *moved = realloc({name}, {new} * sizeof *{name});", f"{name} = moved;"]),
            f"for (int i = {old}; i < {new}; i++)", f"    {name}[i] = {name}[i % {old}];", *step.check(array),
            *step.release(array)]


def library(step):
    return step.variant({each.__name__: each for each in (sort, memory, text, results, grow)})(step)
