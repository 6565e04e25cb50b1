# Builds with Visual Studio and vcpkg. It writes to stderr only, because stdout belongs to the program that runs next.
Set-StrictMode -Version Latest

function Invoke-CMake([string[]] $Arguments) {
    & cmake @Arguments | ForEach-Object { [Console]::Error.WriteLine($_) }
    if ($LASTEXITCODE -ne 0) { throw "cmake $Arguments failed" }
}

function Build-Frameproof([string] $Root, [switch] $Tests) {
    if (-not $env:VCPKG_ROOT) { throw 'Set VCPKG_ROOT to a clone of vcpkg; see docs/install.md' }
    $build = Join-Path $Root 'build'
    $configure = @('-S', $Root, '--preset', 'visual-studio')
    if ($Tests) {
        Invoke-CMake ($configure + @('-DFRAMEPROOF_TESTS=ON', '-DVCPKG_MANIFEST_FEATURES=tests'))
    } elseif (-not (Test-Path -LiteralPath (Join-Path $build 'ALL_BUILD.vcxproj'))) {
        Invoke-CMake $configure
    }
    $target = if ($Tests) { 'ALL_BUILD' } else { 'frameproof' }
    Invoke-CMake @('--build', $build, '--config', 'Release', '--parallel', '--target', $target, '--', '/nologo', '/v:q')
}
