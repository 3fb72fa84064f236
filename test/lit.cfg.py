"""What the RUN lines of a test may use.

They run in bash, with the build's bin/ and LLVM's (FileCheck, not, count, split-file, clang) on PATH.
Folders named Inputs hold helpers, not tests. Besides lit's own %s, %S and %t:

    %scratch       makes %t an empty folder and goes there
    %{build}       the build's folder
    %{samples}     the samples' folder
    %{tidy}        clang-tidy with the module loaded
    %{python}      the Python that runs lit
    %{examples}    splits the test's files into %t, and runs a page's examples there; see docs/Inputs/examples.py
    %{traffic}     prints what one more step of a program sends; see messages/Inputs/traffic.py
    %{cluster}     runs a command on the login node of a Slurm cluster with four nodes; see slurm/Inputs/cluster

A test may require these features:

    open-mpi       the build uses Open MPI, and not MPICH
    namespaces     the machine lets a test make network namespaces of its own
    slurm          it also lets a test run Slurm's daemons in them
"""

import os
import shlex
import subprocess
import sys

import lit.formats

config = globals()["config"]
here = os.path.dirname(os.path.abspath(__file__))

config.name = "HPF"
config.test_format = lit.formats.ShTest(execute_external=True)
config.test_source_root = here
config.suffixes = [".c", ".test"]
config.excludes = ["Inputs", "bench", "conformance", "runtime"]

config.environment["PATH"] = os.pathsep.join([config.hpf_bin, config.llvm_bin, os.environ["PATH"]])
kept = ("OMPI_MCA_", "PRTE_MCA_", "HYDRA_", "C_INCLUDE_PATH")
config.environment.update({k: v for k, v in os.environ.items() if k.startswith(kept)})
config.environment["LC_ALL"] = "C"
config.environment["HOME"] = config.test_exec_root  # Open MPI 5 cannot start without one
config.environment["HPF_LINK_CACHE"] = f"{config.test_exec_root}/link-cache"
config.environment["CCC_OVERRIDE_OPTIONS"] = f"#+-idirafter{config.test_exec_root}/openmp"
config.environment["LIBRARY_PATH"] = os.path.normpath(f"{config.openmp_header}/../../../..")
# These warnings depend on the clock. Their own tests turn them on.
config.environment["HPF_WARNINGS"] = "0"

if not config.mpich:
    config.available_features.add("open-mpi")
probe = "unshare --map-root-user --net --uts ip link add type veth"
if subprocess.run(probe, shell=True, env=config.environment, capture_output=True).returncode == 0:
    config.available_features.add("namespaces")
cluster = f"{here}/slurm/Inputs/cluster"
if subprocess.run([cluster, "--probe"], env=config.environment, capture_output=True).returncode == 0:
    config.available_features.add("slurm")

traffic = [sys.executable, f"{here}/messages/Inputs/traffic.py", f"{config.test_exec_root}/lib/libcount-messages.so"]
examples = shlex.join([sys.executable, f"{here}/docs/Inputs/examples.py"])
config.substitutions += [
    ("%scratch", 'rm -rf "%t" && mkdir "%t" && cd "%t"'),
    ("%{build}", shlex.quote(os.path.dirname(config.hpf_bin))),
    ("%{samples}", shlex.quote(os.path.join(os.path.dirname(here), "samples"))),
    ("%{tidy}", shlex.join(["clang-tidy", "--quiet", f"-load={os.path.dirname(config.hpf_bin)}/lib/libhpf-tidy.so"])),
    ("%{python}", shlex.join([sys.executable, "-B"])),
    ("%{examples}", f'rm -rf "%t" && split-file "%s" "%t" && cd "%t" && {examples}'),
    ("%{traffic}", shlex.join(traffic)),
    ("%{cluster}", shlex.quote(cluster)),
]
