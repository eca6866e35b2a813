# Copy this to .github/workflows/ in your mod's repository.
# Set the repository variable OPSMITH_GIT to the address of opsmith's git repository.
name: Scripts

on: [push, pull_request]

permissions:
  contents: read
  security-events: write

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: cargo install --locked --git "$OPSMITH_GIT" opsmith-cli
        env:
          OPSMITH_GIT: ${{ vars.OPSMITH_GIT }}
      - name: Lint
        run: opsmith lint . --ci > opsmith.sarif
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && hashFiles('opsmith.sarif') != '' }}
        with: { sarif_file: opsmith.sarif }
      - name: Sources are formatted
        run: opsmith fmt . --check
      - name: No compiled file is stale
        run: opsmith diff .
