"""How often does feedback find a preference that is not there, and one that is?

Usage: python -m benchmarks.regulation.shuffled
"""

import random
from collections.abc import Sequence

from benchmarks.regulation.simulation import START
from pixie.ei.labels import Labels
from pixie.ei.vocabulary import Cluster, Role
from pixie.regulation import feedback
from pixie.regulation.clusters import REPERTOIRE
from pixie.regulation.feedback import Case
from pixie.regulation.replies import Message, Reply

RUNS = 400
RATINGS = {
    "even": lambda chance: chance.uniform(-1, 1),
    "mostly pleased": lambda chance: chance.choices((0.6, 0, -0.2, -0.8), (14, 3, 2, 1))[0],
    "rare praise": lambda chance: float(chance.random() < 0.05),
}


def false_alarms(cases: Sequence[Case], runs: int, chance: random.Random) -> int:
    """Return in how many runs on shuffled ratings a preference is found."""
    ratings = [case.rating for case in cases]
    shuffles = (chance.sample(ratings, len(ratings)) for _ in range(runs))
    replies = [case.reply for case in cases]
    return sum(bool(feedback.findings(list(map(Case, replies, each)))) for each in shuffles)


def invented(count: int, chance: random.Random) -> list[Reply]:
    def reply(cluster: Cluster) -> Reply:
        [strategy] = chance.choices(*zip(*REPERTOIRE[cluster].items(), strict=True))
        text = "word " * chance.randint(5, 45)
        message = Message("", Role.ASSISTANT, "", text, Labels(strategy=strategy), START)
        return Reply([message], cluster)

    clusters = (Cluster.BEER, Cluster.EMBERS, Cluster.PILLOW_FIGHT, Cluster.RAIN)
    return [reply(cluster) for cluster in chance.choices(clusters, (5, 2, 2, 1), k=count)]


def main() -> None:
    chance = random.Random(0)
    for name, rate in RATINGS.items():
        for count in 100, 500:
            histories = (invented(count, chance) for _ in range(RUNS // 10))
            rated = ([Case(reply, rate(chance)) for reply in each] for each in histories)
            found = sum(false_alarms(cases, 10, chance) for cases in rated)
            print(f"{name}, {count} replies: {found} false alarms in {RUNS} runs")
    for count in 100, 500:
        found = sum(_finds_preference(invented(count, chance), chance) for _ in range(100))
        print(f"a true lead of 0.4 in noise of 0.4, {count} replies: found in {found} of 100 runs")


def _finds_preference(replies: Sequence[Reply], chance: random.Random) -> bool:
    cases = [Case(each, chance.gauss(0.4 * (each.strategy == "impulse"), 0.4)) for each in replies]
    return any(each.value == "impulse" and each.level > 0 for each in feedback.findings(cases))


if __name__ == "__main__":
    main()
