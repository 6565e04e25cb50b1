# shellcheck shell=bash
# Libraries that Debian has only as sources. For scripts that have set $root, and have sourced apt.sh and build.sh.

# unpack_source_libraries FOLDER: Debian has no packages of these, but Godot's source package carries them.
# scripts/cmake/SourceLibraries.cmake compiles them.
unpack_source_libraries() (
    pin=$(pinned godot)
    mark=${pin##* }
    members=(basis_universal/{LICENSE,transcoder} meshoptimizer minizip/{unzip,ioapi}.{c,h} minizip/ints.h misc/bcdec.h ufbx)
    [[ ! -e $1/$mark ]] || exit 0
    mkdir -p "$(dirname "$1")"
    scratch=$(mktemp -d "$1.XXXXXX")
    trap 'rm -rf "$scratch"' EXIT
    download_pinned godot "$scratch/godot.tar.xz"
    mkdir "$scratch/src" && cd "$scratch/src" || exit
    tar xf ../godot.tar.xz --strip-components=2 --wildcards "${members[@]/#/*/thirdparty/}"
    # The layout of the makers' own repositories.
    mv misc bcdec && sed -n '/^\/\* LICENSE/,$p' bcdec/bcdec.h >bcdec/LICENSE
    mkdir meshoptimizer/src && mv meshoptimizer/*.{h,cpp} meshoptimizer/src
    mkdir contrib && mv minizip contrib && mkdir minizip && mv contrib minizip
    sed -n '1,/^ *3\. This notice/p' minizip/contrib/minizip/unzip.h >minizip/LICENSE
    touch "$mark" && rm -rf "$1" && mv -T "$scratch/src" "$1"
)

# build_mingw_libraries PREFIX: builds those that it lacks, with scripts/cmake/mingw-libraries.
# shellcheck disable=SC2154 # root
build_mingw_libraries() (
    missing=()
    for name in draco libdeflate libwebp libzstd openexr; do
        [[ -e $1/share/$name/copyright ]] || missing+=("$name")
    done
    ((${#missing[@]} > 0)) || exit 0
    [[ " ${missing[*]} " != *" openexr "* ]] || missing+=(imath)
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    download_sources bookworm "$scratch" "${missing[@]}"
    for name in "${missing[@]}"; do quietly dpkg-source -x "$scratch/$name"_*.dsc "$scratch/$name"; done
    echo "Building ${missing[*]} for Windows" >&2
    quietly cmake -S "$root/scripts/cmake/mingw-libraries" -B "$scratch/build" -G Ninja -DSOURCES="$scratch" \
        --toolchain "$root/scripts/cmake/MinGW.cmake" --install-prefix "$1"
    quietly cmake --build "$scratch/build" --target install --parallel "$(nproc)"
    for name in "${missing[@]}"; do install -Dm644 "$scratch/$name/debian/copyright" "$1/share/$name/copyright"; done
)
