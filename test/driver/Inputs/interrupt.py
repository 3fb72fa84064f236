"""interrupt.py NAME FILE COMMAND...: sends the command a signal once FILE exists, and prints how it ended."""

import os
import signal
import subprocess
import sys
import time

name, started, *command = sys.argv[1:]
number = signal.Signals[name]
child = subprocess.Popen(command, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
while not os.path.exists(started) and child.poll() is None:
    time.sleep(0.01)
child.send_signal(number)
status = child.wait()
os.remove(started)
print(f"ended by {signal.Signals(-status).name}" if status < 0 else f"exited with {status}")
