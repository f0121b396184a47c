"""Getting the pretrained model from the Hugging Face hub's cache, or into it."""

import logging
import sys
import threading
from contextlib import suppress
from pathlib import Path

import huggingface_hub as hub

from sintesis.lanes.local.encoder import VOCABULARY_FILE, WEIGHTS_FILE

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"  # the adapter fits these weights and no others
_FILES = (VOCABULARY_FILE, WEIGHTS_FILE)
_REACH_SECONDS = 5


class Unavailable(Exception):
    """Its message says why, as the end of a sentence."""


def cached() -> Path | None:
    """The model's folder, if all of it is on this machine. Never uses the network."""
    paths = [hub.try_to_load_from_cache(MODEL, name, revision=REVISION) for name in _FILES]
    return Path(str(paths[0])).parent if all(isinstance(path, str) for path in paths) else None


def fetch() -> Path:
    if folder := cached():
        return folder
    from huggingface_hub import constants
    from huggingface_hub.utils.tqdm import disable_progress_bars

    if constants.HF_HUB_OFFLINE:
        raise Unavailable("it is not on this machine and HF_HUB_OFFLINE is set")
    # Under cron, any output becomes a mail.
    logging.getLogger(hub.__name__).setLevel(logging.CRITICAL)
    if not _reachable():
        raise Unavailable("Hugging Face could not be reached")
    if sys.stderr.isatty():
        print(f"Fetching {MODEL} (480 MB, once). None of your text is sent.", file=sys.stderr)
    else:
        disable_progress_bars()
    try:
        paths = [hub.hf_hub_download(MODEL, name, revision=REVISION, token=False) for name in _FILES]
    except Exception as error:  # the hub raises the errors of whichever transport it uses
        raise Unavailable(f"its download failed ({type(error).__name__})") from error
    return Path(paths[0]).parent


def _reachable() -> bool:
    """Asked in a thread, since the hub's client retries for minutes and no timeout covers a name look-up."""
    answered = threading.Event()

    def ask() -> None:
        with suppress(Exception):
            url = hub.hf_hub_url(MODEL, VOCABULARY_FILE, revision=REVISION)
            hub.get_hf_file_metadata(url, token=False, timeout=_REACH_SECONDS)
            answered.set()

    thread = threading.Thread(target=ask, daemon=True)
    thread.start()
    thread.join(_REACH_SECONDS)
    return answered.is_set()
