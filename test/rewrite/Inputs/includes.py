"""includes.py TOOL: prints the chains of includes that lead from TOOL/emit to a folder that it may not know."""

import re
import sys
from pathlib import Path

ALLOWED = {"emit", "ir", "source", "directive"}

tool = Path(sys.argv[1]).resolve()
chains = [[path] for path in sorted((tool / "emit").iterdir())]
seen = {chain[0] for chain in chains}
faults = 0
for chain in chains:
    for name in re.findall(r'^\s*#\s*include\s*["<](.*?)[">]', chain[-1].read_text(), re.MULTILINE):
        places = ((folder / name).resolve() for folder in (chain[-1].parent, tool))
        header = next((place for place in places if place.is_file() and place.is_relative_to(tool)), None)
        if header and header.relative_to(tool).parts[0] not in ALLOWED:
            print(*(path.relative_to(tool) for path in [*chain, header]), sep=" -> ")
            faults += 1
        elif header and header not in seen:
            seen.add(header)
            chains.append([*chain, header])
sys.exit(1 if faults or not chains else 0)
