name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      matrix:
        python: ["3.11", "3.12"]
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - run: .ci/run
        env:
          EVALUATION_DIR: evaluation
      - uses: actions/upload-artifact@v5
        with:
          name: evaluation-${{ matrix.python }}
          path: evaluation

  image:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
      - name: Build
        run: docker build --tag draftgate .
      - name: Its models load with no network
        run: docker run --rm --network none draftgate doctor | grep '^ok *Fact checks'
