#!/bin/sh
# For git bisect run. It builds a commit and runs frameproof, and calls the commit bad only if a check failed.
# Usage: sh bisect.sh BUILD_COMMAND test|bench ARGUMENT...
sh -c "$1" || exit 125
shift

# A blank picture is exit code 2, like an input that does not load. Allowed, it fails as any wrong picture does.
# With the other two allowed, a case that was added or removed, or a noisy time, does not make a commit bad.
output=$(frameproof "$@" --allow blank,inconclusive,missing 2>&1)
code=$?
printf '%s\n' "$output"
says() { printf '%s\n' "$output" | grep -q "$1"; }

# 125 skips the commit. 255 stops the search, since a failure of the device says nothing about any commit.
case $code in
    0) if says '\[inconclusive\]\|\[missing\]'; then exit 125; fi ;;
    # It had nothing to be compared with.
    1) if says '^missing \|no case was checked' && ! says '^failed '; then exit 125; fi ;;
    2) exit 125 ;; # it does not load, or its engine fails
    *) exit 255 ;;
esac
exit "$code"
