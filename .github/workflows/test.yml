name: Test
on: [push, pull_request]
permissions:
  contents: read
env:
  RUSTUP_TOOLCHAIN: 1.96.0
jobs:
  # Nothing is cached, so that each of the README's two commands is seen to work alone on a new machine.
  test:
    strategy:
      matrix:
        target: [test, first-run]
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: make ${{ matrix.target }}
