name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    name: Debian on lavapipe, and MinGW under Wine
    runs-on: ubuntu-latest
    timeout-minutes: 60
    container:
      image: debian:12
      options: --privileged # Wine and the .deb are tested in chroots
    steps:
      - name: Install Git, so that the checkout is a repository
        run: |
          apt-get update && apt-get install -y --no-install-recommends git ca-certificates
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v7
      - run: bash .ci/run
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: linux
          path: |
            build-ci/
            build-packages/

  windows:
    name: Visual Studio on WARP
    runs-on: windows-latest
    timeout-minutes: 120 # with no cache, vcpkg builds every library first
    steps:
      - uses: actions/checkout@v7
      - name: Name the runner's image, since vcpkg reuses nothing that another compiler built
        id: image
        shell: pwsh
        run: Add-Content $env:GITHUB_OUTPUT "version=$env:ImageVersion"
      - uses: actions/cache/restore@v5
        id: libraries
        with:
          path: ~\AppData\Local\vcpkg\archives
          key: vcpkg-${{ steps.image.outputs.version }}-${{ hashFiles('vcpkg.json', 'CMakePresets.json') }}
      - name: Install the debug layer
        shell: powershell
        run: |
          if (-not (Test-Path "$env:SystemRoot\System32\d3d12SDKLayers.dll")) {
              Add-WindowsCapability -Online -Name Tools.Graphics.DirectX~~~~0.0.1.0
          }
      - name: Pin WARP
        shell: bash
        run: scripts/pin-warp build
      - name: Build, and run the tests with the debug layer and DXC
        shell: pwsh
        run: |
          $env:VCPKG_ROOT = $env:VCPKG_INSTALLATION_ROOT
          ./scripts/test.ps1
      - name: Package
        id: package
        if: ${{ !cancelled() }} # so that one run shows every fault
        run: cpack --config build/CPackConfig.cmake -C Release -B build-packages
      - name: Use the package
        if: ${{ !cancelled() && steps.package.outcome == 'success' }}
        shell: bash
        run: scripts/check-warp
      - uses: actions/cache/save@v5
        if: ${{ !cancelled() && hashFiles('build/ALL_BUILD.vcxproj') != '' && steps.libraries.outputs.cache-hit != 'true' }}
        with:
          path: ~\AppData\Local\vcpkg\archives
          key: ${{ steps.libraries.outputs.cache-primary-key }}
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: windows
          path: |
            build-packages/*.zip
            build/frameproof-results/
            build/Testing/Temporary/LastTest.log

  release:
    name: Attach the packages to the tag's release
    if: ${{ github.ref_type == 'tag' }}
    needs: [linux, windows]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: linux
      - working-directory: build-packages
        run: |
          ls frameproof-"${GITHUB_REF_NAME#v}"-linux-*.tar.gz # the tag must be the project's version
          sha256sum --check SHA256SUMS
          gh release view "$GITHUB_REF_NAME" >/dev/null || gh release create "$GITHUB_REF_NAME" --verify-tag --notes 'See CHANGELOG.md.'
          gh release upload "$GITHUB_REF_NAME" --clobber ./*
