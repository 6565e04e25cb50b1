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

# download_sources SUITE FOLDER PACKAGE...: with a private source list, so the system's stays as it is.
download_sources() (
    suite=$1 folder=$2
    shift 2
    echo "Fetching $* from Debian $suite" >&2
    mirror=$(debian_mirror)
    mkdir -p "$folder/lists/partial"
    echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main" >"$folder/sources.list"
    options=(-qq -o "Dir::Etc::SourceList=$folder/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$folder/lists" -o "Dir::Cache=$folder" -o "APT::Sandbox::User=$(id -un)"
        -o Acquire::Languages=none -o Acquire::Retries=3)
    cd "$folder" || exit
    apt-get "${options[@]}" update >&2
    apt-get "${options[@]}" source --download-only "$@" >&2
)

# pinned NAME: its path, SHA-1 and SHA-256 in pinned.txt.
pinned() {
    local architecture
    architecture=$(dpkg --print-architecture)
    sed -nE "s/^$1 +(any|$architecture) +//p" "$(dirname "${BASH_SOURCE[0]}")/pinned.txt" | grep . ||
        { echo "scripts/lib/pinned.txt has no $1 for $architecture" >&2 && return 1; }
}

# download_pinned NAME FILE: from the mirror while it has that version, and then from Debian's snapshots.
download_pinned() {
    local pin path sha1 sha256 mirror address errors=''
    pin=$(pinned "$1") && mirror=$(debian_mirror) || return
    read -r path sha1 sha256 <<<"$pin"
    echo "Fetching ${path##*/} from Debian" >&2
    for address in "${mirror%/}/pool/main/$path" "${FRAMEPROOF_DEBIAN_SNAPSHOTS:-http://snapshot.debian.org}/file/$sha1"; do
        errors+=$(/usr/lib/apt/apt-helper -qq -o "APT::Sandbox::User=$(id -un)" -o Acquire::Retries=3 \
            download-file "$address" "$2" "SHA256:$sha256" 2>&1) && return
        errors+=$'\n'
        rm -f "$2"
    done
    printf %s "$errors" >&2
    return 1
}

# unpack_pinned FOLDER NAME...: unpacks those packages without installing them.
unpack_pinned() (
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    for name in "${@:2}"; do download_pinned "$name" "$scratch/$name.deb" || exit; done
    mkdir -p "$1"
    for name in "${@:2}"; do dpkg -x "$scratch/$name.deb" "$1" || exit; done
)
