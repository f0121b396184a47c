"""Whether one text follows from another, as a multilingual model judges it."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from sintesis.models.hub import Published, Unavailable
from sintesis.translation import Phrase

_VOCABULARY_FILE, _WEIGHTS_FILE = "tokenizer.json", "model.safetensors"
MODEL = Published(
    "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
    "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",  # our thresholds were chosen on these weights
    (_VOCABULARY_FILE, _WEIGHTS_FILE),
    megabytes=570,
)
_START, _END = 1, 2
_LONGEST_PREMISE, _LONGEST_HYPOTHESIS = 380, 128
_PAIRS_AT_ONCE = 128


class Chances(NamedTuple):
    """That the premise makes the hypothesis true, leaves it open, or makes it false. They add up to 1."""

    entails: float
    neutral: float
    contradicts: float


class Entailment:
    """Open it on `MODEL.fetch()` or `MODEL.cached()`. Raises Unavailable if the files are damaged."""

    def __init__(self, folder: Path) -> None:
        # Imported here, so that asking whether the model is on this machine stays cheap.
        from tokenizers import Tokenizer

        from sintesis.models.deberta import Deberta

        try:
            self._tokenizer = Tokenizer.from_file(str(folder / _VOCABULARY_FILE)).compile()
            self._network = Deberta(folder / _WEIGHTS_FILE)
        except Exception as error:  # neither library narrows what it raises
            raise Unavailable(
                Phrase("its files are damaged (`hf cache rm model/{name}` clears them)", name=MODEL.name)
            ) from error

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Chances]:
        """The chances for each premise and hypothesis. A call has a fixed cost, so pass all pairs at once."""
        distinct = list(dict.fromkeys(pairs))
        judged: dict[tuple[str, str], Chances] = {}
        for start in range(0, len(distinct), _PAIRS_AT_ONCE):
            some = distinct[start : start + _PAIRS_AT_ONCE]
            rows = self._network.classify([self.tokens(*pair) for pair in some]).tolist()
            judged.update((pair, Chances(*row)) for pair, row in zip(some, rows, strict=True))
        return [judged[pair] for pair in pairs]

    def tokens(self, premise: str, hypothesis: str) -> list[int]:
        """What the model reads. A text that is too long loses its end."""
        first, second = self._ids(premise)[:_LONGEST_PREMISE], self._ids(hypothesis)[:_LONGEST_HYPOTHESIS]
        return [_START, *first, _END, *second, _END]

    def _ids(self, text: str) -> list[int]:
        encoded = self._tokenizer.encode(text.encode(errors="replace").decode(), add_special_tokens=False)
        return [token for token in encoded.ids if token > _END]  # a typed "[SEP]" must not end the premise
