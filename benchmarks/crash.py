"""Kills the daemon with SIGKILL at random moments, and accounts for every paper afterwards.

python -m benchmarks.crash [--kills 100] [--seed 0]
"""

import argparse
import sys

from tests.support.crash import crash


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    tally = crash(**vars(parser.parse_args()))
    print(f"{tally.kills.total()} kills in {tally.episodes} episodes")
    for stage, kills in tally.kills.most_common():
        print(f"  {kills} {stage}")
    print(f"{tally.messages} messages, of which {tally.repeats} repeats")
    print("\n".join(tally.faults) or "No damage, no loss, and no repeat outside the window.")
    sys.exit(bool(tally.faults))


if __name__ == "__main__":
    main()
