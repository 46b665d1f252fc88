"""Runs the races. Start it through peers.py, which makes the environment."""

import sys
import warnings
from contextlib import redirect_stdout

import descriptor_races
import learning_races
from tabulate import tabulate

ROWS = descriptor_races.ROWS | learning_races.ROWS


def main(names: list[str]) -> int:
    if unknown := set(names) - set(ROWS):
        sys.exit(f"No row is called {', '.join(unknown)}. The rows are: {' '.join(ROWS)}")
    races = []
    for name in names or ROWS:
        print(name, file=sys.stderr)
        with warnings.catch_warnings(action="ignore"), redirect_stdout(sys.stderr):
            races += ROWS[name]()
    print(tabulate([race.cells() for race in races], "keys", "github", disable_numparse=True))
    return not all(race.won for race in races)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
