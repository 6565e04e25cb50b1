# shellcheck shell=bash
# For scripts that have set $root, and have sourced apt.sh and build.sh.

# build_mingw_libraries PREFIX: Debian has Draco and libwebp for MinGW only as source packages.
# shellcheck disable=SC2154 # root
build_mingw_libraries() (
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    download_from_suite deb-src bookworm "$scratch" draco libwebp
    for name in draco libwebp; do quietly dpkg-source -x "$scratch/$name"_*.dsc "$scratch/$name"; done
    echo "Building Draco and libwebp for Windows" >&2
    quietly cmake -S "$root/scripts/cmake/mingw-libraries" -B "$scratch/build" -G Ninja -DSOURCES="$scratch" \
        --toolchain "$root/scripts/cmake/MinGW.cmake" --install-prefix "$1"
    quietly cmake --build "$scratch/build" --target install --parallel "$(nproc)"
)
