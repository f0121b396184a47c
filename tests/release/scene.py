"""An invented person's memory, notes and week."""

from support.home import new, passed_over, stale

USER = ["Lives in Leeds.", "Has a cat called Moss."]
MEMORY = ["The reverse proxy is nginx.", "Backups run nightly to the NAS."]
NOTES = {
    "MEMORY.md": b"- [Kiln](kiln.md) - a build\r\n- [Shed](shed.md) - tools",
    "kiln.md": b"---\nname: kiln\n---\nThe kiln needs 40 firebricks.\n",
    "shed.md": b"The shed has a lathe. The kiln will go there.\n",
}
SAID = ["We moved to York.", "I keep bees.", "I play the oboe.", "I own a kayak.", "I am tired today."]
WEEK = [
    new("Keeps bees.", "keep bees"),
    new("Plays the oboe.", "play the oboe"),
    new("Owns a kayak.", "own a kayak"),
    stale("Leeds", "moved to York", "Lives in York."),
    passed_over("tired today"),
]
DIARY = "Moved house and tended the hives."


def set_scene(home):
    """Returns the folder of notes."""
    home.remember("user", *USER)
    home.remember("memory", *MEMORY)
    for text in SAID:
        home.say(text)
    notes = home.folder / "notes"
    notes.mkdir()
    for name, content in NOTES.items():
        (notes / name).write_bytes(content)
    return notes
