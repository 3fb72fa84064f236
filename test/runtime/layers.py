"""layers.py NM OBJECT...: checks that the objects of one mode's runtime keep to its layers.

An argument may be a list with semicolons. A folder uses another if it refers to a function or a variable that the
other defines, or includes one of its headers, which covers inline functions and macros.
"""

import graphlib
import re
import subprocess
import sys
from pathlib import Path

RUNTIME = Path(__file__).resolve().parents[2] / "runtime"

# From the ground up. A folder may use those of its own layer, as long as that makes no cycle.
LAYERS = [
    "base process meter",
    "layout numeric",
    "transport",
    "comm",
    "array",
    "callees access written mapping",
    "loop",
    "inspect execute collision sweep triangle chain",
    "signals io library check profile",
    "startup",
]
LAYER_OF = {folder: number for number, folders in enumerate(LAYERS, 1) for folder in folders.split()}

# Names that only some folders may use.
RESERVED = {
    r"P?MPI_\w+|ompi_\w+": "transport",
    r"hpf_copy_(fetch|reach|write_back|invalidate|evict)|\.version": "array",
    r"hpf_chain_flush": "chain startup",
}


def uses_in_objects(nm, objects):
    """Yields (file, name, the folder that has the name or None)."""
    listing = subprocess.run([nm, "-AgP", *objects], check=True, capture_output=True, text=True).stdout
    symbols = re.findall(r"(\w+/\w+\.c)\.o: (\S+) (\w)", listing)
    # io also defines `open` and its kin for other libraries, and passes the runtime's own calls on to the C library.
    home = {name: file.split("/")[0] for file, name, kind in symbols if kind not in "Uwv" and "hpf_" in name}
    for file, name, kind in symbols:
        # Start-up only asks whether the program has linked MPI_Init.
        if kind in "Uwv" and (file, name) != ("startup/start.c", "MPI_Init"):
            yield file, name, home.get(name)


def uses_in_sources():
    for path in sorted(RUNTIME.glob("*/*.[ch]")):
        file, text = f"{path.parent.name}/{path.name}", path.read_text()
        yield file, "itself", path.parent.name
        for header in re.findall(r'^#include "(\w+/.*)"', text, re.MULTILINE):
            yield file, header, header.split("/")[0]
        if re.search(r"array(->|\.)version *(\+\+|\+?=[^=])", text):
            yield file, ".version", "array"


def faults(uses):
    found, graph = set(), {}
    for file, name, other in uses:
        folder = file.split("/")[0]
        if folder not in LAYER_OF:
            found.add(f"{folder}/ is in no layer")
        elif LAYER_OF.get(other, 0) > LAYER_OF[folder]:
            found.add(f"{file} reaches upwards, to {name} of {other}/")
        if other == "transport" and folder not in ("transport", "comm"):
            found.add(f"{file} goes past comm/, to {name}")
        for pattern, folders in RESERVED.items():
            if folder not in folders.split() and re.fullmatch(pattern, name):
                found.add(f"{file} uses {name}, which is reserved for: {folders}")
        if other and other != folder:
            graph.setdefault(folder, set()).add(other)
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        found.add("these folders form a cycle: " + " <- ".join(error.args[1]))
    return sorted(found)


def check_that_it_can_fail(uses):
    """The last three are legal for the layers, so that no other rule finds them."""
    for planted, complaint in [
        (("layout/runs.c", "hpf_profile_start", "profile"), "reaches upwards"),
        (("elsewhere/new.c", "hpf_new", "base"), "in no layer"),
        (("inspect/halo.c", "hpf_loop_begin", "execute"), "form a cycle"),
        (("io/once.c", "hpf_group_broadcast", "transport"), "goes past comm"),
        (("library/work.c", "MPI_Bcast", None), "is reserved"),
    ]:
        if not any(complaint in fault for fault in faults(uses + [planted])):
            sys.exit(f"{planted} went unnoticed")


def main():
    objects = [path for argument in sys.argv[2:] for path in argument.split(";")]
    uses = list(uses_in_objects(sys.argv[1], objects))
    unseen = set(LAYER_OF) - {file.split("/")[0] for file, _, _ in uses}
    if unseen:
        sys.exit(f"there are no objects for {sorted(unseen)}")
    uses = list({*uses, *uses_in_sources()})
    if found := faults(uses):
        sys.exit("\n".join(found))
    check_that_it_can_fail(uses)


main()
