name: Versions

# Weekly too, since a new release of a library can break the tests with no change here.
on:
  push:
    branches: [main]
    paths: [pyproject.toml]
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  tests:
    name: ${{ matrix.name }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: lowest, python: "3.11", options: --resolution lowest-direct }
          - { name: newest, python: "3.13", options: --upgrade }
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4

      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}

      - name: Install Qt's system libraries
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq --no-install-recommends \
            libglib2.0-0 libegl1 libgl1 libfontconfig1 libxkbcommon0 libdbus-1-3 \
            libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxkbcommon-x11-0 \
            fonts-inter fonts-dejavu-core

      - name: Test
        run: |
          python -m pip install uv
          python -m uv run --isolated --python ${{ matrix.python }} ${{ matrix.options }} --group benchmark pytest -n auto
