# Builds build\frameproof.exe with Visual Studio and vcpkg, and runs it in the current folder.
# Usage: scripts\run.ps1 COMMAND [ARGUMENT...]
$ErrorActionPreference = 'Stop'
. (Join-Path $PSScriptRoot 'lib/build.ps1')
$root = Split-Path -Parent $PSScriptRoot

# A failure here must not look like one of the program's verdicts, which are the exit codes 1 to 4.
try {
    Build-Frameproof $root
} catch {
    [Console]::Error.WriteLine($_)
    exit 125
}
# PowerShell hands a script 30,60 as a list.
$words = @($args | ForEach-Object { $_ -join ',' })
& (Join-Path $root 'build/frameproof.exe') @words
exit $LASTEXITCODE
