# Builds everything with Visual Studio and vcpkg, and runs the tests on WARP. Arguments go to ctest.
$ErrorActionPreference = 'Stop'
. (Join-Path $PSScriptRoot 'lib/build.ps1')
$root = Split-Path -Parent $PSScriptRoot

Build-Frameproof $root -Tests
ctest --test-dir (Join-Path $root 'build') -C Release --parallel $env:NUMBER_OF_PROCESSORS `
    --output-on-failure --no-tests=error @args
exit $LASTEXITCODE
