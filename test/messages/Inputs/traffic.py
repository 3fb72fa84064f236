"""traffic.py LIBRARY [--after STEPS] PROCESSES PROGRAM [ARGUMENT...]: prints what one more step sends.

The program's last argument is a number of steps. It runs twice with count_messages.c preloaded, and the
difference leaves out start-up and whatever the first steps set up. The output is a line for each pair of
partners or kind of collective, and then the total.
"""

import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

STEPS = 4


def measure(library, processes, program, steps):
    messages, volume = Counter(), Counter()
    with tempfile.TemporaryDirectory() as logs:
        # The library is named through the search path, because LD_PRELOAD cannot hold a space.
        preload = [f"LD_LIBRARY_PATH={library.parent}", f"LD_PRELOAD={library.name}", f"COUNT_MESSAGES={logs}"]
        command = ["hpfrun", "--no-bind", "-n", processes, "env", *preload, *program, str(steps)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        for log in Path(logs).iterdir():
            for name, partner, size in map(str.split, log.read_text().splitlines()):
                key = f"{log.name} -> {partner}" if name == "send" else f"{log.name} in {name}"
                messages[key] += 1
                volume[key] += int(size)
    if not messages:
        sys.exit("no message was seen at all")
    return messages, volume


def main():
    library, *arguments = sys.argv[1:]
    steps = STEPS
    if arguments[0] == "--after":
        steps, arguments = int(arguments[1]), arguments[2:]
    processes, *program = arguments
    messages, volume = measure(Path(library), processes, program, steps + 1)
    earlier_messages, earlier_volume = measure(Path(library), processes, program, steps)
    messages.subtract(earlier_messages)
    volume.subtract(earlier_volume)
    # Start-up shares the environment, whose length varies: other bytes in as many messages are not a step's.
    keys = sorted(key for key in messages if messages[key])
    for key in keys:
        print(f"{key}: {messages[key]} x, {volume[key]} bytes")
    print(f"total: {messages.total()} x, {sum(volume[key] for key in keys)} bytes")


main()
