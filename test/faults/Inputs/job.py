"""Runs a job in a session of its own, does something to it, and says how it ended.

The job's output goes to the files `out` and `err`. The test fails if the job, or any process of it, is still
there ten seconds after the fault.
"""

import argparse
import ctypes
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

PATIENCE = 10
START = 60
PR_SET_CHILD_SUBREAPER = 36


def members() -> list[int]:
    """The live descendants of this process, children before their parents. MPICH gives each its own session."""
    children: dict[int, list[int]] = {}
    for entry in Path("/proc").glob("[0-9]*"):
        try:
            state, parent = (entry / "stat").read_text().rpartition(") ")[2].split()[:2]
        except (OSError, ValueError):
            continue
        if state != "Z":
            children.setdefault(int(parent), []).append(int(entry.name))
    found = [os.getpid()]
    for process in found:
        found += children.get(process, [])
    return found[:0:-1]


def has_rank(process: int, rank: str) -> bool:
    environment = Path(f"/proc/{process}/environ").read_bytes().split(b"\0")
    return any(f"{name}={rank}".encode() in environment for name in ("OMPI_COMM_WORLD_RANK", "PMI_RANK"))


def wait_until(condition: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def send(job: int, number: int, target: str) -> None:
    if target == "group":
        os.killpg(job, number)
    elif target == "launcher":
        os.kill(job, number)
    else:
        os.kill(next(process for process in members() if has_rank(process, target)), number)


def restore_signals() -> None:
    for number in signal.SIGINT, signal.SIGHUP, signal.SIGQUIT:
        signal.signal(number, signal.SIG_DFL)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--signal", nargs=2, metavar=("NAME", "TARGET"),
                        help="once the job has printed, signal 'group' as a terminal does, 'launcher', or a rank")
    parser.add_argument("--close", action="store_true", help="read one line from a pipe, and close it")
    parser.add_argument("--stdout", default="out")
    parser.add_argument("command", nargs=argparse.REMAINDER)
    options = parser.parse_args()

    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # orphans stay among the descendants
    with open(options.stdout, "wb") as out, open("err", "wb") as err:
        job = subprocess.Popen(options.command, stdin=subprocess.DEVNULL, stderr=err, start_new_session=True,
                               stdout=subprocess.PIPE if options.close else out, preexec_fn=restore_signals)
        try:
            if job.stdout:
                out.write(job.stdout.readline())
                job.stdout.close()
            elif options.stdout == "out":
                wait_until(lambda: os.path.getsize("out") > 0 or job.poll() is not None, START)
            if options.signal:
                send(job.pid, signal.Signals[options.signal[0]], options.signal[1])
            if not wait_until(lambda: job.poll() is not None and not members(), PATIENCE):
                sys.exit(f"{len(members())} processes are left")
        finally:
            for process in members():
                os.kill(process, signal.SIGKILL)
    print("status", job.returncode if job.returncode >= 0 else 128 - job.returncode)


main()
