"""Measure the contradiction judge on model-labelled pairs, half of them compatible."""

import json
import random
from pathlib import Path

from benchmarks.model.recorded import Bill, model_from, parser
from pixie.language.llm.contradictions import Succession, check_skill, judge, score


def main() -> None:
    bill = Bill()
    model = model_from(parser(__doc__).parse_args(), bill)
    skill = check_skill(model)
    print(f"Built-in check: {'passed' if skill.passed else 'failed'}, {skill}", flush=True)
    lines = Path(__file__).with_suffix(".jsonl").read_text("utf-8").splitlines()
    cases = [json.loads(line) for line in lines]
    random.Random(0).shuffle(cases)
    judgements = judge(model, [Succession(case["older"], case["newer"]) for case in cases])
    for case, judgement in zip(cases, judgements, strict=True):
        if not judgement or judgement.supersedes != case["replaces"]:
            print(f"wrong: {case['older']} / {case['newer']}: {judgement}")
    print(score(judgements, [case["replaces"] for case in cases]))
    bill.show()


if __name__ == "__main__":
    main()
