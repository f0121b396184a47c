"""How large this person's weekly prompts are, for choosing a lane. Nothing is stored or sent."""

import time

from sintesis.records import DAY
from sintesis.render.prompt import Templates
from sintesis.state.runs import Stretch
from sintesis.tasks.weekly.gather import gather
from sintesis.tasks.weekly.task import WeeklyTask
from sintesis.tasks.weekly.window import Period, Week

WEEKS = 4
_BYTES_A_TOKEN = 3.5  # of UTF-8, so that a Chinese character comes to nearly one token


def weekly_tokens(task: WeeklyTask, templates: Templates) -> int | None:
    """The rough mean of the last weeks that had a message. None if none had."""
    memory, context = task.read_memory(task.settings.memory_dir), task.prepare(Week())[1].context
    sizes = []
    for end in (time.time() - week * 7 * DAY for week in range(WEEKS)):
        period = Period(end, end, {source.name: Stretch(end - 7 * DAY) for source in task.sources}, [])
        if digests := gather(period, task.sources, memory, task.settings.digest, task.calendar, task.redactor).digests:
            prompts = (templates.render(task.name, digest, "sample", part=1, parts=1, **context) for digest in digests)
            sizes.append(sum(len(prompt.encode(errors="replace")) for prompt in prompts))
    return int(float(f"{sum(sizes) / len(sizes) / _BYTES_A_TOKEN:.2g}")) if sizes else None
