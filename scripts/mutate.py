"""Plant faults in each core and coupling, and report the share that the benches catch.

Fails below the target, or if a survivor has no explanation in `tb/survivors.toml`.
Name subjects to run only those.
"""

import sys
import tempfile
import tomllib
from functools import partial
from pathlib import Path

from cryptodse.stages.cache import Cache
from cryptodse.stages.scheduler import in_parallel
from cryptodse.toolchain.machine import default_jobs
from cryptodse.toolchain.tools import ensure_toolchain
from cryptodse.verify.mutation import MutationScore, score_mutants
from tb.designs import MUTATED

PLANTED = 130  # enough to leave 100 once the equivalent mutants are set aside
FEWEST_FAULTS = 100
TARGET = 0.95
EXPLANATIONS = Path(__file__).parent.parent / "tb" / "survivors.toml"


def score(cache: Cache, name: str) -> MutationScore:
    with tempfile.TemporaryDirectory() as folder:
        return score_mutants(cache, MUTATED[name], PLANTED, Path(folder))


def report(name: str, result: MutationScore, explanations: dict[str, str]) -> bool:
    share = result.caught / result.faults
    print(
        f"{name}: {result.caught} of {result.faults} faults caught ({share:.1%}); "
        f"{result.equivalent} more mutants proved equivalent"
    )
    if share < TARGET:
        print(f"  BELOW THE TARGET of {TARGET:.0%}")
    for survivor in result.survivors:
        print(f"  {survivor}\n    {explanations.get(survivor, 'NOT EXPLAINED')}", flush=True)
    for stale in explanations.keys() - set(result.survivors):
        print(f"  explained, but no survivor: {stale}")
    explained = explanations.keys() >= set(result.survivors)  # a faster machine may prove more
    return explained and share >= TARGET and result.faults >= FEWEST_FAULTS


def main(names: list[str]) -> int:
    cache = Cache(ensure_toolchain())
    explanations = tomllib.loads(EXPLANATIONS.read_text())
    results = in_parallel([partial(score, cache, name) for name in names], default_jobs())
    verdicts = [
        report(name, result, explanations.get(name, {}))
        for name, result in zip(names, results, strict=True)
    ]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or list(MUTATED)))
