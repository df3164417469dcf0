name: Test and package

on:
  pull_request:
  push:
    branches: [main]
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  native:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, platforms: linux-x64 }
          - { os: ubuntu-24.04-arm, platforms: linux-arm64 }
          - { os: macos-latest, platforms: darwin-arm64 darwin-x64, target: x86_64-apple-darwin }
          - { os: windows-latest, platforms: win32-x64 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: rustup update stable
      - run: rustup target add ${{ matrix.target }}
        if: matrix.target
      - uses: EmbarkStudios/cargo-deny-action@v2
        if: matrix.os == 'ubuntu-24.04'
        with:
          command: check licenses
      - run: cargo test --locked
      - name: Build the packages
        if: github.ref_type == 'tag'
        env:
          G6_HOME: ${{ runner.temp }}/g6
          PLATFORMS: ${{ matrix.platforms }}
        run: |
          pip download --no-deps --dest target rapidocr==3.10.0
          cargo run --locked -- setup reader --from target/rapidocr-3.10.0-py3-none-any.whl
          pip install lief cargo-zigbuild==0.24.1 ziglang==0.17.1
          for platform in $PLATFORMS; do python scripts/package.py --platform "$platform"; done
      - uses: actions/upload-artifact@v7
        if: github.ref_type == 'tag'
        with:
          name: packages-${{ matrix.os }}
          path: target/packages
