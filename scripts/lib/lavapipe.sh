# shellcheck shell=bash
# Before Mesa 25, lavapipe cuts long loops short and gets wave operations wrong. Debian 12's backport of a newer one
# runs on the system's LLVM, so only its library is kept, under a name of our own.

# copy_lavapipe ROOT FOLDER: from a system, or from Debian's package unpacked.
copy_lavapipe() {
    local architecture
    architecture=$(uname -m)
    install -D -m 644 "$1/usr/lib/$architecture"-*/libvulkan_lvp.so "$2/libframeproof_lavapipe.so"
    install -m 644 "$1/usr/share/doc/mesa-vulkan-drivers/copyright" "$2"
    sed 's|"[^"]*libvulkan_lvp.so"|"./libframeproof_lavapipe.so"|;/^}/q' "$1"/usr/share/vulkan/icd.d/lvp_icd*.json \
        >"$2/frameproof_lavapipe.json"
}

# fetch_lavapipe FOLDER: does nothing where the system's is new enough.
fetch_lavapipe() (
    [[ ! -e $1/frameproof_lavapipe.json ]] || exit 0
    ! dpkg --compare-versions "$(dpkg-query -W -f '${Version}\n' mesa-vulkan-drivers | head -n 1)" ge 25 || exit 0
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    unpack_pinned "$scratch" mesa-vulkan-drivers
    copy_lavapipe "$scratch" "$1"
)
