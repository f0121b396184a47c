"""JSONL transcripts: long lines, finding a window in a long file, and reading each message once."""

import io
import json
import tracemalloc
from datetime import UTC, datetime

import pytest

from sintesis.agents.source import Reading
from sintesis.agents.transcripts import order
from sintesis.agents.transcripts.file import Transcript
from sintesis.agents.transcripts.lines import CHUNK, OMITTED, read_lines
from sintesis.agents.transcripts.mark import read_once
from sintesis.records import DAY, Message, Window

T0 = 1_790_000_000


def line(second, **more):
    return json.dumps({**more, "timestamp": datetime.fromtimestamp(T0 + second, UTC).isoformat()}).encode() + b"\n"


class Counted(io.BytesIO):
    given = 0

    def read(self, size):
        self.given += len(data := super().read(size))
        return data

    def readline(self, size):
        self.given += len(data := super().readline(size))
        return data


def test_bad_lines_have_no_record_and_a_last_line_without_an_end_is_not_whole():
    lines = list(read_lines(io.BytesIO(b'{"a": 1}\r\n\n[1]\n\xff\xfe\n\0\0{"b": 2}\n{"c": ')))
    assert [(each.record, each.is_whole) for each in lines] == [
        ({"a": 1}, True), (None, True), (None, True), ({"b": 2}, True), (None, False)
    ]  # fmt: skip


@pytest.mark.parametrize("shift", range(4))
def test_a_long_line_loses_only_its_long_strings_wherever_an_escape_falls(shift):
    data = line(0, pad="x" * shift, image='\\"' * CHUNK, text='é "quoted" \\' * 9000) + line(1)
    first, second = read_lines(io.BytesIO(data))
    assert (first.record["image"], first.record["text"]) == (OMITTED, 'é "quoted" \\' * 9000)
    assert (first.time, second.start, second.end) == (T0, first.end, len(data))


def test_a_line_of_any_length_takes_little_memory():
    stream = io.BytesIO(line(0, image="A" * 60_000_000) + line(1, rows=["row"] * 2_000_000) + line(2))
    tracemalloc.start()
    times = [each.time for each in read_lines(stream)]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert times == [T0, None, T0 + 2] and peak < 30_000_000


def test_the_end_of_a_long_file_is_found_without_reading_the_rest():
    stream = Counted(b"".join(line(second, pad="x" * 2000) for second in range(10_000)))
    transcript = Transcript(stream)
    times = [each.time - T0 for each in transcript.lines(transcript.start_of(T0 + 9_900))]
    assert set(times) >= set(range(9_901, 10_000)) and stream.given < transcript.size / 10
    assert transcript.start_of(T0 + 10_000) == transcript.size and transcript.start_of(0) == 0


def test_old_records_copied_to_the_end_do_not_hide_new_ones():
    seconds = [*range(1000), *range(5000, 6000), *range(600), 6000]
    transcript = Transcript(io.BytesIO(b"".join(line(second, pad="x" * 2000) for second in seconds)))
    assert {each.time - T0 for each in transcript.lines(transcript.start_of(T0 + 4000))} >= set(range(5000, 6001))


def test_lines_are_read_backwards_too():
    transcript = Transcript(io.BytesIO(line(0) + b"\n" + line(1, pad="x" * 50_000) + line(2)[:-1]))
    assert [each.time - T0 for each in transcript.before(transcript.size)] == [2, 1, 0]


def said(name, day):
    return Message(name, "s", "cli", T0 + day * DAY, name)


def read(stored, start, end, mark):
    def fetch(window):
        return Reading([each for each in stored if window.start < each.time <= window.end])

    reading = read_once(Window(T0 + start * DAY, T0 + end * DAY), mark, fetch)
    return [message.id for message in reading.messages], reading.mark


def test_a_message_stored_late_is_read_once_however_close_the_runs_are():
    stored = [said("before the first run", -1), said("a", 5)]
    first, mark = read(stored, 0, 7, "")
    quiet, mark = read(stored, 7, 7.01, mark)
    stored += [said("late", 6), said("b", 8)]
    assert read(stored, 0, 5.5, mark) == (["a"], mark)
    second, after = read(stored, 7.01, 9, mark)
    assert (first, quiet, second, read(stored, 9, 16, after)[0]) == (["a"], [], ["late", "b"], [])
    assert read(stored, 7.01, 9, mark)[0] == second


def test_batches_follow_each_other_in_time_and_hold_no_copy(monkeypatch):
    monkeypatch.setattr(order, "_BATCH_CHARS", 1)
    files = [[said("a", 0), said("d", 9)], [said("a", 0), said("b", 1)], [said("c", 5)], [said("e", 10)]]
    batches = list(order.in_batches([(file[0].time, file) for file in files], iter))
    assert [[message.id for message in batch] for batch in batches if batch] == [["a", "b"], ["c", "d"], ["e"]]
