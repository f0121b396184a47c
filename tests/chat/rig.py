"""An invented week, and an owner who answers it from a chat."""

import json
import time

from support.home import Home, edited, new, stale, with_refs
from support.model_server import ModelServer

PACKED = "Works at Kopi Labs as a data engineer; standup is at 09:30 on weekdays; likes tea, jazz and rowing."
USER = [PACKED, "Lives in a flat in Leeds.", "Has a cat called Miso.", "Drives a blue Fiat."]
MEMORY = [
    "The loans database is backed up to Dropbox every night.",
    "The workshop's router is in the loft.",
    *(f"Shelf {number} of the workshop holds the {what}." for number, what in enumerate(("saws", "glue", "paint"), 1)),
]
SAID = [
    "Heads up, standup has moved to 09:00 from next week, so remind me a bit earlier.",
    "I live in Sheffield now, after moving from Leeds for good.",
    "The loans database is now backed up to Backblaze instead of Dropbox.",
    "I sold the blue Fiat last week, and I'm not getting another car.",
    "I sing alto in a community choir every Thursday evening.",
    "My sister Ada lives in Wellington, New Zealand, so mind the time difference.",
    "Please remember that I am allergic to walnuts.",
    "From now on give me temperatures in Celsius, never Fahrenheit.",
]
WEEK = [
    edited("standup", "standup has moved to 09:00", **{"09:30": "09:00"}),
    edited("Leeds", "I live in Sheffield now", Leeds="Sheffield"),
    edited("Dropbox", "now backed up to Backblaze", Dropbox="Backblaze"),
    stale("blue Fiat", "I sold the blue Fiat"),
    new("Sings alto in a community choir on Thursday evenings.", "I sing alto in a community choir"),
    new("Sister Ada lives in Wellington, New Zealand.", "My sister Ada lives in Wellington"),
    new("Allergic to walnuts.", "I am allergic to walnuts"),
    new("Wants temperatures in Celsius.", "give me temperatures in Celsius"),
]
OWNER = "telegram:4711"


class Chat(Home):
    def set_up(self, deliver="telegram:4711"):
        self.remember("user", *USER)
        self.remember("memory", *MEMORY)
        self.cli("init", "--chat-owner", OWNER)
        self.deliver_to(deliver)
        return self

    def deliver_to(self, deliver):
        (self.hermes / "cron").mkdir(exist_ok=True)
        job = {"script": "sintesis-tick.sh", "deliver": deliver}
        (self.hermes / "cron" / "jobs.json").write_text(json.dumps({"jobs": [job]}))

    def week(self, candidates=WEEK, said=SAID, command=("tick",), env=None, **more):
        """What the command prints once a model has proposed the candidates."""
        for number, text in enumerate(said):
            self.say(text, at=time.time() - 3600 + number, source="telegram")

        def answer(request):
            return (
                request.answer([with_refs(c, request.prompt) for c in candidates], **more) if request.token else "OK."
            )

        with ModelServer(answer) as server:
            lane = {"SINTESIS_LANE": "api", "SINTESIS_API_BASE_URL": server.base_url, "SINTESIS_API_MODEL": "scripted"}
            return self.cli(*command, env=lane | (env or {})).out.strip()

    def send(self, text, *options, sender=OWNER):
        reply = self.cli("chat", "--sender", sender, "--json", *options, stdin=text).json["reply"]
        assert reply.startswith("Sintesis Mingguan: "), reply
        return reply

    def memory(self):
        return self.file("user").read_bytes(), self.file("memory").read_bytes()


def last_reply(message):
    """The command that a message ends with, as Hermes hands it over."""
    return message.splitlines()[-1].split("`")[1].removeprefix("/sintesis")
