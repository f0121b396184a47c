"""Changing one fact of an entry and keeping the rest, in every place that holds it. All entries are invented."""

from pathlib import Path

import pytest

from support.home import edited, new, passed_over, stale, tick

PACKED = "**Home:** Lives in Leeds with wife Ana | Standup is at 09:15\n- Never give penicillin;  bins on Tuesday"
MOVED, LATER = "I moved to Sheffield", "standup is now at 10:30"
MOVE, STANDUP = edited("Leeds", MOVED, Leeds="Sheffield"), edited("09:15", LATER, **{"09:15": "10:30"})


@pytest.fixture
def home(home):
    home.remember("user", PACKED)
    home.say(f"{MOVED} last week.")
    home.say(f"FYI {LATER}.")
    return home


def test_an_edit_changes_its_words_and_no_other_byte(home):
    [candidate] = home.report(MOVE)["candidates"]
    assert (candidate["old_text"], candidate["text"]) == (PACKED, PACKED.replace("Leeds", "Sheffield"))
    assert candidate["warnings"] == []
    home.cli("ratify", "B1")
    assert home.entries("user") == [PACKED.replace("Leeds", "Sheffield")]


@pytest.mark.parametrize(
    ("edits", "reason"),
    [
        ([{"old": "York", "new": "Hull"}], "is not in the entry"),
        ([{"old": "e", "new": "x"}], "more than once"),
        ([{"old": "in Leeds", "new": "x"}, {"old": "Leeds with", "new": "y"}], "overlap"),
        ([{"old": "Leeds"}], "not a list of old and new"),
        ([], "not a list of old and new"),
        ("Sheffield", "not a list of old and new"),
        ([{"old": "Leeds", "new": 3}], "is not text"),
        ([{"old": "Leeds", "new": "Leeds"}], "the same as the old"),
    ],
)
def test_an_edit_that_cannot_be_made_is_discarded_and_removes_nothing(home, edits, reason):
    done = home.report(stale("Leeds", MOVED) | {"edits": edits})
    assert done["candidates"] == [] and reason in done["discarded"][0]["reason"]


@pytest.mark.parametrize("text", ["Lives in Sheffield.", None])
def test_a_rewrite_or_removal_names_each_other_fact_that_would_go(home, text):
    [candidate] = home.report(stale("Leeds", f"{MOVED} last", text))["candidates"]
    check = " ".join(candidate["warnings"])
    assert all(fact in check for fact in ("wife Ana", "09:15", "Never give penicillin", "bins on Tuesday"))
    assert text is None or "Leeds" not in check


def test_a_cut_that_the_quote_does_not_touch_is_named_beside_a_fair_edit(home):
    [candidate] = home.report(edited("Leeds", MOVED, Leeds="Sheffield", **{"bins on Tuesday": ""}))["candidates"]
    assert "bins on Tuesday" in candidate["warnings"][0] and "Leeds" not in candidate["warnings"][0]


def test_two_facts_that_the_quote_both_replaces_have_no_check_line(home):
    home.remember("user", "Lives in Leeds. Works at Acme. Drives a Fiat.")
    home.say(said := "I live in York and work at Beta")
    assert (
        home.report(stale("Leeds", said, "Lives in York. Works at Beta. Drives a Fiat."))["candidates"][0]["warnings"]
        == []
    )


def test_a_neighbour_that_shares_a_character_with_the_changed_fact_is_named(home):
    home.remember("user", "存款八万;学费贷款还剩两年。")
    home.say(said := "我的学费贷款已经还清了")
    assert "存款八万" in home.report(stale("存款", said, "学费贷款已经还清。"))["candidates"][0]["warnings"][0]


def test_the_archive_does_not_call_false_what_a_rewrite_merely_dropped(home):
    home.report(stale("Leeds", MOVED, "Lives in Sheffield."))
    home.cli("ratify", "B1")
    untrue, dropped = (
        home.cli("recall", "penicillin", "--json").json["results"][0]["standing"].split("may still be true")
    )
    assert "Leeds" in untrue and "penicillin" not in untrue and "penicillin" in dropped


def test_a_removal_names_who_else_stands_in_the_one_fact(home):
    home.remember("user", "Lives in Leeds with Ana and the twins.")
    home.say(said := "I don't live in Leeds any more")
    assert "Ana" in home.report(stale("Leeds", said))["candidates"][0]["warnings"][0]


def test_a_whole_text_that_keeps_the_other_facts_has_no_check_line(home):
    assert home.report(stale("Leeds", MOVED, PACKED.replace("Leeds", "Sheffield")))["candidates"][0]["warnings"] == []


@pytest.mark.parametrize("commands", [[["B1", "B2"]], [["B1"], ["B2"]], [["B2"], ["B1"]]])
def test_two_facts_of_one_entry_are_decided_apart_in_any_order(home, commands):
    assert len(home.report(MOVE, STANDUP)["candidates"]) == 2
    for ids in commands:
        assert "like that already" not in home.cli("ratify", *ids).out
    assert home.entries("user") == [PACKED.replace("Leeds", "Sheffield").replace("09:15", "10:30")]
    for _ in commands:
        home.cli("undo")
    assert home.entries("user") == [PACKED]


def test_two_neighbouring_cuts_leave_no_joiner(home):
    home.remember("user", "Lives in Leeds; standup is at 09:15; keeps bees.")
    home.report(edited("Leeds", MOVED, **{"Lives in Leeds": ""}), edited("Leeds", LATER, **{"standup is at 09:15": ""}))
    home.cli("ratify", "B1", "B2")
    assert home.entries("user") == ["keeps bees."]


def test_an_undecided_edit_follows_its_entry_into_the_next_week_with_the_wording_given_to_it(home):
    report = Path(home.report(MOVE, STANDUP)["report"])
    report.write_text(report.read_text().replace("Standup is at 10:30", "Standup is at 10:45"))
    home.cli("ratify", "B1")
    home.say("thanks", week=1)
    both = PACKED.replace("Leeds", "Sheffield").replace("09:15", "10:45")
    assert [candidate["text"] for candidate in home.report(week=1)["candidates"]] == [both]
    home.cli("ratify", "B1")
    assert home.entries("user") == [both]


def test_rejecting_one_fact_does_not_shield_another(home):
    home.report(MOVE)
    home.cli("ratify", "--reject", "B1")
    assert len(home.report(STANDUP, args=["--again"])["candidates"]) == 1


def test_two_changes_to_the_same_words_are_one_candidate(home):
    done = home.report(MOVE, edited("Leeds", MOVED, **{"in Leeds": "near Sheffield"}))
    assert len(done["candidates"]) == 1 and "repeats" in done["discarded"][0]["reason"]


def test_a_secret_in_another_part_of_the_entry_keeps_its_bytes(home):
    entry = "The wifi password is Tr0ub4dor-x91; lives in Leeds; the NAS password is Xk9#pL2qZ7"
    home.remember("user", entry)
    done = home.report(edited("Leeds", MOVED, Leeds="Sheffield"))
    assert done["candidates"][0]["warnings"] == [] and "Tr0ub4dor" not in Path(done["report"]).read_text()
    home.cli("ratify", "B1")
    assert home.entries("user") == [entry.replace("Leeds", "Sheffield")]


@pytest.mark.parametrize(
    ("text", "stored"),
    [
        ("Office wifi password is [REDACTED]", "Office wifi password is Xk9#pL2qZ7"),
        (
            "Office wifi password is [REDACTED]; home wifi password is [REDACTED]",
            "Office wifi password is Xk9#pL2qZ7; home wifi password is Tr0ub4dor-x91",
        ),
        ("The wifi password is [REDACTED]", None),
    ],
)
def test_a_rewrite_never_gives_one_secret_the_place_of_another(home, text, stored):
    home.remember("user", entry := "Home wifi password is Tr0ub4dor-x91; office wifi password is Xk9#pL2qZ7")
    home.report(stale("wifi password", MOVED, text))
    home.cli("ratify", "B1", expect=0 if stored else 1)
    assert home.entries("user") == [stored or entry]


def test_entries_that_differ_only_in_their_secret_are_no_copies(home):
    home.remember("user", own := "The wifi password is Tr0ub4dor-x91", other := "The wifi password is Xk9#pL2qZ7")
    home.cli("edit", "wifi password", "--text", "No wifi.", expect=1)
    assert home.cli("compact", "--json").json.get("candidates", []) == []
    done = home.report(stale("wifi password", MOVED))
    home.cli("ratify", *(c["id"] for c in done["candidates"]))
    assert home.entries("user") in ([own], [other])


def test_a_models_duplicate_that_may_hold_another_secret_is_named(home):
    home.remember("user", "The wifi password is Tr0ub4dor-x91", "The wifi password is Xk9#pL2qZ7")
    duplicate = {"category": "B", "entry": "e1", "evidence": [{"entry": "e2", "quote": "The wifi password"}]}
    assert "wifi password" in home.report(duplicate)["candidates"][0]["warnings"][0]


def test_an_edit_cannot_unmask_a_password_by_changing_its_label(home):
    home.remember("user", entry := "The router password is sunflower; lives in Leeds")
    said = home.cli("edit", "router password is", "--to", "modem:", expect=1)
    assert "sunflower" not in said.out + said.err and home.entries("user") == [entry]
    home.cli("edit", "router", "--to", "modem")
    assert home.entries("user") == [entry.replace("router", "modem")]


def test_a_lone_cut_is_named_when_the_quote_is_about_a_fact_that_stays(home):
    home.remember("user", "Drinks coffee; allergic to dairy; has a cat")
    home.say(said := "I switched from coffee to tea")
    [candidate] = home.report(edited("coffee", said, **{"allergic to dairy": ""}))["candidates"]
    assert "allergic to dairy" in candidate["warnings"][0]


def test_a_rejected_cut_stays_rejected_when_another_fact_of_its_entry_changes(home):
    home.remember("user", "Lives in Leeds; on leave until 3 January 2026; uses vim.")
    home.report(MOVE)
    home.cli("ratify", "B1", "--reject", "B2")
    home.say("hello there", week=1)
    assert home.report(week=1)["candidates"] == []


def test_a_mark_that_a_model_moves_is_never_written(home):
    home.remember("user", "Lives in Leeds; the wifi password is Tr0ub4dor-x91")
    home.report(edited("Leeds", MOVED, Leeds="[REDACTED]"))
    assert "redaction mark" in home.cli("ratify", "B1", expect=1).err


def test_the_archive_calls_only_the_changed_part_no_longer_true(home):
    home.report(MOVE)
    home.cli("ratify", "B1")
    [found] = home.cli("recall", "penicillin", "--json").json["results"]
    assert found["text"] == PACKED and "Leeds" in found["standing"]
    assert "in part" in found["standing"] and "penicillin" not in found["standing"]


class TestOneDecisionForOneFact:
    OTHERS = ("Sister lives in Leeds.", "Lived in Leeds as a student.", "Never lives in Leeds in August.")

    @pytest.fixture
    def notes(self, home):
        home.remember("user", "Lives in Leeds.")
        home.remember("memory", "Uses vim; the user currently lives in Leeds, by the canal; likes tea.", *self.OTHERS)
        (notes := home.folder / "notes").mkdir()
        (notes / "profile.md").write_text("# Profile\r\n\r\n- Lives in Leeds\r\n- Keeps bees\r\n", newline="")
        (notes / "brother.md").write_text("Lives in Leeds.\n")
        return notes

    def test_copies_in_any_store_are_shown_and_changed_by_one_yes(self, home, notes):
        done = home.report(edited("Lives in Leeds.", MOVED, Leeds="Sheffield"), args=["--memory-dir", notes])
        [candidate] = [c for c in done["candidates"] if c["kind"] == "contradicted"]
        assert [copy["target"] for copy in candidate["copies"]] == ["memory", "profile.md"]
        assert Path(done["report"]).read_text().count("With it, in") == 2
        tick(done, "B1")
        home.cli("ratify")
        assert home.entries("memory") == [
            "Uses vim; the user currently lives in Sheffield, by the canal; likes tea.",
            *self.OTHERS,
        ]
        assert (notes / "profile.md").read_bytes() == b"# Profile\r\n\r\n- Lives in Sheffield\r\n- Keeps bees\r\n"
        assert (notes / "brother.md").read_text() == "Lives in Leeds.\n"
        home.cli("undo")
        assert "Sheffield" not in home.file("memory").read_text() + (notes / "profile.md").read_text()

    def test_copies_follow_a_value_that_the_person_corrects(self, home, notes):
        home.report(edited("Lives in Leeds.", MOVED, Leeds="Sheffield"))
        home.cli("ratify", "B1", "--text", "Lives in Rotherham.")
        assert "lives in Rotherham, by the canal" in home.entries("memory")[0]

    def test_copies_follow_words_that_put_the_change_off(self, home, notes):
        home.report(edited("Lives in Leeds.", MOVED, Leeds="Sheffield"))
        home.cli("ratify", "B1", "--text", "Lives in Leeds until the move to Sheffield.")
        assert "lives in Sheffield" not in home.entries("memory")[0] and "by the canal" in home.entries("memory")[0]

    def test_a_copy_that_the_agent_has_changed_since_is_named_as_left(self, home, notes):
        home.report(edited("Lives in Leeds.", MOVED, Leeds="Sheffield"))
        home.remember("memory", "Uses vim; lives in Leeds; has a cat.")
        assert "B1 left its copy in MEMORY.md" in home.cli("ratify", "B1").out

    @pytest.mark.parametrize(
        ("place", "text"),
        [
            ("memory", "Sister Ana is a vet. Lives in Leeds, by the park."),
            ("memory", "Client Carl Ray; lives in Leeds; pays late."),
            ("memory", "Lives in Leeds city centre."),
            ("user", "Carl is her plumber; lives in Leeds."),
            ("ana.md", "- Lives in Leeds\n"),
            ("profile.md", "## Carl\n- Lives in Leeds\n"),
        ],
    )
    def test_the_same_words_about_something_else_are_named_and_left(self, home, notes, place, text):
        home.remember("memory")
        (notes / "profile.md").unlink()
        if place.endswith(".md"):
            (notes / place).write_text(text)
        else:
            home.remember(place, *home.entries(place), text)
        done = home.report(edited("Lives in Leeds.", MOVED, Leeds="Sheffield"), args=["--memory-dir", notes])
        assert [c["copies"] for c in done["candidates"] if c["kind"] == "contradicted"] == [[]]
        assert "Not changed, in" in Path(done["report"]).read_text()

    def test_someone_elses_move_is_not_the_users(self, home):
        home.remember("memory", "Sister Ana is a vet; lives in Leeds.")
        home.remember("user", "Lives in Leeds.")
        home.say(said := "Ana moved to York")
        assert home.report(edited("Sister", said, Leeds="York"))["candidates"][0]["copies"] == []

    def test_a_pinned_copy_does_not_expire_with_another(self, home):
        home.remember("user", "On leave until 3 January 2026.")
        home.remember("memory", "Vegan; on leave until 3 January 2026; uses vim")
        home.cli("pin", "Vegan")
        assert [(c["kind"], c["copies"]) for c in home.report()["candidates"]] == [("expired", [])]

    def test_a_copy_is_still_offered_when_the_agent_has_made_the_change_elsewhere(self, home, notes):
        home.report(edited("Lives in Leeds.", MOVED, Leeds="Sheffield"))
        home.remember("user", "Lives in Sheffield.")
        home.say("hello there", week=1)
        home.report(week=1)
        home.cli("ratify", "B1")
        assert "lives in Sheffield, by the canal" in home.entries("memory")[0]

    def test_edit_leaves_the_same_line_under_another_name(self, home, notes):
        home.remember("memory")
        home.cli("edit", "Lives in Leeds", "--to", "Lives in York", env={"SINTESIS_MEMORY_DIR": str(notes)})
        assert "York" in (notes / "profile.md").read_text() and "York" not in (notes / "brother.md").read_text()

    def test_a_notes_description_that_keeps_the_old_value_is_named(self, home):
        (notes := home.folder / "notes").mkdir()
        (notes / "meetings.md").write_text(
            "---\ndescription: Standup at 09:15, and other meetings\n---\nRetro is monthly.\n"
        )
        done = home.report(edited("wife Ana", LATER, **{"09:15": "10:30"}), args=["--memory-dir", notes])
        assert "Not changed, in notes/meetings.md: “description: Standup at 09:15" in Path(done["report"]).read_text()

    def test_only_leaves_the_copies(self, home, notes):
        home.report(edited("Lives in Leeds.", MOVED, Leeds="Sheffield"))
        home.cli("ratify", "B1", "--only")
        assert home.entries("user") == ["Lives in Sheffield."] and "Sheffield" not in home.file("memory").read_text()

    def test_a_paraphrase_that_the_model_gives_the_same_quote_joins_it(self, home):
        home.remember("memory", "Home town: Leeds | Editor: vim")
        done = home.report(edited("wife Ana", MOVED, Leeds="Sheffield"), edited("Home town", MOVED, Leeds="Sheffield"))
        assert (len(done["candidates"]), done["discarded"]) == (1, [])
        home.cli("ratify", "B1")
        assert home.entries("memory") == ["Home town: Sheffield | Editor: vim"]

    def test_a_paraphrase_that_code_cannot_be_sure_of_is_named_and_left(self, home):
        home.remember("memory", "Based in Leeds.")
        done = home.report(edited("wife Ana", MOVED, Leeds="Sheffield"))
        assert "Not changed, in MEMORY.md: “Based in Leeds”" in Path(done["report"]).read_text()

    def test_the_same_value_of_another_subject_is_no_copy(self, home):
        home.remember("memory", "The 09:15 train is usually late.", "Daily standup at 09:15 (video call).")
        [candidate] = home.report(edited("wife Ana", LATER, **{"09:15": "10:30"}))["candidates"]
        assert [copy["text"] for copy in candidate["copies"]] == ["Daily standup at 10:30 (video call)."]

    def test_a_fact_that_a_careless_rewrite_drops_is_not_cut_elsewhere(self, home):
        home.remember("memory", "Never give penicillin.")
        assert home.report(stale("Leeds", MOVED, "Lives in Sheffield."))["candidates"][0]["copies"] == []


class TestRoom:
    JARS = tuple(f"Shelf {n} in the garage holds {n + 40} jam jars." for n in range(30))
    BEES = new("Keeps two hives of bees behind the allotment shed, next to the old pear tree.", "I keep bees")

    @pytest.fixture
    def home(self, home):
        home.remember("user", "Name: Ines Prado.", "Never give penicillin.", *self.JARS)
        home.say("I keep bees, two hives behind the allotment shed next to the old pear tree. It is raining.")
        return home

    def test_a_full_memory_alone_brings_no_demotion(self, home):
        assert len(home.file("user").read_text()) > 0.95 * 1375
        assert home.report(passed_over("It is raining"))["candidates"][0]["kind"] == "passed-over"
        assert home.run(week=1)["status"] == "quiet"

    def test_additions_that_would_not_fit_bring_the_demotions_that_make_the_room(self, home):
        done = home.report(self.BEES)
        demoted = [c for c in done["candidates"] if c["kind"] == "demotion"]
        assert demoted and all(c["old_text"] in self.JARS for c in demoted)
        text = Path(done["report"]).read_text()
        assert (
            f"1 new, 0 stale, 0 not worth recording, {len(demoted)} to make room" in text and "Still true" not in text
        )
        home.cli("ratify", *(c["id"] for c in demoted[1:]), "A1", expect=1)
        home.cli("ratify", *(c["id"] for c in demoted), "A1")

    def test_a_rejected_demotion_is_not_offered_again_and_shields_nothing(self, home):
        kept = next(c for c in home.report(self.BEES)["candidates"] if c["kind"] == "demotion")
        home.cli("ratify", "--reject", kept["id"])
        home.say("that shelf is empty now", week=1)
        assert "Rejected:" not in Path(home.run("--lane", "manual", week=1, expect=42)["prompts"][0]).read_text()
        done = home.report(stale(kept["old_text"], "that shelf is empty"), week=1)
        assert [c["kind"] for c in done["candidates"] if c["old_text"] == kept["old_text"]] == ["contradicted"]
