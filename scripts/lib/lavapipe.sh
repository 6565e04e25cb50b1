# shellcheck shell=bash
# Before Mesa 25, lavapipe cuts long loops short and gets wave operations wrong. Debian 12's backport of a newer one
# runs on the system's LLVM, so only its library is kept, under a name of our own.

# fetch_lavapipe FOLDER: does nothing where the system's is new enough.
fetch_lavapipe() (
    folder=$1
    [[ ! -e $folder/frameproof_lavapipe.json ]] || exit 0
    ! dpkg --compare-versions "$(dpkg-query -W -f '${Version}\n' mesa-vulkan-drivers | head -n 1)" ge 25 || exit 0
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    unpack_from_suite bookworm-backports "$scratch" mesa-vulkan-drivers
    install -D -m 644 "$scratch"/usr/lib/*/libvulkan_lvp.so "$folder/libframeproof_lavapipe.so"
    install -m 644 "$scratch/usr/share/doc/mesa-vulkan-drivers/copyright" "$folder"
    sed 's|"[^"]*libvulkan_lvp.so"|"./libframeproof_lavapipe.so"|' "$scratch"/usr/share/vulkan/icd.d/lvp_icd*.json \
        >"$folder/frameproof_lavapipe.json"
)
