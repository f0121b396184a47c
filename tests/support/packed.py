"""Ten invented entries of several facts each, and a week that changes one word of each."""

# ruff: noqa: E501
import re
from pathlib import Path

from support.home import edited

# The entry, its old word, the new one, what the person said, and the model's reason.
PACKED = [
    ("Works at Kopi Labs on the platform team; standup is at 09:30 on weekdays; reviews pull requests after lunch; keeps Fridays free of meetings.",
     "09:30", "09:00", "Heads up, our standup moved to 09:00 from this week.", "The standup now starts earlier."),
    ("Lives in a flat in Depok with two cats. Commutes by train three days a week. Parents are in Malang, and she visits each Lebaran.",
     "train", "scooter", "I commute by scooter now, the line is closed.", "She changed how she commutes."),
    ("Prefers short answers with the code first; writes Python in Neovim; wants metric units; dislikes emoji and exclamation marks in replies.",
     "Neovim", "Helix", "I switched to Helix for all my Python work.", "She has changed her editor."),
    ("Health: allergic to walnuts; takes vitamin D in the morning; sees the physio on Tuesdays; sleeps badly after coffee past noon.",
     "Tuesdays", "Thursdays", "My physio slot is on Thursdays from now on.", "The appointment moved to another day."),
    ("Studies Japanese with a tutor online; is working towards JLPT N4; reviews flashcards on the way home; wants corrections in plain English.",
     "N4", "N3", "Passed the exam, so I'm working towards N3 now!", "She passed, and has a new goal."),
    ("The shop's API is a FastAPI service; it listens on port 8080 behind Caddy; deploys go out from the main branch; logs are kept for thirty days.",
     "8080", "8443", "We moved the API to port 8443 last night.", "The service's port has changed."),
    ("Backups run nightly at two with restic. They go to Dropbox in an encrypted repository. A restore is tested on the first Monday of each month.",
     "Dropbox", "Backblaze", "Backups go to Backblaze now, I cancelled the old plan.", "The backups have another destination."),
    ("The home server is a ThinkCentre under the stairs; it runs Debian with Docker; it has 16GB of memory; the UPS lasts about twenty minutes.",
     "16GB", "32GB", "I upgraded the home server to 32GB on Saturday.", "The server's memory was upgraded."),
    ("The newsletter goes out every second Sunday; drafts live in Notion under Writing; Dewi proofreads each issue; the tone is warm and never salesy.",
     "Notion", "Obsidian", "All my newsletter drafts live in Obsidian these days.", "The drafts moved to another app."),
    ("Invoices are sent on the last working day; clients get 30 days to pay; amounts are in rupiah with tax shown apart; Budi does the bookkeeping.",
     "30", "14", "From now on clients get 14 days to pay.", "The payment terms are shorter now."),
]  # fmt: skip
ENTRIES = [row[0] for row in PACKED]


def packed_week(home, rows=PACKED, is_wordy=False):
    """If `is_wordy`, each quote stands in a long sentence, and each reason is long."""
    home.remember("user", *(row[0] for row in rows[:5]))
    home.remember("memory", *(row[0] for row in rows[5:]))
    sentence = "{}, so please keep that in mind when you plan the rest of things for me." if is_wordy else "{}."
    reason = "{} The user says so in a message of this week." if is_wordy else "{}"
    for row in rows:
        home.say(sentence.format(row[3][:-1]), source="telegram")
    return home.report(
        *(edited(e[:30], said[:-1], **{old: new}) | {"reason": reason.format(why)} for e, old, new, said, why in rows)
    )


def _block(text, label):
    return re.compile(r"^```new\n(.*?)\n?```$", re.DOTALL | re.MULTILINE).search(text, text.index(f"**{label}**"))


def block(report, label):
    return _block(Path(report["report"]).read_text(encoding="utf-8"), label)[1]


def type_over(report, label, typed):
    path = Path(report["report"])
    text = path.read_text(encoding="utf-8")
    start, end = _block(text, label).span(1)
    path.write_text(text[:start] + typed + text[end:], encoding="utf-8")
