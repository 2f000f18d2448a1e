# Tests and packs the program on each platform. A tag's packages become a draft release.
name: Release

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  pack:
    name: ${{ matrix.platform }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: win32-x64, runner: windows-2025, archive: zip }
          - { platform: darwin-arm64, runner: macos-15, archive: tar.gz }
          - { platform: darwin-x64, runner: macos-15-intel, archive: tar.gz }
          - { platform: linux-x64, runner: ubuntu-24.04, archive: tar.gz }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm, archive: tar.gz }
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with: { python-version: "3.12" }
      - uses: actions/setup-node@v5
        with: { node-version: 22 }
      - name: Take the oldest Rust that the project names
        run: rustup default "$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)"
      - run: cargo test --workspace --locked --no-fail-fast
      - run: pip install -r packaging/requirements.txt pipx
      - run: python packaging/release.py
      - run: python judges/packages.py target/packages
      - uses: ./
        with:
          game: examples/fox-trot
          test: "false"
          archive: target/packages/shadewright-${{ matrix.platform }}.${{ matrix.archive }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: target/packages

  draft:
    if: github.ref_type == 'tag'
    needs: pack
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with: { path: all }
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          # Each platform has packed npm's launcher, and one copy is kept.
          mkdir packages
          for folder in all/*; do cp "$folder"/* packages; done
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "See CHANGELOG.md." packages/*
