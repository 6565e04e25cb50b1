# shellcheck shell=bash
# Debian systems in a folder, entered with chroot. They need root, and scripts/lib/apt.sh.

# Fails, and says why, where this machine cannot enter one.
require_chroot() {
    as_root unshare --mount --pid --fork --mount-proc chroot / true && return
    echo "This needs root, chroot, and mount and PID namespaces; a container must be privileged to have them." >&2
    return 1
}

# make_root SUITE FOLDER: a minimal system whose apt reaches the same mirror as this machine's, in the same way.
make_root() {
    local suite=$1 folder=$2 mirror proxy
    install_packages debootstrap debian-archive-keyring
    mirror=$(debian_mirror)
    proxy=$(apt-config dump --format '%v%n' Acquire::http::Proxy | head -1)
    echo "Making a Debian $suite system in $folder" >&2
    mkdir -p "$(dirname "$folder")"
    # In a mount namespace of its own, so that an interrupted run leaves nothing mounted.
    as_root env "http_proxy=${proxy:-${http_proxy:-}}" unshare --mount \
        debootstrap --variant=minbase "$suite" "$folder" "$mirror" >/dev/null
    {
        apt-config dump Acquire::http::Proxy Acquire::Check-Valid-Until Acquire::Check-Date
        echo 'Acquire::Languages "none"; Acquire::Retries "3"; DPkg::Options { "--force-unsafe-io"; };'
    } | as_root tee "$folder/etc/apt/apt.conf.d/90frameproof" >/dev/null
}

# in_root FOLDER [SHARED_FOLDER...] -- COMMAND...: runs it as root, with the shared folders at their own paths. Its
# mounts and whatever it leaves running end with it.
in_root() {
    # shellcheck disable=SC2016 # the inner shell expands these
    as_root unshare --mount --pid --fork --kill-child bash -euc '
        folder=$1
        shift
        mount -t proc proc "$folder/proc"
        mount -t tmpfs tmpfs "$folder/tmp"
        mount --rbind /dev "$folder/dev"
        mount --rbind /sys "$folder/sys"
        while [[ $1 != -- ]]; do
            mkdir -p "$folder$1"
            mount --bind "$1" "$folder$1"
            shift
        done
        shift
        chroot "$folder" env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin HOME=/root LANG=C.UTF-8 "$@"
        exit # this shell stays as process 1, where xvfb-run would wait for ever' in_root "$@"
}

# install_in_root FOLDER PACKAGE...
install_in_root() {
    local folder=$1
    shift
    local apt=(in_root "$folder" -- "http_proxy=${http_proxy:-}" DEBIAN_FRONTEND=noninteractive apt-get -qq)
    "${apt[@]}" update >&2
    "${apt[@]}" install --no-install-recommends "$@" >/dev/null
    "${apt[@]}" clean
}
