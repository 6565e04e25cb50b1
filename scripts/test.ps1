# Builds everything with Visual Studio and vcpkg, and runs the tests on WARP. Arguments go to ctest.
$ErrorActionPreference = 'Stop'
. (Join-Path $PSScriptRoot 'lib/build.ps1')
$root = Split-Path -Parent $PSScriptRoot

Build-Frameproof $root -Tests
if (-not $env:FRAMEPROOF_DXC) {
    $env:FRAMEPROOF_DXC = Join-Path $root 'build/vcpkg_installed/x64-windows-static-release/bin/dxcompiler.dll'
}
ctest --test-dir (Join-Path $root 'build') -C Release --parallel $env:NUMBER_OF_PROCESSORS `
    --output-on-failure --no-tests=error @args
exit $LASTEXITCODE
