name: Test
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: ~/.cache/rollout-playground
          key: tools-${{ hashFiles('Cargo.lock', 'tools/*') }}
      - run: rustup update stable
      - run: make test
