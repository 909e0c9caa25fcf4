from cryptodse.interfaces.core import Command
from cryptodse.verify.ledger import Ledger, Prediction
from cryptodse.verify.probe import MIX


def expecting(*outputs):
    ledger = Ledger()
    ledger.pending += [Prediction(Command(MIX), ("mix", ""), output) for output in outputs]
    return ledger


def test_a_right_output_passes():
    ledger = expecting(b"ab")
    assert (ledger.settle(b"ab"), ledger.close()) == (None, None)


def test_a_mismatch_fails():
    assert "from byte 1: got 63, expected 62" in expecting(b"ab").settle(b"ac")


def test_an_output_that_nothing_asked_for_fails():
    assert "no command asked for" in expecting().settle(b"ab")


def test_anything_left_pending_fails():
    ledger = expecting(b"ab", b"cd")
    ledger.settle(b"ab")
    assert "1 commands gave no output" in ledger.close()


def test_comparing_nothing_fails():
    ledger = expecting(b"", None)
    assert [ledger.settle(b""), ledger.settle(b"opaque")] == [None, None]
    assert ledger.close() == "nothing was compared"
