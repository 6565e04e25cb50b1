# shellcheck shell=bash
# Makes an installed frameproof need only the system's C and C++ libraries. For scripts that have sourced lavapipe.sh.
#
# A process has one library of each soname, and a GPU's driver may need a newer libdrm or libxcb than ours. So the
# copies get sonames of their own. They are found by run path, which the programs that frameproof starts do not inherit.

# The files that these need, directly or not.
needed_libraries() {
    ldd "$@" | awk '$2 == "=>" && $1 !~ /^lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so/ { print $3 }' | sort -u
}

# copy_licences PREFIX LIBRARY...: those of the Debian packages that own the libraries, and the list of their versions.
copy_licences() {
    local licences=$1/share/doc/frameproof/licenses library files=() packages package
    for library in "${@:2}"; do files+=("*/$(c++ -print-multiarch)/$(basename "$(realpath "$library")")"); done
    packages=$(dpkg-query --search "${files[@]}" | cut -d ' ' -f 1 | sed 's/:$//' | sort -u)
    for package in $packages; do cp "/usr/share/doc/${package%:*}/copyright" "$licences/${package%:*}.txt"; done
    xargs dpkg-query --show <<<"$packages" >"$licences/bundled-versions.txt"
    # Debian's statements leave the commonest licences to a folder of the system.
    for library in /usr/share/common-licenses/*; do
        if grep -qrwF "$library" "$licences"; then cp "$library" "$licences"; fi
    done
}

# bundle PREFIX
# shellcheck disable=SC2016 # the dynamic linker expands $ORIGIN
bundle() {
    local program=$1/bin/frameproof folder=$1/lib/frameproof name library loaded=() needed renames=()
    if [[ ! -e $folder/frameproof_lavapipe.json ]]; then
        copy_lavapipe / "$folder"
        mv "$folder/copyright" "$1/share/doc/frameproof/licenses/mesa.txt"
    fi
    # These are opened by name, so they keep it, in a folder that programs which link our library do not search.
    mkdir "$folder/program"
    for name in vulkan assimp; do
        library=$(c++ -print-file-name=lib$name.so)
        install -m 644 "$library" "$folder/program/$(patchelf --print-soname "$library")"
        loaded+=("$library")
    done

    needed=$(needed_libraries "$program" "$folder"/*.so "${loaded[@]}")
    for library in $needed; do
        name=libframeproof_${library##*/lib}
        install -m 644 "$library" "$folder/$name"
        renames+=(--replace-needed "${library##*/}" "$name")
    done
    for library in "$folder"/*.so*; do patchelf --set-soname "${library##*/}" "$library"; done
    patchelf "${renames[@]}" "$program" "$folder"/*.so* "$folder"/program/*
    patchelf --set-rpath '$ORIGIN/../lib/frameproof:$ORIGIN/../lib/frameproof/program' "$program"
    patchelf --set-rpath '$ORIGIN' "$folder"/*.so*
    patchelf --set-rpath '$ORIGIN/..' "$folder"/program/*
    # shellcheck disable=SC2086 # a list
    copy_licences "$1" $needed "${loaded[@]}"
}
