"""How alike texts are in meaning, in any language, by the local lane's encoder. It is never fetched for this."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from sintesis.text.first_person import first_person

if TYPE_CHECKING:
    from sintesis.lanes.local.encoder import Encoder


class Likeness:
    def __init__(self, use_model: bool) -> None:
        self._use_model = use_model
        self._vectors: dict[str, Any] = {}

    def of(self, fact: str, texts: Sequence[str]) -> list[float] | None:
        """The fact's likeness to each text, up to 1. None if the model is off, absent or damaged."""
        if not self._encoder:
            return None
        wordings = [f"{each.rstrip('.')}." for each in (fact, first_person(fact))]
        if new := [text for text in dict.fromkeys([*wordings, *texts]) if text not in self._vectors]:
            self._vectors.update(zip(new, self._encoder.embed(new, longest=64), strict=True))
        return [max(float(self._vectors[each] @ self._vectors[text]) for each in wordings) for text in texts]

    @cached_property
    def _encoder(self) -> "Encoder | None":
        if not self._use_model:
            return None
        from safetensors import SafetensorError

        from sintesis.lanes.local import hub
        from sintesis.lanes.local.encoder import Encoder

        try:
            return Encoder(folder) if (folder := hub.cached()) else None
        except (OSError, RuntimeError, SafetensorError):
            return None
