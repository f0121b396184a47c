"""Getting a pretrained model from the Hugging Face hub's cache, or into it."""

import logging
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import huggingface_hub as hub

from sintesis.translation import Phrase

_REACH_SECONDS = 5


class Unavailable(Exception):
    """Its message says why, as the end of a sentence."""

    def __init__(self, why: str) -> None:
        super().__init__(why)
        self.why = why


@dataclass(frozen=True)
class Published:
    """The files that we use of one model, at one revision."""

    name: str
    revision: str
    files: tuple[str, ...]
    megabytes: int

    def cached(self) -> Path | None:
        """The model's folder, if all of it is on this machine. Never uses the network."""
        paths = [hub.try_to_load_from_cache(self.name, file, revision=self.revision) for file in self.files]
        return Path(str(paths[0])).parent if all(isinstance(path, str) for path in paths) else None

    def fetch(self) -> Path:
        if folder := self.cached():
            return folder
        from huggingface_hub import constants
        from huggingface_hub.utils.tqdm import disable_progress_bars

        if constants.HF_HUB_OFFLINE:
            raise Unavailable(Phrase("it is not on this machine and HF_HUB_OFFLINE is set"))
        # Under cron, any output becomes a mail.
        logging.getLogger(hub.__name__).setLevel(logging.CRITICAL)
        if not self._reachable():
            raise Unavailable(Phrase("Hugging Face could not be reached"))
        if sys.stderr.isatty():
            print(f"Fetching {self.name} ({self.megabytes} MB, once). None of your text is sent.", file=sys.stderr)
        else:
            disable_progress_bars()
        try:
            paths = [hub.hf_hub_download(self.name, file, revision=self.revision, token=False) for file in self.files]
        except Exception as error:  # the hub raises the errors of whichever transport it uses
            raise Unavailable(Phrase("its download failed ({name})", name=type(error).__name__)) from error
        return Path(paths[0]).parent

    def _reachable(self) -> bool:
        """Asked in a thread, since the hub's client retries for minutes and no timeout covers a name look-up."""
        answered = threading.Event()

        def ask() -> None:
            with suppress(Exception):
                url = hub.hf_hub_url(self.name, self.files[0], revision=self.revision)
                hub.get_hf_file_metadata(url, token=False, timeout=_REACH_SECONDS)
                answered.set()

        thread = threading.Thread(target=ask, daemon=True)
        thread.start()
        thread.join(_REACH_SECONDS)
        return answered.is_set()
