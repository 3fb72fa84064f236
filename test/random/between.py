"""Steps that are time loops around a stencil, with other code between its sweeps."""
from arrays import plus
from step import INDEPENDENT
from values import DOUBLE, FLOAT, SHORT, UNSIGNED, scalar


def interruptions(step, u, v, kind):
    """Statements that read or change what the sweeps before them use."""
    start, size = step.stretch(u)
    here, there = step.anywhere(u), step.anywhere(v)
    peek, poke, watched = step.name("peek"), step.name("poke"), step.name("watched")

    def through_global():
        step.definitions[step.file].append(f"static {kind} *{watched};")
        step.function(f"double {peek}(void)", [f"return {watched} ? {watched}[0] : -1;"], step.file)
        return [f"{watched} = t % 2 ? {start} + t % ({size.text}) : NULL;", f"seen += {peek}();"]

    def through_call():
        step.function(f"void {poke}({kind} *at)", ["*at += 1;"])
        return [f"{poke}(&{here});"]

    return {
        "reads": lambda: [f"seen += {here};"], "stores": lambda: [f"{here} = {there} + 1;"],
        "source": lambda: [f"{u.at(['0'] * u.rank)} = t;"], "weight": lambda: ["weight = t % 3;"],
        "pointer": lambda: ["*knob += 1;"], "bound": lambda: [f"high = {step.n} - 1 - t % 2;"],
        "rarely": lambda: ["if (t % 3 == 1)", "    " + step.show(here)[0]],
        "breaks": lambda: [f"if (t > 1 && {here} > {there})", "    break;"],
        "continues": lambda: ["if (t == 1)", "    continue;"],
        "bytes": lambda: [f"seen += ((unsigned char *){start})[t % ({size.text}) * sizeof({kind}) + 1];"],
        "struct": lambda: [f"seen += ((struct {{ {kind} first; }} *)({start} + ({size.text}) / 2))->first;"],
        "memcpy": lambda: [f"memcpy(&{there}, &{here}, sizeof({kind}));"],
        "table": lambda: [f"history[t] = {here};", "seen += history[t / 2];"],
        "flag": lambda: [f"chosen = chosen ? NULL : {start};"], "global": through_global, "call": through_call}


def between(step):
    """The arithmetic may round, since no reduction follows it."""
    element = scalar(step.choose(DOUBLE, DOUBLE, FLOAT, UNSIGNED, SHORT))
    forms = [step.choose("heap", "flat", "automatic")]
    (u, first), (v, second) = (step.declare(element, forms=forms, mapped=1) for _ in range(2))
    kind, directive = element.name, step.choose(INDEPENDENT, INDEPENDENT, "")

    def sweep(to, source):
        terms = " + ".join(step.at(source, plus("i", shift)) for shift in step.choose((-1, 1), (-1, 0, 1), (0, 1)))
        factor = step.choose("weight", "*knob", "(chosen ? 1 : 2)", "t")
        return [*directive.splitlines(), "for (int i = 1; i < high; i++)",
                *(f"for (int j = 0; j < {size.text}; j++)" for size in step.extents[1:]),
                f"    {step.at(to)} = ({terms}) / 4 + {factor};"]

    swap = [f"{u.declarator('old')} = {u.name};", f"{u.name} = {v.name};", f"{v.name} = old;"]
    parts = [sweep(v, u), swap if forms != ["automatic"] and step.chance(0.5) else sweep(u, v)]
    choices = interruptions(step, u, v, kind)
    for _ in range(step.choose(1, 1, 2)):
        parts.insert(step.choose(0, 1, 2, 2), step.variant(choices)())
        del choices[step.kind.rpartition("/")[2]]
    return [*first, *second, *step.fill(u, v), f"int weight = 1, *knob = &weight, high = {step.n} - 1;",
            f"{kind} *chosen = NULL;", "double seen = 0, history[9] = {0};",
            f"for (int t = 0; t < {step.choose(2, 5, 9)}; t++) {{", *(line for part in parts for line in part), "}",
            *step.show("seen"), *step.check(u), *step.check(v), *step.release(u), *step.release(v)]
