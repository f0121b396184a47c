"""Training a low-rank adapter on the encoder's upper layers, with heads for kinds, durable words and relations.

This is the only code that needs PyTorch.
"""

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from bench.train import examples
from bench.train.examples import Example
from sintesis.lanes.local.encoder import HEADS, LAYERS, WIDTH, Encoder
from sintesis.lanes.local.inputs import message_tokens, pair_tokens
from sintesis.lanes.local.judge import KINDS, RELATIONS

FROZEN_LAYERS, RANK, EPOCHS, RATE, DROPOUT = 5, 16, 4, 1.2e-3, 0.1
# A step weighs the same however many sequences it holds, so a batch of short ones must not hold many more.
BATCH_TOKENS, BATCH_ITEMS = 1200, 20
UNRELATED_SHARE, UNRELATED_BELOW = 0.65, 0.36
_IGNORED = -100
_ADAPTED = ("attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense")
_ADAPTED_TOO = ("intermediate.dense", "output.dense")


@dataclass
class Item:
    """One sequence. `border` is where a pair's message starts, and 0 for a message alone."""

    ids: list[int]
    tags: list[int]
    kind: int = _IGNORED
    relation: int = _IGNORED
    border: int = 0
    lower: Tensor | None = None


class Network(nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.row = encoder.row
        self.base = {name: torch.tensor(weight) for name, weight in encoder.weights.items()}
        self.factors: dict[str, Tensor] = {}
        for number in range(FROZEN_LAYERS, LAYERS):
            for part in _ADAPTED + _ADAPTED_TOO:
                name = f"encoder.layer.{number}.{part}.weight"
                rows, columns = self.base[name].shape
                self.factors[f"{name}.down"] = nn.Parameter(torch.randn(RANK, columns) / columns**0.5)
                self.factors[f"{name}.up"] = nn.Parameter(torch.zeros(rows, RANK))
        self.kind = nn.Linear(2 * WIDTH, len(KINDS))
        self.word = nn.Linear(WIDTH, 1)
        self.relation = nn.Linear(3 * WIDTH, len(RELATIONS))

    def lower(self, batch: list[Item]) -> Tensor:
        x = pad_sequence([torch.tensor(np.array([self.row(token) for token in item.ids])) for item in batch], True)
        x = x + self.base["embeddings.position_embeddings.weight"][: x.shape[1]]
        x = self._normal(x + self.base["embeddings.token_type_embeddings.weight"][0], "embeddings")
        return self._layers(x, _mask(batch), range(FROZEN_LAYERS))

    def forward(self, batch: list[Item]) -> tuple[Tensor, Tensor, Tensor]:
        mask = _mask(batch)
        x = pad_sequence([item.lower for item in batch], True).float()
        x = self._layers(self._drop(x), mask, range(FROZEN_LAYERS, LAYERS))
        in_entry = torch.arange(x.shape[1]) < torch.tensor([item.border for item in batch])[:, None]
        entry, message = _mean(x, in_entry), _mean(x, mask & ~in_entry)
        words = self.word(x)[..., 0]
        # A fact may be a tenth of its message, so the kind also looks where the durable words are.
        focus = (words.masked_fill(~mask, -1e4).softmax(1)[..., None] * x).sum(1)
        kinds = self.kind(self._drop(torch.cat([message, focus], 1)))
        return kinds, words, self.relation(self._drop(torch.cat([entry, message, entry * message], 1)))

    def _layers(self, x: Tensor, mask: Tensor, numbers: range) -> Tensor:
        for layer in (f"encoder.layer.{number}" for number in numbers):
            views = (
                self._dense(x, f"{layer}.{view}").unflatten(2, (HEADS, -1)).transpose(1, 2) for view in _ADAPTED[:3]
            )
            mixed = functional.scaled_dot_product_attention(*views, mask[:, None, None]).transpose(1, 2).flatten(2)
            x = x + self._drop(self._dense(mixed, f"{layer}.attention.output.dense"))
            x = self._normal(x, f"{layer}.attention.output")
            wide = functional.gelu(self._dense(x, f"{layer}.intermediate.dense"))
            x = self._normal(x + self._drop(self._dense(wide, f"{layer}.output.dense")), f"{layer}.output")
        return x

    def _dense(self, x: Tensor, name: str) -> Tensor:
        y = functional.linear(x, self.base[f"{name}.weight"], self.base[f"{name}.bias"])
        if f"{name}.weight.up" not in self.factors:
            return y
        return y + x @ self.factors[f"{name}.weight.down"].T @ self.factors[f"{name}.weight.up"].T

    def _normal(self, x: Tensor, name: str) -> Tensor:
        weight, bias = (self.base[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(x, (WIDTH,), weight, bias, 1e-12)

    def _drop(self, x: Tensor) -> Tensor:
        return functional.dropout(x, DROPOUT, self.training)


def train(encoder: Encoder, path: Path) -> None:
    torch.manual_seed(0)
    chance = random.Random(0)
    network = Network(encoder).eval()
    messages, pairs = examples.messages(), examples.pairs()
    training, validation = (
        _items(encoder, *([e for e in group if e.is_validation == side] for group in (messages, pairs)), chance)
        for side in (False, True)
    )
    with torch.no_grad():
        for batch in _batches(training + validation, chance):
            for item, states in zip(batch, network.lower(batch), strict=True):
                item.lower = states[: len(item.ids)].half()
    epochs = [list(_batches(training, chance)) for _ in range(EPOCHS)]
    parameters = [*network.factors.values(), *network.parameters()]
    optimizer = torch.optim.AdamW(parameters, RATE, weight_decay=0.05, fused=True)
    steps = sum(map(len, epochs))
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min((step + 1) / 40, 1 - step / steps))
    for number, batches in enumerate(epochs, 1):
        network.train()
        for batch in batches:
            optimizer.zero_grad()
            _loss(network, batch).backward()
            nn.utils.clip_grad_norm_(parameters, 1.0)
            optimizer.step()
            schedule.step()
        print(f"epoch {number}: {_validate(network.eval(), validation)}", flush=True)
        weights = network.factors | dict(network.named_parameters())
        np.savez_compressed(path, **{name: weight.detach().half().numpy() for name, weight in weights.items()})


def _items(encoder: Encoder, messages: list[Example], pairs: list[Example], chance: random.Random) -> list[Item]:
    items = []
    for example in messages + [pair for pair in pairs if pair.marks and pair.kind]:
        tokens = message_tokens(encoder, example.text)
        tags = [_IGNORED] * len(tokens.ids)
        for word, place in zip(tokens.words, tokens.places, strict=True):
            tags[place] = [int(example.is_marked(word))] * (place.stop - place.start)
        items.append(Item(tokens.ids, tags, kind=KINDS.index(example.kind)))
    for example in pairs + _unrelated(encoder, messages, pairs, chance):
        ids, border = pair_tokens(encoder, example.entry, example.text)
        items.append(Item(ids, [_IGNORED] * len(ids), relation=RELATIONS.index(example.label), border=border))
    return items


def _unrelated(encoder: Encoder, messages: list[Example], pairs: list[Example], chance: random.Random) -> list[Example]:
    """In use, a statement meets the nearest of a few entries that mostly have nothing to do with it.

    An entry nearer than UNRELATED_BELOW is passed over, since the statement might really overturn it.
    """
    short = [example for example in messages + pairs if example.marks and len(example.text) < 160]
    chosen = chance.sample(short, int(len(pairs) * UNRELATED_SHARE))
    entries = list(dict.fromkeys(pair.entry for pair in pairs))
    table = encoder.embed([example.marks[0].of(example.text) for example in chosen]) @ encoder.embed(entries).T
    found = []
    for example, row in zip(chosen, table, strict=True):
        far = [index for index, entry in enumerate(entries) if row[index] < UNRELATED_BELOW and entry != example.entry]
        found.append(Example("other", example.text, (), entries[max(chance.sample(far, 8), key=row.__getitem__)]))
    return found


def _batches(items: list[Item], chance: random.Random) -> Iterator[list[Item]]:
    """Sequences of about the same length go together, since padding costs as much as text."""
    batches: list[list[Item]] = [[]]
    for item in sorted(items, key=lambda item: len(item.ids) * chance.uniform(0.92, 1.08)):
        if len(batches[-1]) * len(item.ids) > BATCH_TOKENS or len(batches[-1]) == BATCH_ITEMS:
            batches.append([])
        batches[-1].append(item)
    chance.shuffle(batches)
    yield from batches


def _loss(network: Network, batch: list[Item]) -> Tensor:
    kinds, words, relations = network(batch)
    tags = pad_sequence([torch.tensor(item.tags) for item in batch], True, _IGNORED)
    known = tags != _IGNORED
    by_word = functional.binary_cross_entropy_with_logits(words, tags.clamp(min=0).float(), reduction="none")
    loss = 2 * ((by_word * known).sum(1) / known.sum(1).clamp(min=1)).sum()
    for logits, labels in ((kinds, [item.kind for item in batch]), (relations, [item.relation for item in batch])):
        loss += functional.cross_entropy(logits, torch.tensor(labels), reduction="sum", label_smoothing=0.03)
    return loss / 16


@torch.no_grad()
def _validate(network: Network, items: list[Item]) -> str:
    counts: Counter[tuple[str, bool, bool]] = Counter()
    for batch in _batches(items, random.Random(0)):
        kinds, _, relations = network(batch)
        for item, kind, relation in zip(batch, kinds.softmax(1), relations.softmax(1), strict=True):
            if item.border:
                counts["overturns", item.relation == 0, bool(relation[0] > 0.5)] += 1
            else:
                counts["durable", item.kind < 2, bool(kind[:2].sum() > 0.5)] += 1
    return "; ".join(
        f"{name} precision {right / max(right + counts[name, False, True], 1):.2f}"
        f" recall {right / max(right + counts[name, True, False], 1):.2f}"
        for name in ("durable", "overturns")
        for right in [counts[name, True, True]]
    )


def _mask(batch: list[Item]) -> Tensor:
    return pad_sequence([torch.ones(len(item.ids), dtype=torch.bool) for item in batch], True)


def _mean(x: Tensor, mask: Tensor) -> Tensor:
    return (x * mask[..., None]).sum(1) / mask.sum(1, keepdim=True).clamp(min=1)
