import re

import pytest

from training.examples import HELD_OUT, TRAINING, read_examples


def wordings(folder):
    return {re.sub(r"\W", "", example.text.lower()) for example in read_examples(folder)}


def test_no_held_out_example_is_trained_on():
    assert not wordings(HELD_OUT) & wordings(TRAINING)


def test_every_choice_of_a_line_becomes_a_text(tmp_path):
    (tmp_path / "a.txt").write_text("# user !directive\nNo {puns|lists|links}{.|!}\n")

    assert wordings(tmp_path) == {"nopuns", "nolists", "nolinks"}


@pytest.mark.parametrize("header", ["user jolly", "assistant !directive"])
def test_a_label_that_does_not_exist_for_the_role_is_refused(tmp_path, header):
    (tmp_path / "a.txt").write_text(f"# {header}\nHello.\n")

    with pytest.raises(ValueError, match="Unknown labels"):
        read_examples(tmp_path)
