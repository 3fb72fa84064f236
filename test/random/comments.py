"""Comments, which must change nothing, wherever they stand and whatever they say."""
import random
import re

TEXTS = ["#pragma omp parallel for", "#pragma omp atomic", "#pragma omp critical", "#pragma hpf independent",
         "#pragma hpf distribute a[cyclic]", '_Pragma("omp for")', "#define N 3", "#if 0", "#endif", "#include <mpi.h>",
         "static int calls;", "for (;;) {", "}", "break; goto out; return", "it's \"open", "hpf_my_processor()",
         "errno", "a[i - 1], (b", "__LINE__ __COUNTER__", "naïve ≤ ½", ""]

# A string is matched so that it can be left whole.
GAP = re.compile(r'"[^"]*"|\'.\'|(?P<gap> |(?<=[(\[;])|(?=[)\];]))')


def commented(lines, seed, density):
    """What a line gets depends only on its text and the seed."""
    for line in lines:
        chooser = random.Random(f"{seed} {line}")
        if chooser.random() >= density or "/*" in line or line.startswith(("#include", "#define")):
            yield line
            continue
        text, gaps = chooser.choice(TEXTS), [match.start() for match in GAP.finditer(line) if match["gap"] is not None]
        gap = chooser.choice(gaps or [len(line)])
        yield chooser.choice([f"{line} // {text}", f"// {text}\n{line}", f"/*\n{text}\n*/\n{line}",
                              f"/* {text} */ {line}", f"{line[:gap]} /* {text} */ {line[gap:]}",
                              f"{line[:gap]} /*\n{text} */ {line[gap:]}", f"{line[:gap]} \\\n{line[gap:]}"])
