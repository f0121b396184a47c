"""A correction told to one agent reaches all, and no further than it holds."""

from pathlib import Path

import pytest

from support.audits import audit, prompts_of
from support.home import edited, new, ref_in, stale
from support.three import MOVED, PNPM, decisions

THE_USERS = {"hermes/USER.md", "claw/USER.md", "kiln/MEMORY.md", "kiln/background.md", "loom/MEMORY.md", "loom/home.md"}
OTHER_PEOPLES = [
    "- [Client](client.md) — The client, Harrow Textiles, is based in Leeds.",
    "- [Dana](dana.md) — lives in Leeds",
    "Lives in Leeds.",
    "Sister Ife lives in Leeds.",
    "The client, Harrow Textiles, is based in Leeds.",
    "description: The client, Harrow Textiles, is based in Leeds.",
    "description: lives in Leeds",
]
COPIES = ["Name: Nadia", "**Location:**", "The user is a nurse", "[Home]", "[Background]", "Leeds, UK"]


def moved(*entries):
    return [edited(entry, MOVED, Leeds="Sheffield") for entry in entries]


@pytest.mark.parametrize("named", [*([entry] for entry in COPIES), COPIES], ids=str)
def test_one_candidate_corrects_every_memory_whichever_copies_the_model_names(three, named):
    three.lives_in_leeds()
    before = three.files()
    three.home.say(f"{MOVED}, find me a dentist")
    (candidate,) = decisions(three.home.report(*moved(*named)))
    assert (candidate["warnings"], candidate["additions"]) == ([], [])
    three.home.cli("ratify", "B1")
    assert three.holding("Sheffield") == THE_USERS
    assert three.lines_with("Leeds") == OTHER_PEOPLES
    assert 'description: "lives in Sheffield"' in three.files()["loom/home.md"]
    three.home.cli("undo")
    assert three.files() == before


def test_the_persons_own_wording_reaches_the_copies(three):
    three.lives_in_leeds()
    three.home.say(MOVED)
    three.home.report(*moved("**Location:**"))
    three.home.cli("ratify", "B1", "--text", "- **Location:** Rotherham")
    assert (three.holding("Rotherham"), three.holding("Sheffield")) == (THE_USERS, set())


@pytest.mark.parametrize("also_as_new", [[], [new("Lives in Sheffield.", MOVED)]])
def test_the_agent_that_was_told_gets_the_fact_that_it_lacked(three, also_as_new):
    three.lives_in_leeds(hermes="Prefers short answers.")
    three.home.say(MOVED)
    (candidate,) = decisions(three.home.report(*moved("Leeds, UK"), *also_as_new))
    assert [addition["target"] for addition in candidate["additions"]] == ["user"]
    three.home.cli("ratify", "B1")
    assert three.holding("Sheffield") == THE_USERS


def test_the_others_are_corrected_when_the_agent_that_was_told_is_right_already(three):
    three.lives_in_leeds(hermes="Lives in Sheffield.")
    three.home.say(MOVED)
    (candidate,) = decisions(three.home.report(*moved("**Location:**"), new("Lives in Sheffield.", MOVED)))
    three.home.cli("ratify", candidate["id"])
    assert three.home.entries("user") == ["Lives in Sheffield.", "Sister Ife lives in Leeds."]
    assert three.lines_with("Leeds") == OTHER_PEOPLES


def test_copies_that_the_prompt_did_not_show_are_corrected(three):
    three.lives_in_leeds()
    three.configure("[digest]\nmemory_chars = 0")
    three.home.say(MOVED)
    assert not any("agent" in entry for entry in three.home.digest()["entries"])
    three.home.report(*moved("Name: Nadia"))
    three.home.cli("ratify", "B1")
    assert three.lines_with("Leeds") == OTHER_PEOPLES


@pytest.mark.parametrize("claim", [{}, {"about": "user"}])
def test_what_is_about_the_person_leaves_the_project_it_was_typed_in(three, claim):
    three.lives_in_leeds()
    three.claude.say(f"{MOVED}, so change the address in the tests", "kiln")
    three.home.report(moved("Name: Nadia")[0] | claim)
    three.home.cli("ratify", "B1")
    assert three.lines_with("Leeds") == OTHER_PEOPLES


def test_a_note_in_claude_codes_usual_words_follows_from_another_project(three):
    three.claude.instructions.write_text("- Lives in Leeds.\n")
    three.claude.remember("loom", "whereabouts", "The user lives in Leeds.", kind="user")
    three.claude.say(MOVED, "kiln")
    three.home.report(*moved("- Lives in Leeds."))
    three.home.cli("ratify", "B1")
    assert three.holding("Leeds") == set()


def test_the_persons_own_name_is_no_other_subject_and_what_is_unsure_is_listed(three):
    three.home.remember("user", "Name: Nadia Okafor. Lives in Leeds.")
    three.claude.remember("kiln", "about", "Nadia is a nurse living in Leeds.", "who she is", "user")
    three.claude.remember("loom", "roots", "User grew up in Leeds.", "childhood", "user")
    three.claw.remember("USER.md", "Nadia lives in Leeds.", "Carl lives in Leeds.")
    three.home.say(MOVED)
    report = three.home.report(*moved("Name: Nadia"))
    assert "User grew up in Leeds" in Path(report["report"]).read_text(encoding="utf-8")
    three.home.cli("ratify", "B1")
    assert three.lines_with("Leeds") == ["- Carl lives in Leeds.", "User grew up in Leeds."]


def test_a_fact_that_ends_takes_its_index_line_along(three):
    three.home.remember("user", "Drives a Skoda Fabia.")
    three.claude.remember("kiln", "car", "Drives a Skoda Fabia.", "what the user gets about in", "user")
    three.home.say("I sold the Fabia and have no car")
    three.home.report(stale("Drives a", "I sold the Fabia"))
    three.home.cli("ratify", "B1")
    assert (three.holding("Fabia"), three.claude.index("kiln").strip()) == (set(), "")


def test_a_hook_keeps_the_value_where_it_sums_up_another_fact(three):
    text, hook = "Lives in Leeds. Teaches at Leeds University.", "teaches at Leeds University; lives in Leeds"
    three.claude.remember("kiln", "profile", text, hook, "user")
    three.claude.say(MOVED)
    three.home.report(stale("Teaches at", MOVED) | {"edits": [{"old": "in Leeds", "new": "in Sheffield"}]})
    three.home.cli("ratify", "B1")
    assert three.claude.index("kiln").endswith("— teaches at Leeds University; lives in Sheffield\n")


def test_an_index_line_gets_a_new_title_and_keeps_its_file(three):
    three.claude.remember("kiln", "leeds", "Lives in Leeds.", "home is Leeds", "user")
    three.claude.say(MOVED)
    three.home.report(*moved("Lives in Leeds."))
    three.home.cli("ratify", "B1")
    assert three.claude.index("kiln") == "- [Sheffield](leeds.md) — home is Sheffield\n"


@pytest.mark.parametrize("claim", [{}, {"about": "project"}, {"about": "user"}])
def test_a_projects_fact_corrects_that_project_alone_whatever_the_model_says(three, claim):
    three.uses_npm()
    three.claude.say(PNPM, "kiln")
    queued = three.home.run("--lane", "manual", expect=42)
    holders = [entry["ref"] for entry in three.home.digest("--again")["entries"] if "Uses npm" in entry["text"]]
    change = {"category": "B", "edits": [{"old": "npm", "new": "pnpm"}], "evidence": [{"message": "m1", "quote": PNPM}]}
    report = three.home.answer(queued["token"], [change | claim | {"entry": ref} for ref in holders])
    assert (len(holders), len(decisions(report)), len(report["discarded"])) == (4, 1, 3)
    three.home.cli("ratify", "B1")
    assert three.holding("pnpm") == {"kiln/MEMORY.md", "kiln/packages.md"}
    assert three.claude.index("kiln").endswith("— pnpm, with a lock file\n")


def test_a_message_that_names_a_project_corrects_that_one(three):
    three.home.remember("memory", "Side project kiln (pottery bookings): staging database on port 5432; on Fly.io.")
    for project in ("kiln", "loom"):
        three.claude.remember(project, "staging", "The staging database listens on port 5432.", "DB on 5432")
    three.home.say(said := "kiln's staging database is on port 5544 now")
    three.home.report(edited("Side project", said, **{"5432": "5544"}))
    three.home.cli("ratify", "B1")
    assert three.holding("5432") == {"loom/MEMORY.md", "loom/staging.md"}


def test_in_doubt_there_is_a_check_line_and_no_copy_is_guessed(three):
    three.uses_npm()
    three.claude.say("I use pnpm these days", "kiln")
    (candidate,) = decisions(three.home.report(edited("Uses npm", "I use pnpm these days", npm="pnpm")))
    assert "You said this of the project kiln" in candidate["warnings"][0]
    assert not any("loom" in copy.get("path", "") for copy in candidate["copies"])


def test_the_same_fact_in_two_agents_is_no_duplicate_but_one_may_correct_the_other(three):
    three.home.remember("user", "Allergic to walnuts and to pecans.", "Lives in Sheffield.")
    three.claw.remember("USER.md", "Is allergic to walnuts and to pecans.", "Lives in Leeds.")
    three.home.say("what's the time in Lisbon?")
    queued = three.home.run("--lane", "manual", expect=42)
    (prompt,) = prompts_of(queued)

    def against(entry, witness):
        cited = [{"entry": ref_in(prompt, "e", witness), "quote": witness}]
        return {"category": "B", "entry": ref_in(prompt, "e", entry), "evidence": cited}

    correction = against("in Leeds", "Lives in Sheffield") | {"edits": [{"old": "Leeds", "new": "Sheffield"}]}
    report = three.home.answer(queued["token"], [against("Is allergic", "Allergic to walnuts"), correction])
    assert [(c["agent"], c["text"]) for c in decisions(report)] == [("openclaw", "- Lives in Sheffield.")]
    assert "no duplicate" in report["discarded"][0]["reason"]


def test_json_says_whose_memory_and_whose_ear(three):
    three.lives_in_leeds()
    said, kiln = three.claude.say(MOVED, "kiln"), str(three.claude.project("kiln"))
    assert {"agent": "openclaw", "project": None}.items() <= three.home.digest()["entries"][-1].items()
    (candidate,) = decisions(three.home.report(*moved("The user is a nurse")))
    path = str(three.claude.memory("kiln") / "background.md")
    assert [candidate[key] for key in ("agent", "project", "path")] == ["claude-code", kiln, path]
    assert [candidate["evidence"][0][key] for key in ("origin", "project", "message_id")] == ["claude-code", kiln, said]
    assert {copy.get("agent") for copy in candidate["copies"]} == {None, "claude-code", "openclaw"}


def test_edit_follows_a_fact_through_every_agent(three):
    three.lives_in_leeds()
    three.home.cli("edit", "Leeds, UK", "--to", "Sheffield, UK")
    assert three.lines_with("Leeds") == OTHER_PEOPLES


def test_edit_and_pin_take_words_that_several_agents_hold(three):
    three.home.remember("user", "Lives in Leeds; likes tea.")
    three.claude.remember("kiln", "home", "The user is based in Leeds.", kind="user")
    three.claw.remember("USER.md", "Location: Leeds")
    assert "Leeds" in three.home.cli("pin", "Leeds").out
    three.home.cli("edit", "Leeds", "--to", "York")
    assert (three.holding("Leeds"), len(three.holding("York"))) == (set(), 4)


def test_edit_asks_which_project_is_meant(three):
    three.uses_npm()
    refused = three.home.cli("edit", "npm", "--to", "pnpm", expect=1).err
    assert "Claude Code (kiln)" in refused
    assert "--in AGENT:PROJECT" in refused
    three.home.cli("edit", "npm", "--to", "pnpm", "--in", "claude-code:loom")
    assert three.holding("pnpm") == {"loom/MEMORY.md", "loom/packages.md"}


@pytest.mark.slow
@pytest.mark.parametrize("hermes", ["Lives in Sheffield.", "Likes tea."])
def test_the_local_lane_corrects_the_others_whatever_the_told_agent_holds(three, hermes):
    three.lives_in_leeds(hermes)
    three.home.say(MOVED)
    (candidate,) = decisions(three.home.run())
    three.home.cli("ratify", candidate["id"])
    assert (three.lines_with("Leeds"), three.holding("Sheffield")) == (OTHER_PEOPLES, THE_USERS)
    assert three.home.entries("user")[0] == hermes


@pytest.mark.slow
def test_the_local_lanes_audit_makes_one_candidate_of_a_move(three):
    three.lives_in_leeds("Lives in Leeds.")
    three.claude.say("I moved from Leeds to Sheffield", "kiln", days_ago=20)
    (candidate,) = decisions(audit(three.home))
    three.home.cli("ratify", candidate["id"])
    assert three.lines_with("Leeds") == OTHER_PEOPLES


@pytest.mark.slow
def test_the_local_lane_makes_one_candidate_of_a_move_and_keeps_a_tool_to_its_project(three):
    three.lives_in_leeds(hermes="Lives in Leeds.")
    three.uses_npm()
    three.home.say(MOVED)
    three.claude.say("we switched from npm to pnpm", "kiln")
    report = three.home.run()
    assert sum("Sheffield" in candidate["text"] for candidate in decisions(report)) == 1
    three.home.cli("ratify", *(candidate["id"] for candidate in decisions(report)))
    assert three.lines_with("Leeds") == OTHER_PEOPLES
    assert {name.partition("/")[0] for name in three.holding("pnpm")} == {"kiln"}


@pytest.mark.parametrize(("project", "is_taken"), [("kiln", True), ("loom", False)])
def test_an_entry_witnesses_for_the_project_that_it_says_it_of(three, project, is_taken):
    three.home.remember("memory", "kiln = pottery bookings; hosted on a Hetzner VPS. loom = the shop's API.")
    three.claude.remember("kiln", "hosting", "The kiln app runs on Fly.", "runs on Fly")
    three.claude.remember("loom", "hosting", "The loom app runs on Fly.", "runs on Fly")
    three.claude.say("tidy up the settings", "kiln")
    three.claude.say("tidy up the tests", "loom")
    queued = three.home.run("--lane", "manual", expect=42)
    (prompt,) = prompts_of(queued)
    cited = [{"entry": ref_in(prompt, "e", "Hetzner"), "quote": "hosted on a Hetzner VPS"}]
    change = {"category": "B", "about": "project", "edits": [{"old": "Fly", "new": "a Hetzner VPS"}], "evidence": cited}
    report = three.home.answer(queued["token"], [change | {"entry": ref_in(prompt, "e", f"The {project} app")}])
    assert (len(decisions(report)), len(report["discarded"])) == (is_taken, not is_taken)
    if is_taken:
        three.home.cli("ratify", "B1")
        assert three.holding("Fly") == {"loom/MEMORY.md", "loom/hosting.md"}
