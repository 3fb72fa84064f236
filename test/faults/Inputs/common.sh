# shellcheck shell=bash
# What the tests of faults share.
inputs=$(dirname "${BASH_SOURCE[0]}")

# build MODE...: victim.c as ./MODE; "plain" is its build by cc.
build() {
    for mode; do
        case $mode in
        plain) cc -w "$inputs/victim.c" -o plain ;;
        serial | openmp) hpfcc -mode="$mode" -w "$inputs/victim.c" -o "$mode" ;;
        *) hpfcc -mode="$mode" -w -DPROCESSES "$inputs/victim.c" -o "$mode" ;;
        esac || return
    done
}

# ends STATUS MESSAGE ARGUMENTS...: job.py finds this status and the flushed line, and the message appears once.
# An empty message stands for none at all.
ends() {
    local result
    rm -f out
    result=$(python3 "$inputs/job.py" "${@:3}") || return
    sed -i -z 's/ on\nsignal/ on signal/' err # Open MPI 5 breaks this line
    cat err >&2
    test "$result" = "status $1" || return
    test ! -e out || test "$(head -1 out)" = flushed || return
    if test -n "$2"; then test "$(grep -c -- "$2" err)" = 1; else test ! -s err; fi
}
