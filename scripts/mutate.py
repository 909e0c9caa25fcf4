"""Plant faults in each core and coupling, and report the share that the benches catch.

Fails below the target, or if a survivor has no waiver in `tb/survivors.toml`.
Name subjects to run only those.
"""

import sys
import tomllib
from functools import partial
from pathlib import Path

from cryptodse.stages.cache import Cache
from cryptodse.stages.scheduler import in_parallel
from cryptodse.toolchain.machine import default_jobs
from cryptodse.toolchain.tools import ensure_toolchain
from cryptodse.verify.mutation.score import MutationScore, score_mutants
from tb.designs import MUTATED

PLANTED = 130  # enough to leave 100 once the equivalent mutants are set aside
FEWEST_FAULTS = 100
TARGET = 0.97
# Where equivalence is beyond any proof, mutants in unused logic count as missed.
LOWER_TARGETS = {"pka-core": 0.88, "chacha-core": 0.96}
WAIVERS = Path(__file__).parent.parent / "tb" / "survivors.toml"


def report(name: str, score: MutationScore, waivers: dict[str, str]) -> bool:
    """Print a subject's figures, and say whether it passes."""
    share, target = score.caught / score.faults, LOWER_TARGETS.get(name, TARGET)
    print(
        f"{name}: {score.caught} of {score.faults} faults caught ({share:.1%}); "
        f"{score.equivalent} more mutants proved equivalent"
    )
    if share < target:
        print(f"  BELOW THE TARGET of {target:.0%}")
    if score.faults < FEWEST_FAULTS:
        print(f"  TOO FEW FAULTS: a share needs {FEWEST_FAULTS}")
    for each in score.survivors:
        print(f"  mutant {each.number}, {each.change} of the {each.site}")
        print(f"    {waivers.get(each.site, 'NO WAIVER')}")
    sites = {each.site for each in score.survivors}
    for unused in sorted(waivers.keys() - sites):
        print(f"  waived, but no survivor: {unused}")
    sys.stdout.flush()
    return sites <= waivers.keys() and share >= target and score.faults >= FEWEST_FAULTS


def main(names: list[str]) -> int:
    if unknown := [name for name in names if name not in MUTATED]:
        print(f"no subject is named {unknown[0]}; there are {', '.join(MUTATED)}", file=sys.stderr)
        return 2
    cache = Cache(ensure_toolchain())
    waivers = tomllib.loads(WAIVERS.read_text())
    tasks = [partial(score_mutants, cache, MUTATED[name], PLANTED) for name in names]
    verdicts = [
        report(name, score, waivers.get(name, {}))
        for name, score in zip(names, in_parallel(tasks, default_jobs()), strict=True)
    ]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or list(MUTATED)))
