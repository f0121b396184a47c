"""What `init` installs and prints, as the whole Hermes command takes it."""

import json
import subprocess
import time
from pathlib import Path

import pytest

from support.home import Home, new, stale, with_refs
from support.model_server import Completion, ModelServer, in_turn
from support.real_hermes import FULL, RealHermes

pytestmark = pytest.mark.real


def hermes_at(folder):
    hermes = RealHermes(folder, FULL, numpy=True)
    hermes.write_session("bees", [(time.time() - 3600, "I keep bees in Porto.")])
    return hermes


def schedule(home, hermes, *arguments, env=None):
    """Run the line that `init` prints, in a shell that has not been told of any Hermes home."""
    shown = home.cli("init", "--lane", "manual", "--cron", "--skill", *arguments, env=env).out
    (line,) = [line for line in shown.splitlines() if "cron create" in line]
    shell = {name: value for name, value in hermes.env.items() if name != "HERMES_HOME"}
    done = subprocess.run(["/bin/sh", "-c", line], env=shell, capture_output=True, text=True, timeout=180)
    assert done.returncode == 0, done.stdout + done.stderr


def jobs(hermes):
    path = hermes.home / "cron" / "jobs.json"
    return json.loads(path.read_text())["jobs"] if path.exists() else []


def run_job(hermes):
    """The job as Hermes has recorded it, and what it delivered."""
    done = hermes.cli("cron", "run", "sintesis")
    assert "Ran now" in done.stdout, done.stdout + done.stderr
    (job,) = jobs(hermes)
    return job, max((hermes.home / "cron" / "output" / job["id"]).glob("*.md")).read_text()


def test_the_job_succeeds_while_queued_delivers_the_summary_and_fails_without_a_database(tmp_path):
    folder = tmp_path / "my files"
    hermes, home = hermes_at(folder / "hermes"), Home(folder)
    schedule(home, hermes)
    job, delivered = run_job(hermes)
    assert (job["last_status"], job["no_agent"], job["schedule"]["expr"]) == ("ok", True, "*/10 * * * *")
    assert "Paste this prompt" in delivered and "silent" in run_job(hermes)[1]
    queued = home.cli("poll", "--json", expect=42).json
    assert queued["lane"] == "manual"

    # A pasted answer is reported by `poll` itself, so the summary needs a lane that a tick can finish.
    candidate = new("Keeps bees in Porto.", "I keep bees in Porto")

    def answer(request):
        if not request.token:
            return "OK."
        return request.answer([with_refs(candidate, request.prompt)])

    (home.ours / "sintesis.db").unlink()  # so that the week is due again
    with ModelServer(answer) as server:
        home.configure(f'lane = "api"\n[api]\nbase_url = "{server.base_url}"\nmodel = "scripted"\n')
        job, delivered = run_job(hermes)
    (report,) = (home.ours / "reports").glob("*.md")
    assert job["last_status"] == "ok" and f"Report: {report}" in delivered
    assert "Keeps bees in Porto." in report.read_text()

    for path in [home.ours / "sintesis.db", *hermes.home.glob("state.db*")]:
        path.unlink()
    job, delivered = run_job(hermes)
    assert job["last_status"] == "error" and "There is no database" in job["last_error"]
    assert job["enabled"]


def test_the_printed_command_schedules_the_job_in_the_profile_that_init_was_given(tmp_path):
    root = hermes_at(Path.home() / ".hermes")
    work = hermes_at(root.home / "profiles" / "work")
    home, unset = Home(tmp_path), {"HERMES_HOME": "", "SINTESIS_HOME": ""}
    schedule(home, root, "--hermes-home", work.home, env=unset)
    assert (len(jobs(root)), len(jobs(work))) == (0, 1)
    (root.home / "active_profile").write_text("work")
    schedule(home, root, "--hermes-home", root.home, env=unset)
    assert (len(jobs(root)), len(jobs(work))) == (1, 1)
    assert run_job(work)[0]["last_status"] == "ok"
    assert list((work.home / "sintesis").rglob("prompt*.txt")) and not (root.home / "sintesis" / "jobs").exists()


def test_hermes_lists_and_loads_the_skill_and_its_command_finds_an_archived_entry(tmp_path):
    folder = tmp_path / "my files"
    hermes, home = hermes_at(folder / "hermes"), Home(folder)
    home.remember("user", "Lives in Braga.")
    home.say("I left Braga for good.")
    home.report(stale("Lives in Braga", "I left Braga"))
    home.cli("ratify", "B1")
    home.cli("init", "--cron", "--skill")
    text = (hermes.home / "skills" / "sintesis-recall" / "SKILL.md").read_text()
    line = text.split("```sh\n")[1].splitlines()[0].replace("key words", "Braga")
    calls = [("skill_view", {"name": "sintesis-recall"}), ("terminal", {"command": line})]
    with ModelServer(in_turn(Completion(tool_calls=calls), "Done.")) as server:
        hermes.use_model(server.base_url)
        done = hermes.cli("chat", "-Q", "-t", "skills,terminal", "-q", "Where did I use to live?")
    assert done.returncode == 0, done.stderr
    messages = max((chat.messages for chat in server.chats), key=len)
    description = text.split("description: ")[1].split("\n")[0]
    assert f"sintesis-recall: {description}" in messages[0]["content"]  # Hermes cuts one over 60 characters
    skill, search = (json.loads(message["content"]) for message in messages if message["role"] == "tool")
    assert skill["content"] == text and search["exit_code"] == 0
    assert "[no longer true]" in search["output"] and "Lives in Braga." in search["output"]
    assert "Skill security warning" not in (hermes.home / "logs" / "agent.log").read_text()
    verdict = hermes.python(
        """
        from tools.skills_guard import scan_skill
        scan = scan_skill(home / "skills" / "sintesis-recall")
        result = [scan.verdict, [finding.pattern_id for finding in scan.findings]]
        """
    )
    assert verdict == ["safe", []]
