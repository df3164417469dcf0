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
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup update stable
      - run: cargo test --locked
      - name: Build the packages
        if: github.ref_type == 'tag'
        env:
          G6_HOME: ${{ runner.temp }}/g6
        run: |
          pip install --no-deps --target target/rapidocr rapidocr==3.10.0
          cargo run --locked -- setup reader --from target/rapidocr
          python scripts/package.py
      - uses: actions/upload-artifact@v4
        if: github.ref_type == 'tag'
        with:
          name: packages-${{ matrix.os }}
          path: target/packages
