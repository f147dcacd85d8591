from itertools import combinations

import pytest
import torch
from torch import nn

from hf_bioevents.layers.corpus_output import CorpusOutput
from hf_bioevents.layers.graph import GatedTreeConvolution
from hf_bioevents.layers.losses import dice_loss
from hf_bioevents.layers.recurrent import BiLSTM
from hf_bioevents.layers.words import RangePool, pool_words
from hf_bioevents.models.cpje.roles import sibling_pairs


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def test_a_word_is_the_mean_of_its_pieces():
    pieces = torch.tensor([[[9.0], [1.0], [3.0], [5.0], [9.0]]])
    words = pool_words(pieces, torch.tensor([[-1, 0, 0, 1, -1]]), 3)
    assert words.flatten().tolist() == [2, 5, 0]


@pytest.mark.parametrize("count", [1, 2, 7, 8, 9])
def test_range_pooling_equals_slicing(count):
    words = torch.randn(2, count, 3)
    ranges = [(1, start, stop) for start in range(count + 1) for stop in range(count + 1)]
    pool, columns = RangePool(words), torch.tensor(ranges).unbind(1)
    for (row, start, stop), mean, top in zip(
        ranges, pool.mean(*columns), pool.max(*columns), strict=True
    ):
        inside = words[row, start:stop] if start < stop else torch.zeros(1, 3)
        torch.testing.assert_close(mean, inside.mean(0))
        torch.testing.assert_close(top, inside.amax(0))


def test_the_bilstm_equals_torchs_on_an_unpadded_row():
    ours, stock = BiLSTM(3, 4), nn.LSTM(3, 4, batch_first=True, bidirectional=True)
    backward = {f"{name}_reverse": value for name, value in ours.back.state_dict().items()}
    stock.load_state_dict(ours.ahead.state_dict() | backward)
    inputs = torch.randn(1, 6, 3)
    found = ours(inputs, torch.arange(6)[None] < 4)
    torch.testing.assert_close(found[:, :4], stock(inputs[:, :4])[0])


def test_the_tree_convolution_follows_its_formula():
    layer, words, heads = GatedTreeConvolution(4), torch.randn(3, 4), [1, -1, 1]

    def message(source, kind):
        gate = layer.gate(words[source])[kind].sigmoid()
        return gate * layer.message(words[source]).view(3, 4)[kind]

    expected = [
        message(1, 0) + message(0, 2),
        message(0, 1) + message(2, 1) + message(1, 2),
        message(1, 0) + message(2, 2),
    ]
    found = layer(words[None], torch.tensor([heads]))[0]
    torch.testing.assert_close(found, torch.stack(expected).relu())


def test_dice_loss_by_hand_and_at_certainty():
    # With β = 1, p = 0.5 gives q = 0.25: 1 − 1.5/2.25 for the gold class, 1 − 1/1.25 for the other.
    loss = dice_loss(torch.zeros(1, 2), torch.tensor([0]), beta=1, smoothing=1)
    assert loss.item() == pytest.approx(1 / 3 + 1 / 5)
    # Two such rows of different classes: 1 − (2 × 0.25 + 1) / (0.5 + 1 + 1) for each class.
    loss = dice_loss(torch.zeros(2, 2), torch.tensor([0, 1]), beta=1, smoothing=1)
    assert loss.item() == pytest.approx(2 * 0.4)
    certain = torch.tensor([[100.0, 0.0]], requires_grad=True)
    dice_loss(certain, torch.tensor([0]), beta=0.01, smoothing=1).backward()
    assert certain.grad.isfinite().all()


def test_each_corpus_has_its_own_labels_and_layer():
    layer, inputs = (
        CorpusOutput(4, [[True, True, False], [True, False, True]]),
        torch.randn(2, 5, 4),
    )
    logits = layer(inputs, torch.tensor([0, 1]))
    assert (logits[0].softmax(-1)[:, 2] == 0).all()
    assert (logits[1].softmax(-1)[:, 1] == 0).all()
    torch.testing.assert_close(logits[0], layer(inputs)[0])
    logits[1].sum().backward()
    assert not layer.own[0].weight.grad.any()
    assert layer.own[1].weight.grad.any()


def test_siblings_are_all_pairs_within_a_trigger():
    triggers = [2, 2, 2, 5, 7, 7]
    found = torch.stack(sibling_pairs(torch.tensor(triggers)), 1).tolist()
    assert found == [[a, b] for a, b in combinations(range(6), 2) if triggers[a] == triggers[b]]
