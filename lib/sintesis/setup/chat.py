"""Deciding from a chat: setting it up, checking it, and what a summary may therefore offer."""

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from sintesis.agents.hermes.chats import Destination, destinations, people
from sintesis.agents.hermes.chats import Person as Person
from sintesis.agents.hermes.config import load_config
from sintesis.agents.hermes.installing import PluginPlan, plan_plugin, plugin_folder
from sintesis.agents.hermes.plugin.chat import LAUNCHER
from sintesis.errors import SintesisError, UsageError
from sintesis.places import Places
from sintesis.records import Check
from sintesis.records.chat import Reach, is_listed, slash_command
from sintesis.settings.chat import ChatSettings
from sintesis.settings.load import in_file, load_settings


def possible_owners(places: Places) -> list[Person]:
    """None once there is an owner. Those whom the `owner` under [digest] names come first."""
    settings = load_settings(places.config)
    if settings.chat.owners or not settings.hermes.enabled:
        return []
    aliases = {alias.casefold().removeprefix("@") for alias in settings.digest.owner}
    return sorted(people(places.hermes), key=lambda person: person.id.partition(":")[2].casefold() not in aliases)


def set_up(places: Places, owners: Sequence[str], dry_run: bool) -> list[str]:
    """Add the owners, and install the plugin for them. With none, only bring an installed plugin up to date."""
    from sintesis.setup import config_file

    listed = _checked(in_file(places.config, "chat", "owners") or [])
    added = [owner for owner in dict.fromkeys(_checked(owners)) if not _is_among(owner, listed)]
    if listed or added:
        places.require_hermes()
        plan = plan_plugin(places.hermes, may_pin=False, launcher=_launcher(places))
    elif (plugin_folder(places.hermes) / "__init__.py").is_file():
        plan = plan_plugin(places.hermes, turn_on=False, launcher=_launcher(places))
    else:
        return []
    changes = plan.changes() + [f"Let {owner} use /sintesis: owners under [chat] in config.toml." for owner in added]
    if not dry_run:
        if added:
            places.make_home()
            write = config_file.change if places.config.exists() else config_file.write_new
            write(places.config, {"chat.owners": [*listed, *added]})
        plan.apply()
    return changes


def reach(places: Places, settings: ChatSettings, is_scheduled: bool) -> Reach:
    """Only what a tick prints goes to a chat."""
    if not is_scheduled:
        return Reach(settings.summary == "words")
    sent_to = _destinations(places)
    platforms = [owner.partition(":")[0].lower() for owner in settings.owners]
    if sent_to is not None:
        platforms = [place.platform for place in sent_to if place.platform in platforms]
    room = next((str(place) for place in sent_to or () if _is_unlisted_room(place, settings)), "")
    command = slash_command(platforms[0]) if platforms and _check_plugin(places).ok else ""
    is_chat = bool(command and sent_to and len(platforms) == len(sent_to))
    return Reach(settings.summary == "words" and not room, command, is_chat, room)


def checks(places: Places, settings: ChatSettings) -> Iterator[Check]:
    sent_to = _destinations(places)
    for place in sent_to or ():
        if _is_unlisted_room(place, settings) and (settings.owners or settings.summary == "words"):
            yield Check(
                "chat",
                True,
                f"The summary goes to {place}, which others may read, so it has counts only and no reply works there",
                f'Deliver it to a private chat, or add "{place}" to rooms under [chat] in config.toml.',
            )
    if not settings.owners:
        return
    yield _check_plugin(places)
    seen = [person.id for person in people(places.hermes)]
    if unseen := [owner for owner in settings.owners if not _is_among(owner, seen)]:
        remedy = "Send /sintesis from your chat: if it refuses you, it says what your id is."
        yield Check("chat owner", True, f"Hermes has no conversation with {', '.join(unseen)}", remedy)
    else:
        yield Check("chat owner", True, ", ".join(settings.owners))
    platforms = [owner.partition(":")[0].lower() for owner in settings.owners]
    deliver = f"hermes cron edit sintesis --deliver {platforms[0]}"
    if not sent_to:
        first = "sintesis init --schedule hermes, and then " * (sent_to is None)
        yield Check("chat summary", True, "No job of Hermes's sends it to a chat", f"Run: {first}{deliver}")
    for place in sent_to or ():
        if place.platform not in platforms:
            remedy = f"Run: sintesis init --chat-owner {place.platform}:YOUR_ID, or else: {deliver}"
            yield Check("chat summary", True, f"It goes to {place}, where no owner is listed", remedy)
        elif not _is_unlisted_room(place, settings):
            yield Check("chat summary", True, f"goes to {place}")


def _is_among(owner: str, listed: Sequence[str]) -> bool:
    platform, _, user = owner.partition(":")
    return is_listed(platform, user, listed)


def _checked(owners: Sequence[str]) -> list[str]:
    try:
        return ChatSettings(owners=owners).owners
    except ValueError:
        raise UsageError("Give an owner as PLATFORM:ID, such as telegram:123456789.") from None


def _destinations(places: Places) -> list[Destination] | None:
    return destinations(places.hermes, {**os.environ, **load_config(places.hermes).env})


def _is_unlisted_room(place: Destination, settings: ChatSettings) -> bool:
    return place.is_shared and not is_listed(place.platform, place.chat, settings.rooms)


def _launcher(places: Places) -> bytes:
    from sintesis.setup.init import arguments_for

    launcher = {"argv": [*arguments_for(places, "chat"), "--json"], "env": {"SINTESIS_HOME": str(places.home)}}
    return json.dumps(launcher, indent=1).encode()


def _check_plugin(places: Places) -> Check:
    folder = plugin_folder(places.hermes)
    try:
        problem = _fault(plan_plugin(places.hermes, may_pin=False), folder, places.home)
    except SintesisError as error:
        return Check("chat plugin", False, error.problem, error.remedy)
    if problem:
        return Check("chat plugin", False, problem, f"Run `{places.command('init')}`, and restart Hermes's gateway.")
    return Check("chat plugin", True, str(folder))


def _fault(plan: PluginPlan, folder: Path, home: Path) -> str:
    if not (folder / "__init__.py").is_file():
        return f"Our plugin is not in {folder}."
    if plan.config is not None:
        return "Hermes's config.yaml doesn't turn our plugin on."
    if plan.files:
        return f"The plugin in {folder} is not this version's."
    try:
        launcher = json.loads((folder / LAUNCHER).read_bytes())
        program, its_home = Path(launcher["argv"][0]), Path(launcher["env"]["SINTESIS_HOME"])
    except (OSError, ValueError, LookupError, TypeError):
        return f"{folder / LAUNCHER} is missing or damaged, so the plugin can't start us."
    if not os.access(program, os.X_OK):
        return f"The plugin starts {program}, which is gone."
    return "" if its_home.resolve() == home.resolve() else f"The plugin decides for another home, {its_home}."
