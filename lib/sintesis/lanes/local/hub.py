"""Which published model the local lane's encoder is."""

from sintesis.lanes.local.encoder import VOCABULARY_FILE, WEIGHTS_FILE
from sintesis.models.hub import Published, Unavailable

__all__ = ["MODEL", "REVISION", "Unavailable", "cached", "fetch"]

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"  # the adapter fits these weights and no others
_ENCODER = Published(MODEL, REVISION, (VOCABULARY_FILE, WEIGHTS_FILE), megabytes=480)
cached, fetch = _ENCODER.cached, _ENCODER.fetch
