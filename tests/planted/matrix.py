"""Every planted bug and every correct client, at each pace. It prints what is wrong, and exits 1 if any is.

python -m tests.planted.matrix [--paces 1 600] [--only WORD] [--scenarios NAME...] [bugs] [correct]
"""

import argparse
import sys
import time
from collections import Counter

from fakeslurm.scenario import library
from tests.planted.bugs import BUGS, CORRECT
from tests.planted.running import PACES, check, errors


def runs(asked):
    """A name, what `check` takes, and the error that it must find."""
    for pace in asked.paces:
        for bug in BUGS if "bugs" in asked.parts else ():
            yield bug.name, (bug.client, pace, bug.scenario, bug.edits), bug.finding
        for client in CORRECT if "correct" in asked.parts else ():
            yield from ((str(client), (client, pace, each.name), None) for each in library())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["bugs", "correct"])
    parser.add_argument("--paces", nargs="+", type=int, default=PACES)
    parser.add_argument("--only", nargs="+", default=[""], help="words, one of which a name must have")
    parser.add_argument("--scenarios", nargs="+")
    parser.add_argument("--verbose", action="store_true")
    asked, tally = parser.parse_args(), Counter()
    for name, arguments, wanted in runs(asked):
        _, pace, scenario, *_ = arguments
        if not any(word in name for word in asked.only) or scenario not in (asked.scenarios or [scenario]):
            continue
        began = time.monotonic()
        result, output = check(*arguments)
        is_right = wanted in errors(result) if wanted else not errors(result)
        tally[is_right] += 1
        if asked.verbose or not is_right:
            cost = f"{result.load.calls} calls, {time.monotonic() - began:.1f} s"
            print(
                "right" if is_right else "WRONG", name, pace, scenario, result.verdict, *errors(result), cost
            )
        if not is_right:
            print(
                *(f"    {line}" for line in [*(f.message for f in result.findings), *output[-3:]]), sep="\n"
            )
    print(f"{tally[True]} verdicts are right, and {tally[False]} wrong")
    return int(bool(tally[False]))


if __name__ == "__main__":
    sys.exit(main())
