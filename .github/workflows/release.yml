# Packs hilsa for each platform. A version tag also drafts a release that holds the archives.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  pack:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-22.04 }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-22.04-arm }
          - { target: x86_64-pc-windows-msvc, runner: windows-2025 }
          - { target: aarch64-pc-windows-msvc, runner: windows-11-arm }
          - { target: aarch64-apple-darwin, runner: macos-15 }
          - { target: wasm32-unknown-unknown, runner: ubuntu-24.04 }
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install Rust
        run: |
          rustup toolchain install stable --profile minimal --target "$TARGET"
          rustup default stable
      - name: Test the stacks and the crate on this system
        if: matrix.target != 'wasm32-unknown-unknown'
        run: cargo test --locked --target "$TARGET" -p hilsa-core -p hilsa --lib --test library
      - name: Pack
        run: python tools/release "$TARGET"
      - name: Compile an example with the command that was packed
        if: matrix.target != 'wasm32-unknown-unknown'
        run: '"target/$TARGET/release/hilsa" -T ps_6_6 examples/sky.hlsl -Fo sky.cso'
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.target }}
          path: target/archives/*
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: pack
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum hilsa-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes hilsa-* SHA256SUMS
