name: CI

on:
  push:
    branches: [main]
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
      - uses: actions/checkout@v4
      - run: bash .ci/run
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: linux
          path: |
            build-ci/
            build-packages/

  windows:
    name: Visual Studio on WARP
    runs-on: windows-latest
    timeout-minutes: 90
    defaults:
      run:
        shell: pwsh
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: ~\AppData\Local\vcpkg\archives
          key: vcpkg-${{ hashFiles('vcpkg.json', 'CMakePresets.json') }}
      - name: Build and test
        run: |
          $env:VCPKG_ROOT = $env:VCPKG_INSTALLATION_ROOT
          ./scripts/test.ps1
      - run: cpack --config build/CPackConfig.cmake -C Release -B build-packages
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: build-packages/*.zip
