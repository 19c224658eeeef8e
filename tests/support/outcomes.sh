#!/usr/bin/env bash
# Usage: outcomes.sh PROGRAM
set -u
for expected in passes=0 idle=1 misspelled=1 skips=77 fails-and-skips=1; do
    "$1" --test-suite="${expected%=*}" >/dev/null
    status=$?
    [[ $status == "${expected#*=}" ]] || { echo "Expected $expected, but the exit code was $status." && exit 1; }
done
