"""classified.py CALLS LOCAL: fails on a function of the C library's headers that is in neither list, or in both.

LOCAL has a paragraph for each header: its name in angle brackets, and the functions that stay in their process.
"""

import re
import subprocess
import sys
from pathlib import Path


def declared_in(headers: list[str]) -> set[str]:
    """GCC lists every prototype that it sees. Names with an underscore in front are the library's own business."""
    source = "".join(f"#if __has_include({header})\n#include {header}\n#endif\n" for header in headers)
    subprocess.run(["gcc", "-D_GNU_SOURCE", "-w", "-fsyntax-only", "-aux-info", "prototypes", "-xc", "-"],
                   input=source, text=True, check=True)
    found = re.findall(r"^/\* \S+ \*/ .*?(\w+) \((?!\*)", Path("prototypes").read_text(), re.MULTILINE)
    return {name for name in found if not name.startswith("_")}


def main() -> None:
    listed = set(re.findall(r"^HPF_\w+\((\w+)", Path(sys.argv[1]).read_text(), re.MULTILINE))
    words = re.sub(r"#.*", "", Path(sys.argv[2]).read_text()).split()
    declared = declared_in([word for word in words if word.startswith("<")])
    for name in sorted(declared - listed - set(words)):
        print(f"'{name}' is not classified")
    for name in sorted(listed & set(words)):
        print(f"'{name}' is in both lists")
    sys.exit(bool(declared - listed - set(words) or listed & set(words)))


main()
