name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-22.04, platform: linux-x86_64, binary: opsmith }
          - { runner: macos-latest, platform: macos-arm64, binary: opsmith }
          - { runner: windows-latest, platform: windows-x86_64, binary: opsmith.exe }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      BINARY: target/release/${{ matrix.binary }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: cargo build --release --locked --package opsmith-cli
      - name: Try the binary
        run: |
          "$BINARY" compile examples -o built
          "$BINARY" compile examples -o built
          "$BINARY" roundtrip built/bos built/torque built/bwl
          "$BINARY" test examples
      - run: packaging/archive "$BINARY" ${{ matrix.platform }} dist
      - uses: actions/upload-artifact@v4
        with: { name: "${{ matrix.platform }}", path: dist }

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: { path: dist, merge-multiple: true }
      - run: npm ci && npm run package && mv opsmith.vsix ../../dist/
        working-directory: editors/vscode
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
