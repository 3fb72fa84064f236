"""check_profile.py LIBRARY PROCESSES THREADS PROGRAM: runs the program with the profile, the trace and
count_messages.c, and compares them with each other and with the explanation in facts.json. Prints the profile.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROW = re.compile(r"^ *(\S+) +\S+ +\S+ +\S+ +(\d+) +(\d+) +(\d+)  (.*)$", re.MULTILINE)


def counted(logs):
    """The profile starts after the first barrier, and ends when the processes meet to finish."""
    messages = collectives = volume = 0
    for log in logs.iterdir():
        events = [line.split() for line in log.read_text().splitlines()]
        names = [event[0] for event in events]
        for name, _, size in events[names.index("Barrier") + 1:names.index("Ibarrier")]:
            messages += name == "send"
            collectives += name != "send"
            volume += int(size)
    return messages, collectives, volume


def compare_with_forecasts(rows):
    loops = 0
    for subject in json.loads(Path("facts.json").read_text())["subjects"]:
        for example in subject["examples"]:
            if subject["kind"] != "loop" or example["uncounted"]:
                continue
            calls, *sent = rows[f"{subject['file']}:{subject['line']}: loop"]
            messages, volume = (sum(m[key] for m in example["messages"]) for key in ("count", "bytes"))
            assert messages > 0 and sent == [int(calls) * messages, 0, int(calls) * volume], (subject, sent)
            loops += 1
    print(loops, "loops are as forecast")


def compare_with_trace(rows, processes, threads):
    events = [event for event in json.loads(Path("trace.json").read_text())["traceEvents"] if event["ph"] == "X"]
    assert {(e["pid"], e["tid"]) for e in events} == {(p, t) for p in range(processes) for t in range(threads)}
    assert all(event["dur"] >= 0 for event in events)
    for name, (calls, *_) in rows.items():
        if name.endswith(": loop"):
            assert sum(event["name"] == name for event in events) == int(calls) * processes, name


def main():
    library, processes, threads, program = Path(sys.argv[1]).resolve(), *sys.argv[2:]
    with tempfile.TemporaryDirectory() as logs:
        settings = [f"LD_LIBRARY_PATH={library.parent}", f"LD_PRELOAD={library.name}", f"COUNT_MESSAGES={logs}",
                    "HPF_PROFILE=1", "HPF_TRACE=trace.json"]
        command = ["hpfrun", "--no-bind", "-n", processes, "-t", threads, "env", *settings, program]
        profile = subprocess.run(command, check=True, capture_output=True, text=True).stderr
        seen = counted(Path(logs))
    rows = {name: (calls, *map(int, counts)) for calls, *counts, name in ROW.findall(profile)}
    assert rows["total"][1:] == seen, (profile, seen)
    compare_with_trace(rows, int(processes), int(threads))
    compare_with_forecasts(rows)
    print(profile)


main()
