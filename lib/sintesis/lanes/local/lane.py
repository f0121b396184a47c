"""The lane whose model is a small classifier on this machine."""

import json
import re

from sintesis.lanes.lane import Job, Lane
from sintesis.language.spans import sentences
from sintesis.records import USER, Check
from sintesis.textfile import write_atomically

_CUE = re.compile(r"\b(?:always|never|from now on|allergic|i prefer|i live|i work|selalu|sempre|nunca)\b", re.I)


class LocalLane(Lane):
    def doctor(self) -> list[Check]:
        return []

    def submit(self, job: Job) -> str:
        candidates = [
            {"category": "A", "target": USER, "text": text, "evidence": [{"message": message.ref, "quote": text}]}
            for message in job.digest.messages
            for span in sentences(message.text)
            if span.kind == "prose" and _CUE.search(text := span.of(message.text)) and "[" not in text
        ]
        write_atomically(job.folder / "local.json", json.dumps({"token": job.token, "candidates": candidates}))
        return job.token

    def poll(self, job: Job, ticket: str | None) -> str:
        if not (job.folder / "local.json").exists():
            self.submit(job)
        return (job.folder / "local.json").read_text(encoding="utf-8")

    def caveat(self) -> str:
        return "The local lane quotes your own sentences, and tends to miss what you only imply."
