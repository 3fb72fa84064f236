"""The conformance programs and the samples, as inputs of the rewriter."""

import os
import re
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
FOLDERS = ["test/conformance", "samples"]
MODES = ["serial", "openmp", "mpi", "hybrid"]

# A preprocessing token of C, or what stands between two. An unmatched quote takes the rest of its line.
TOKEN = re.compile(
    r"""(?P<gap>(?:\s|\\\r?\n)+ | /\*.*?\*/ | //(?:\\\r?\n|[^\n])* | \A\xef\xbb\xbf)
      | (?P<text>(?:u8|[uUL])?(?: R"(?P<end>\w*)\(.*?\)(?P=end)"
                                | "(?:\\\r\n|\\.|[^"\\\n])*"? | '(?:\\.|[^'\\\n])*'? ))
      | \.?\d(?:[eEpP][-+]|'\w|[\w.]|\\\n)*
      | (?:[\w$\x80-\xff]|\\[uU]|\\\r?\n(?=\w))+
      | \.\.\. | <<= | >>= | %:%: | \?\?[-=/'()!<>] | -> | \+\+ | -- | << | >> | && | \|\| | \#\# | ::
      | [-+*/%&|^<>=!]= | <: | :> | <% | %> | %: | .""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)


def read(path):
    return path.read_bytes().decode("latin-1")


@dataclass
class Program:
    """One source file, relative to ROOT, with the flags and the modes that its case's tags give."""

    path: Path
    flags: list
    modes: list

    def rewrite(self, root, mode, *options):
        """Runs the rewriter on the file as it stands below `root`."""
        command = ["hpf-c-rewrite", *options, self.path.name, "--", f"-mode={mode}", *self.flags]
        return subprocess.run(command, cwd=root / self.path.parent, capture_output=True, encoding="latin-1",
                              env=dict(os.environ, SOURCE_DATE_EPOCH="0"))


def programs(folder):
    """All that are not meant to be refused."""
    for path in sorted((ROOT / folder).rglob("*.c")):
        main = path.with_name("main.c") if path.with_name("main.c").exists() else path

        def words(tag):
            return shlex.split(" ".join(re.findall(rf"(?://|/\*)\s*{tag}:(.*?)(?:\*/|$)", read(main), re.MULTILINE)))

        if "REFUSE:" not in read(main):
            yield Program(path.relative_to(ROOT), words("CFLAGS") + words("HPFFLAGS"), words("MODES") or MODES)


def spread(every, *names):
    """The samples, one in `every` of the conformance programs, and those that are named as in "core/name.c"."""
    chosen = [program for number, program in enumerate(programs("test/conformance"))
              if number % every == 0 or str(program.path.relative_to("test/conformance")) in names]
    assert set(names) <= {str(program.path.relative_to("test/conformance")) for program in chosen}
    return chosen + list(programs("samples"))


def copy_changed(change, root):
    """Copies all programs and their headers below `root`, with `change` applied to the text of each."""
    for folder in FOLDERS:
        for path in (ROOT / folder).rglob("*"):
            if path.is_file():
                target = root / path.relative_to(ROOT)
                target.parent.mkdir(parents=True, exist_ok=True)
                text = change(read(path)) if path.suffix in (".c", ".h") else read(path)
                target.write_bytes(text.encode("latin-1"))


def conclude(faults, count):
    print(*faults, f"{count} translations, {len(faults)} faults", sep="\n")
    raise SystemExit(1 if faults or not count else 0)
