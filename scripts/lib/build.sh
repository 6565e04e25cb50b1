# shellcheck shell=bash
# CMake helpers for scripts that have set $root. They print to stderr only.

# Runs a command, and shows what it printed only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        echo "$output" >&2
        return 1
    }
}

# configure PRESET FOLDER [VARIABLE=VALUE...]: does nothing when the folder already has those values.
# shellcheck disable=SC2154 # root
configure() {
    local preset=$1 folder=$root/$2 setting stale=false options=()
    shift 2
    # A checkout that was moved or copied has a cache that points at the old place.
    if ! [[ -e $folder/build.ninja && $(cached "$folder" CMAKE_HOME_DIRECTORY) -ef $root ]]; then
        stale=true options=(--fresh)
    fi
    for setting in "$@"; do
        [[ $(cached "$folder" "${setting%%=*}") == "${setting#*=}" ]] || stale=true
    done
    if $stale; then quietly cmake -S "$root" --preset "$preset" "${options[@]}" "${@/#/-D}"; fi
}

# cached FOLDER VARIABLE: its value in that build's cache.
cached() {
    [[ ! -e $1/CMakeCache.txt ]] || sed -n "s/^$2:[A-Z]*=//p" "$1/CMakeCache.txt"
}

# build PRESET FOLDER TARGET [VARIABLE=VALUE...]: silent when there is nothing to do.
build() {
    local preset=$1 folder=$2 target=$3
    shift 3
    mkdir -p "$root/$folder"
    # shellcheck disable=SC2094 # the folder is opened only to lock it
    {
        flock 9 # two builds in one folder would corrupt it
        configure "$preset" "$folder" "$@"
        ninja -C "$root/$folder" -j "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" "$target" 2>&1 |
            sed -uE '/^ninja: (Entering|no work)|Re-checking globbed/d' >&2
    } 9<"$root/$folder" </dev/null
}
