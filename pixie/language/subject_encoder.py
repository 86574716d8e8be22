"""The encoder that knows what belongs to a subject: that a clutch goes with a mechanic.

The main one was trained on paraphrases and knows little of that. This one reads only English.
"""

from functools import cache, cached_property
from pathlib import Path
from typing import Any

from pixie.language.encoder import Encoder, Window
from pixie.language.encoder_files import SUBJECT, encoder_folder
from pixie.text.glossary import in_english

LONGEST = 400  # characters that are read of a text


class SubjectEncoder(Encoder):
    name = SUBJECT.model

    @cached_property
    def _tokenizer(self) -> Any:
        from tokenizers import Tokenizer

        tokenizer: Any = Tokenizer.from_file(str(self._folder / SUBJECT.tokenizer))
        # Hosts that use `transformers` are held to a release before 1.0, which has no `compile`.
        return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer

    def _windows(self, text: str) -> list[Window]:
        """The tokenizer's own settings cut or pad to one window."""
        encoded = self._tokenizer.encode(in_english(text[:LONGEST]))
        return [tuple(encoded.ids[: sum(encoded.attention_mask)])]


@cache
def load_subject_encoder(cache_folder: Path) -> SubjectEncoder:
    return SubjectEncoder(encoder_folder(cache_folder, SUBJECT))
