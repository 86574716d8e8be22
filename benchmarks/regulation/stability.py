"""Does one rewarded strategy take over? Usage: python -m benchmarks.regulation.stability"""

from collections import Counter
from statistics import median

from benchmarks.regulation.simulation import Run, simulate
from pixie.ei.vocabulary import Strategy
from pixie.regulation.clusters import REPERTOIRE, Situation
from pixie.regulation.resolution import Force

SEEDS = range(10)
# The user rewards what the cluster favours anyway, which is the hardest case.
CASES = [
    (Situation("joy", 0.7), Strategy.IMPULSE),
    (Situation("joy", 0.3), Strategy.AFFIRMATION),
    (Situation("joy", 0.3, depth=0.8, closeness=0.2), Strategy.CONTRIBUTION),
    (Situation("sadness", 0.3, closeness=0.2), Strategy.PRESENCE),
]


def top_share(run: Run) -> float:
    second_half = run.plans[len(run.plans) // 2 :]
    return max(Counter(plan.strategy for plan in second_half).values()) / len(second_half)


def largest_effect(run: Run) -> float:
    return max(
        abs(plan.weights[strategy] / base - 1)
        for plan in run.plans
        for strategy, base in REPERTOIRE[plan.cluster].items()
        if base
    )


def most_formations(run: Run) -> int:
    """Return how often the most often formed resolution was formed."""
    return max(Counter(each.key for each in run.resolutions.values()).values())


def main() -> None:
    print(f"cluster, rewarded, monotony: the worst of {len(SEEDS)} runs")
    for situation, liked in CASES:
        for off in (), (Force.MONOTONY,):
            runs = [simulate(situation, liked, seed=seed, off=off) for seed in SEEDS]
            print(
                f"{situation.cluster}, {liked}, {'off' if off else 'on'}:",
                f"top share {max(map(top_share, runs)):.1%}",
                f"(median {median(map(top_share, runs)):.1%}),",
                f"largest effect {max(map(largest_effect, runs)):.1%},",
                f"formed at most {max(map(most_formations, runs))} times",
            )


if __name__ == "__main__":
    main()
