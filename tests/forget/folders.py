"""An invented memory folder with traps planted in it, and ways to drive `forget` on it."""

from pathlib import Path

from support.home import ref_in

TOPIC = "beehive sensor"
FILES = {
    "MEMORY.md": (
        "# Memory index\r\n\r\n"
        "- [Beehive sensor](project_beehive_sensor.md) — ESP32 scale under the east hive\r\n"
        "- [Hive firmware](hive-firmware.md) — flashing the beehive sensor\r\n"
        "- [Beehive sensor and garden](beehive_sensor_and_garden.md) — outdoor projects\r\n"
        "- [Hobbies](user_hobbies.md) — chess, the beehive sensor, pottery\r\n"
        "- [Cold kills cells](feedback_batteries.md) — test outdoor gear in the freezer first\r\n"
        "- [Beehive sensor radio](beehive_sensor_radio.md) — LoRa link to the house\r\n"
        "- [Door sensor](reference_door_sensor.md) — Zigbee contact on the back door\r\n"
        "- [Workshop](workshop.md) — what is on the bench"
    ),
    "project_beehive_sensor.md": """---
name: Hive scale
description: Wiring, power and enclosure of the beehive sensor
type: project
---

An ESP32 with an HX711 and four load cells, under the east hive. It wakes every
fifteen minutes and reports over LoRa.

- Calibration factor: 21840
- Firmware notes are in [[hive-firmware]]
""",
    "hive-firmware.md": """---
name: hive-firmware
description: How to flash the beehive sensor
metadata:
  type: reference
---

Hold BOOT while plugging the bee hive sensor in. It shows up as /dev/ttyUSB0.
""",
    "beehive_sensor_and_garden.md": """---
name: Outdoor projects
description: Beehive sensor and garden irrigation
type: project
---

## Irrigation

The drip line runs at 06:00 for twenty minutes.

- Status: waiting for parts

## Beehive sensor

The mast stands by the east fence.

- Status: waiting for parts

## Compost

Turn the heap every second Sunday.
""",
    "user_hobbies.md": (
        "\ufeff---\r\nname: Hobbies\r\ndescription: >\r\n  Chess, the beehive sensor\r\n  and pottery\r\n"
        "metadata:\r\n  type: user\r\n---\r\n\r\n"
        "Plays chess on Thursdays at the library. Most weekends go to the beehive\r\n"
        "sensor, which she builds with her neighbour and which was first dreamt up by\r\n"
        "Wulan. Pottery class is on Monday evenings.\r\n\r\n"
        "Weekend plans: the beehive sensor, hiking and baking.\r\n\r\n"
        "Related: [[Hive scale]], [[workshop]]"
    ),
    "feedback_batteries.md": """---
name: Cold kills cells
description: Test outdoor gear in the freezer first
type: feedback
---

Put any outdoor build in the freezer for a night before mounting it.

**Why:** the cells in [[project_beehive_sensor]] died at the first frost.
""",
    "beehive_sensor_radio.md": """---
name: Beehive sensor radio
description: LoRa link to the house
type: project
---

# Radio

The gateway is an RFM95 on the attic Pi, at 868 MHz.

## Lessons

- Wet hedges swallow the signal, so raise the antenna above two metres.

## Parts

- Two spare antennas are in the blue box.
""",
    "reference_door_sensor.md": """---
name: Door sensor
description: Zigbee contact on the back door
type: reference
---

The door sensor takes a CR2032. Its spare cell is in the drawer under the framed poster of a beehive.

Watering times are in [[beehive_sensor_and_garden]].
""",
    "workshop.md": """# Workshop

| Shelf | Holds |
|---|---|
| top | glazes |
| low | spares for beehive sensors. Mostly cells |

- Soldering iron, set to 340 °C
- Beehive-sensor leftovers
  - three load cells
- Flashing steps for any ESP32 are in [the firmware notes](hive-firmware.md), near the end.
""",
}


def write(folder, files=FILES):
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content.encode())
    return folder


def read(path):
    return path.read_bytes().decode()


def forget(home, *args, topic=TOPIC, **more):
    return home.cli("forget", topic, "--json", *args, **more).json


def ids(report, *targets):
    """Of the candidates that ask for a decision, in those stores or in all."""
    decisions = [candidate for candidate in report["candidates"] if candidate["action"] != "none"]
    return [candidate["id"] for candidate in decisions if not targets or candidate["target"] in targets]


def prompt_of(queued):
    return read(Path(queued["prompts"][0]))


def entry_in(queued, words):
    return ref_in(prompt_of(queued), "e", words)
