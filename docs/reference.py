"""Print docs/reference.md from the code. `make docs` writes it, and a test checks that it is current."""

from collections.abc import Iterator

import click

from sintesis import limits
from sintesis.cli.app import app
from sintesis.settings.agents import LISTABLE, AgentSettings
from sintesis.settings.browser import SiteSettings
from sintesis.settings.load import every_setting
from sintesis.setup.config_file import default_as_toml

_SHARED = ("hermes_home", "as_json")
_OPENING = """\
# Reference

Generated from the code by `make docs`.

| Exit status | Meaning |
|---|---|
| 0 | Done. A quiet week too, and `tick` while work is queued. |
| 42 | Queued, or still pending. |
| 1 | Failed. Standard error names the cause and the remedy. |
| 2 | Wrong usage. |

Every command takes `--hermes-home DIR` and `--json`, after its name. Colour is used only at a terminal, and never when
`NO_COLOR` is set.

## JSON

With `--json`, standard output is one object. Later versions may add fields, and rename none.

| `status` | From | Other fields |
|---|---|---|
| `queued` | `run`, `audit`, `poll`, `tick`, `forget`, `compact` | `token`, `tokens`, `prompts`, `lane` |
| `reported` | the same | `report`, `lane`, `candidates`, `diary`, `discarded`, `waiting`, `warnings`, `notes` |
| | weekly | `lapsed`, shaped like `discarded` |
| | audit | `entries`: each has `target`, `text`, `evidence`, and its `verdict` ([the audit](audit.md#the-report)) |
| `planned` | `audit --dry-run` | `planned`, the prompts of the first round; `notes` |
| `quiet` | the same | `notes`, if anything was left out |
| `idle` | `poll`, `tick`, `cancel` | |
| `cancelled` | `cancel` | |
| `purged` | `forget --purge` | `still_in`. A purge that still finds the secret is `failed`, with `found_in` |
| `applied`, `dry-run` | `ratify`, `undo`, `restore`, `add`, `edit`, `pin` | `change`, `summary`, `steps` |
| `unchanged` | the same, but for `undo` | |
| `failed` | any | `error`, `remedy` |

A candidate has `id`, `category`, `kind`, `action` (`add`, `replace`, `remove` or `none`), `target`, `text`, `old_text`,
`reason`, `evidence` (each with `message_id`, `quote`, the `sentence` around it, and `borrowed`: `quoted`, `pasted` or
null; a reply also has `agent`, the turn that it answers), `also_removes`, `twins`, `copies` (with
`target`, `old_text` and `text`), `links`, `additions` and `warnings`. With several agents there are
[more fields](agents.md#in-json).

A report's `written` lists what others wrote into memory, each with `target`, `text` and `reworded`.

`digest` gives `chars`, `messages` (`ref`, `message_id`, `text`, `origin`, and `agent` where it is sent), `entries`
(`ref`, `target`, `text`), `parts` and `notes`. `chars` counts the agent's turns too.
"""
_SETTINGS = """\
## Settings

A flag wins over a variable, a variable over `config.toml`, and that over the default. The variable for `digest.days`
is `SINTESIS_DIGEST_DAYS`, and so on for each; it gives a list with commas. A relative folder in `config.toml` counts
from [the Sintesis home](storage.md).

| Setting | Default | Meaning |
|---|---|---|"""


def lines() -> Iterator[str]:
    yield _OPENING
    yield "## Commands\n"
    for name, command in sorted(app.commands.items()):
        context = click.Context(command, info_name=name)
        yield f"### {name}\n\n{command.help}\n"
        yield f"`sintesis {name} {' '.join(command.collect_usage_pieces(context))}`\n"
        records = [param.get_help_record(context) for param in command.params if param.name not in _SHARED]
        yield from (f"- `{record[0]}`: {record[1]}" for record in records if record)
        yield "\n" * any(records) + f"Example: `{(command.epilog or '').partition('Example: ')[2]}`\n"
    yield _SETTINGS
    for key, field in every_setting():
        default = default_as_toml(field)
        yield f"| `{'.'.join(key)}` | {f'`{default}`' if default else 'unset'} | {field.description} |"
    yield f"\n### [agents.NAME]\n\n{AgentSettings.__doc__} NAME is `{'` or `'.join(LISTABLE)}`."
    yield "\n| Key | Meaning |\n|---|---|"
    yield from (f"| `{name}` | {field.description} |" for name, field in AgentSettings.model_fields.items())
    yield f"\n### [sites.NAME]\n\n{SiteSettings.__doc__}\n\n| Key | Meaning |\n|---|---|"
    yield from (f"| `{name}` | {field.description} |" for name, field in SiteSettings.model_fields.items())
    yield "\n## Limits\n\n| Input | Bytes | Past that |\n|---|--:|---|"
    yield f"| A message | {limits.MESSAGE_BYTES:,} | It is skipped, and the report counts it. |"
    refused = {
        "An answer": limits.ANSWER_BYTES,
        "A memory file": limits.MEMORY_FILE_BYTES,
        "A report that is read back": limits.REPORT_BYTES,
        "A configuration file or template": limits.CONFIG_BYTES,
    }
    yield from (f"| {name} | {size:,} | It is refused, and nothing changes. |" for name, size in refused.items())


if __name__ == "__main__":
    print("\n".join(lines()))
