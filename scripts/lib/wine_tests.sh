# shellcheck shell=bash
# The part of scripts/test-windows that runs beside Wine, in the checkout's root.
set -euo pipefail

build=$PWD/build-windows
logs=$build/wine-logs
rm -rf "$logs" && mkdir "$logs"

# Wine has no WARP and no debug layer. Its first adapter is lavapipe under another name.
export FRAMEPROOF_TEST_ADAPTER=0 FRAMEPROOF_TEST_DEBUG=0 FRAMEPROOF_CACHE=Z:$build/test-cache

frameproof() {
    timeout 600 wine "$build/frameproof.exe" "$@"
}

# expect_exit CODE TEXT ARGUMENT...: the program ends with that code, and prints that text.
expect_exit() {
    local code=$1 text=$2 status=0 output
    shift 2
    output=$(frameproof "$@" 2>&1) || status=$?
    echo "$output"
    [[ $status == "$code" && $output == *"$text"* ]]
}

check_unit_tests() {
    local program=$build/tests/$1_test.exe name reason filter=-
    while read -r name reason; do
        # A skip that outlives its test would hide the next test of that name.
        if [[ $(wine "$program" --gtest_list_tests "--gtest_filter=$name" </dev/null) != *$'\n  '* ]]; then
            echo "wine_skips.txt names $1.$name, which does not exist"
            return 1
        fi
        echo "skipped $1.$name: $reason"
        filter+=$name:
    done < <(sed -n "s/^$1\.//p" scripts/lib/wine_skips.txt)
    timeout 900 wine "$program" --gtest_brief=1 "--gtest_filter=$filter"
}

# FXC orders arithmetic in another way than vkd3d, which made the goldens, and that sends a few random paths elsewhere.
check_golden_suite() {
    local cases test=(frameproof test golden/suite.json --adapter 0)
    mapfile -t cases < <("${test[@]}" --list | grep -vxF path)
    "${test[@]}" --tolerance default --results "$logs/default" "${cases[@]/#/--filter=}"
    "${test[@]}" --tolerance cross-device --results "$logs/cross-device" --filter=path
}

check_benchmark() {
    expect_exit 1 '"verdict": "regression"' bench scripts/lib/slow.hlsl --against renderer/testing/cases/gradient.hlsl \
        --adapter 0 --size 128x128 --runs 6 --run-time 0.05 --warm-up 0 --json
}

check_awkward_paths() {
    local folder="/tmp/my models 模型"
    mkdir "$folder"
    cp golden/scenes/lighthouse.glb "$folder/灯塔 one.GLB"
    frameproof render "$PWD/golden/scenes/lighthouse.glb" --size 64x64 -o - >/tmp/piped.png
    cd "$folder"
    frameproof render "灯塔 *.glb" --size 64x64 -o 'Z:\tmp\my models 模型\图 片\{name}.png'
    cmp /tmp/piped.png "图 片/灯塔 one.png"
    expect_exit 2 "没有.glb: no such file" render 没有.glb -o none.png
    expect_exit 2 LongPathsEnabled render "$(printf 'folder/%.0s' {1..40})none.glb" -o none.png
}

# What Wine or this build lacks is refused by name.
check_refusals() {
    expect_exit 3 "no WARP adapter" render golden/scenes/triangle.json --warp -o /tmp/none.png
    expect_exit 3 "debug layer" render golden/scenes/triangle.json --debug -o /tmp/none.png
    echo COLLADA >/tmp/model.dae
    expect_exit 2 "lacks Assimp" render /tmp/model.dae -o /tmp/none.png
    expect_exit 0 "features: -assimp" --version
    [[ ! -e /tmp/none.png ]]
}

# With the libraries beside the program. The unit tests would skip without them.
check_compilers() {
    mkdir /tmp/compilers && cp "$build/frameproof.exe" "${FRAMEPROOF_FXC#Z:}"/*.dll /tmp/compilers
    unset FRAMEPROOF_FXC FRAMEPROOF_DXC
    local info=(wine /tmp/compilers/frameproof.exe info renderer/testing/cases/gradient.hlsl)
    "${info[@]}" | grep "model 5.0, compiled by FXC 10"
    "${info[@]}" --shader-model 6.0 | grep "model 6.0, compiled by DXC"
}

check_self_contained() {
    mkdir /tmp/alone && cp "$build/frameproof.exe" /tmp/alone && cd /tmp/alone
    wine frameproof.exe adapters
}

# start NAME COMMAND...: runs it in the background as soon as a core is free.
start() {
    local name=$1
    shift
    while (($(jobs -rp | wc -l) >= $(nproc))); do wait -n || true; done
    echo "$name" >>"$logs/started"
    { "$@"; touch "$logs/$name.passed"; } >"$logs/$name.log" 2>&1 &
}

if (($# == 0)); then
    for check in golden_suite benchmark awkward_paths refusals compilers self_contained; do start $check check_$check; done
    programs=("$build"/tests/*_test.exe)
    programs=("${programs[@]##*/}")
    set -- "${programs[@]%_test.exe}"
fi
for name in "$@"; do start "$name" check_unit_tests "$name"; done
wait

failed=0
while read -r name; do
    if [[ -e $logs/$name.passed ]]; then
        echo "$name: passed"
        sed -nE 's/^(skipped |\[  (PASSED|SKIPPED)|[0-9]+ passed).*/    &/p' "$logs/$name.log"
    else
        echo "$name: FAILED"
        sed 's/^/    /' "$logs/$name.log"
        failed=1
    fi
done <"$logs/started"
((failed == 0))
