name: tests

on: [push, pull_request]

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, versions: lowest-direct }
          - { os: ubuntu-latest, versions: highest }
          - { os: windows-latest, versions: highest, only: not browser }
          - { os: macos-latest, versions: highest, only: not browser }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    env:
      UV_RESOLUTION: ${{ matrix.versions }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version-file: .python-version
      - uses: actions/setup-node@v4
        with:
          node-version: 26
      - run: pip install uv
      - run: uv run pytest -m "${{ matrix.only }}"
        shell: bash

  wheels: # a dry run: the README's install must compile nothing
    strategy:
      fail-fast: false
      matrix:
        platform: [x86_64-pc-windows-msvc, aarch64-apple-darwin]
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version-file: .python-version
      - run: pip install uv && uv lock
      - run: uv sync --dry-run --no-dev --no-install-project --no-build --python-platform ${{ matrix.platform }}
