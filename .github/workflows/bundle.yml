name: Bundle

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: bundle-${{ github.ref }}
  cancel-in-progress: true

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4

      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"

      - name: Install Qt's system libraries
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq --no-install-recommends \
            libglib2.0-0 libegl1 libgl1 libfontconfig1 libxkbcommon0 libdbus-1-3 \
            libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxkbcommon-x11-0 \
            fonts-dejavu-core binutils

      - name: Build
        run: |
          python -m pip install uv
          python -m uv run --locked packaging/build.py

      # From the archive and in another folder, so that it cannot lean on the clone.
      - name: Self-test
        run: |
          cd "$RUNNER_TEMP"
          if [ "$RUNNER_OS" = Windows ]; then
            python -m zipfile -e "$GITHUB_WORKSPACE"/dist/workup-*.zip .
            ./workup/workup-gui.exe self-test
          else
            tar -xf "$GITHUB_WORKSPACE"/dist/workup-*.tar.gz
          fi
          ./workup/workup self-test

      - uses: actions/upload-artifact@v4
        with:
          name: workup-${{ runner.os }}
          path: |
            dist/workup-*.tar.gz
            dist/workup-*.zip
          if-no-files-found: error
          compression-level: 0
