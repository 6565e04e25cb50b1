# shellcheck shell=bash
# Debian package helpers. Everything prints to stderr, because stdout belongs to the program that runs next.

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not a Debian system: install the libraries listed in docs/building.md, then use CMake." >&2
        return 1
    fi
    local package missing=()
    for package in "$@"; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    echo "Installing ${missing[*]}" >&2
    as_root apt-get -qq update >&2
    as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "${missing[@]}" >/dev/null
}

# The Debian mirror that this machine's apt uses.
debian_mirror() {
    # shellcheck disable=SC2016 # apt expands these placeholders
    apt-get indextargets --no-release-info --format '$(REPO_URI)' | awk '/\/debian\/?$/ && !seen++'
}

# unpack_from_suite SUITE FOLDER PACKAGE...: downloads with a private source list, and unpacks without installing.
unpack_from_suite() (
    suite=$1 folder=$2
    shift 2
    echo "Fetching $* from Debian $suite" >&2
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    mkdir -p "$scratch/lists/partial" "$folder"
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(debian_mirror) $suite main" \
        >"$scratch/sources.list"
    options=(-qq -o "Dir::Etc::SourceList=$scratch/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$scratch/lists" -o "Dir::Cache=$scratch" -o "APT::Sandbox::User=$(id -un)")
    cd "$scratch" || exit
    apt-get "${options[@]}" update >&2
    apt-get "${options[@]}" download "${@/%//$suite}" >&2
    for archive in ./*.deb; do dpkg -x "$archive" "$folder"; done
)
