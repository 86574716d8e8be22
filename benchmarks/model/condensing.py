"""Condense part of a conversation, and print each kept statement beside its message."""

from collections import Counter
from pathlib import Path

from benchmarks.model.recorded import Bill, model_from, parser
from benchmarks.model.talk import batches, quotes, read_talk
from pixie.language.encoder import load_encoder
from pixie.language.llm.condensing import condense
from pixie.settings import Settings


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("conversation", type=Path)
    arguments.add_argument("--messages", type=int, default=100)
    options, bill = arguments.parse_args(), Bill()
    model, encoder = model_from(options, bill), load_encoder(Settings().cache)
    talk, names = read_talk(options.conversation, encoder, slice(options.messages))
    counts: Counter[str] = Counter()
    for batch in batches(talk):
        results = condense(model, encoder, quotes(batch, names), names)
        for utterance, result in zip(batch, results, strict=True):
            counts.update(map(str, result.refusals), kept=len(result.written))
            counts["not sent"] += len(result.quoted) - len(result.refusals)
            if result.written:
                print(f"{names.of(utterance.role)}: {utterance.reading.text}")
            for statement in result.written:
                print(
                    f"    {statement.rating:.2f} {statement.subject}: {statement.text}", flush=True
                )
    print(f"{len(talk)} messages: {dict(counts)}")
    bill.show()


if __name__ == "__main__":
    main()
