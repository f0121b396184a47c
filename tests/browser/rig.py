"""One test's driver, chat site and Sintesis home, wired together."""

import json
from datetime import date

import psutil

from browser.parts import LOOPBACK_ONLY, chromium, headless_shell, kill, processes_naming, until
from sintesis.lanes import open_lane
from sintesis.lanes.lane import Job
from sintesis.records import Digest
from sintesis.settings.schema import Settings

PLAIN = {"input": ".input", "send": "button.send", "answer": ".assistant", "busy": "button.stop"}
# It speaks of walls on purpose: the chat's own words must not be taken for one.
PROMPT = "Invented week.\n\n  I hit a <b>captcha</b> and *reached* the usage limit; log in again.\n\tToken:\n"


class Rig:
    """`camofox` is a server, or None for Playwright. The site's URL is always ours, whatever its profile."""

    def __init__(self, folder, url, camofox):
        self.folder, self.camofox = folder, camofox
        self.home = folder / "sintesis"
        self.site_name, self.site_keys = "mine", {"url": url, **PLAIN}
        if camofox:
            self.browser = {"driver": "camofox"}
            self.hermes_env = {"CAMOFOX_URL": camofox.url, "CAMOFOX_ACCESS_KEY": camofox.key}
        else:
            self.browser = {"chromium": headless_shell(), "chromium_flags": [LOOPBACK_ONLY]}
            self.hermes_env = {}
        self.browser["settle_seconds"] = 0  # the imitation listens at once, unless a test says otherwise

    def use_whole_browser(self):
        """The Chromium that users have, for tests of its processes and its profile."""
        self.browser["chromium"] = chromium()

    def use_profile(self, name):
        self.site_name, self.site_keys = name, {"url": self.site_keys["url"]}

    @property
    def config(self):
        return {"browser": {"site": self.site_name, **self.browser}, "sites": {self.site_name: self.site_keys}}

    @property
    def toml(self):
        tables = {"browser": self.config["browser"], f"sites.{self.site_name}": self.site_keys}
        return "".join(
            f"[{name}]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in table.items())
            for name, table in tables.items()
        )

    def lane(self, **settings):
        return open_lane("browser", Settings(**self.config, **settings), self.home, self.hermes_env)

    def job(self, token="k7f3q9", prompt=PROMPT):
        job = Job(token, self.home / "jobs" / token, Digest(date(2026, 1, 5)))
        job.folder.mkdir(parents=True)
        job.prompt_file.write_bytes((prompt + token).encode())
        return job

    def answer(self, job):
        ticket = self.lane().submit(job)
        return until(lambda: self.lane().poll(job, ticket))

    def progress(self):
        found = list(self.home.rglob("browser.json"))
        return json.loads(found[0].read_text()) if found else {}

    def kill_worker(self):
        worker = psutil.Process(self.progress()["pid"])
        worker.kill()
        until(lambda: worker not in processes_naming(self.home))

    def crash_browser(self):
        if self.camofox:
            kill(self.camofox.browser_processes())
        else:
            kill(processes_naming(self.home / "browser"))

    def leftovers(self):
        return processes_naming(self.home) + (self.camofox.tabs() if self.camofox else [])

    def clean_up(self):
        kill(processes_naming(self.home))
        if self.camofox:
            self.camofox.call("DELETE", "/sessions/sintesis")
