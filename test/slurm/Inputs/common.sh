# shellcheck shell=bash
# What the scripts that run on the cluster share. Each command that fails ends the script.
set -eux -o pipefail

# prints LINE COMMAND...: the command succeeds, and prints just this.
prints() {
    "${@:2}" >out 2>err || { cat err >&2 && return 1; }
    diff <(echo "$1") out
}

# fails MESSAGE COMMAND...: the command fails with this message.
fails() {
    if "${@:2}" >out 2>err; then return 1; fi
    cat err >&2
    grep -q -- "$1" err
}
