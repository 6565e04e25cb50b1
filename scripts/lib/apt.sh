# shellcheck shell=bash
# Debian package helpers. Everything prints to stderr, because stdout belongs to the program that runs next.

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not a Debian system: install the libraries listed in docs/install.md, then use CMake." >&2
        return 1
    fi
    local package installed missing=()
    installed=$(dpkg-query -W -f '${Package} ${db:Status-Status}\n' "$@" 2>/dev/null || true)
    for package in "$@"; do
        [[ $'\n'$installed == *$'\n'"$package installed"* ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    if ((EUID != 0)) && ! command -v sudo >/dev/null; then
        echo "Packages are missing. As root, run: apt-get install ${missing[*]}" >&2
        return 1
    fi
    echo "Installing ${missing[*]}" >&2
    {
        flock 9 # scripts may run side by side, and apt fails rather than waits
        # An unrelated source may be out of reach; if a needed one is, the installation says so.
        as_root apt-get -qq update >&2 || true
        as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "${missing[@]}"
    } 9</var/lib/apt </dev/null >/dev/null
}

# The Debian mirror: FRAMEPROOF_DEBIAN_MIRROR, or the one that this machine's apt uses.
debian_mirror() {
    local mirror=${FRAMEPROOF_DEBIAN_MIRROR:-}
    # shellcheck disable=SC2016 # apt expands these placeholders
    [[ $mirror ]] || mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' |
        awk '/\/debian(\.list)?\/?$/ && !seen++')
    if [[ ! $mirror ]]; then
        echo "apt's sources name no Debian mirror: set FRAMEPROOF_DEBIAN_MIRROR to the address of one." >&2
        return 1
    fi
    echo "$mirror"
}

# download_from_suite deb|deb-src SUITE FOLDER PACKAGE...: with a private source list, so the system's stays as it is.
download_from_suite() (
    kind=$1 suite=$2 folder=$3
    shift 3
    echo "Fetching $* from Debian $suite" >&2
    mirror=$(debian_mirror)
    mkdir -p "$folder/lists/partial"
    echo "$kind [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main" >"$folder/sources.list"
    options=(-qq -o "Dir::Etc::SourceList=$folder/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$folder/lists" -o "Dir::Cache=$folder" -o "APT::Sandbox::User=$(id -un)"
        -o Acquire::Languages=none -o Acquire::Retries=3)
    cd "$folder" || exit
    apt-get "${options[@]}" update >&2
    if [[ $kind == deb ]]; then
        apt-get "${options[@]}" download "${@/%//$suite}" >&2
    else
        apt-get "${options[@]}" source --download-only "$@" >&2
    fi
)

# unpack_from_suite SUITE FOLDER PACKAGE...: unpacks without installing.
unpack_from_suite() (
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    download_from_suite deb "$1" "$scratch" "${@:3}"
    mkdir -p "$2"
    for archive in "$scratch"/*.deb; do dpkg -x "$archive" "$2"; done
)
