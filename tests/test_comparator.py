from cryptodse.interfaces.core import Command
from cryptodse.verify.comparator import InOrderComparator, Prediction
from cryptodse.verify.probe import MIX


def expecting(*outputs):
    comparator = InOrderComparator()
    comparator.pending += [Prediction(Command(MIX), ("mix", ""), output) for output in outputs]
    return comparator


def test_a_right_output_passes():
    comparator = expecting(b"ab")
    assert (comparator.settle(b"ab"), comparator.close()) == (None, None)


def test_a_mismatch_fails():
    assert "from byte 1: got 63, expected 62" in expecting(b"ab").settle(b"ac")


def test_an_output_that_nothing_asked_for_fails():
    assert "no command asked for" in expecting().settle(b"ab")


def test_anything_left_pending_fails():
    comparator = expecting(b"ab", b"cd")
    comparator.settle(b"ab")
    assert "1 commands gave no output" in comparator.close()


def test_comparing_nothing_fails():
    comparator = expecting(b"", None)
    assert [comparator.settle(b""), comparator.settle(b"opaque")] == [None, None]
    assert comparator.close() == "nothing was compared"
