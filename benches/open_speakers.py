"""Feeds Sayso's speaker into its microphone, has it ask a question, and says "stop" over each asking but the first.

    scripts/headless-desktop python3 benches/open_speakers.py PATH/TO/sayso ECHO_DB STOP_CLIP...

ECHO_DB is how far the echo is below the speaker. Needs sox, and SAYSO_MODELS naming the models. Prints one JSON line.
"""

import json
import os
import queue
import subprocess
import sys
import threading
import time
from pathlib import Path

RISKY = {
    "description": "Ask a long question.",
    "phrases": ["launch the rocket"],
    "risk": "irreversible",
    "does": {"get_status": {}},
    "say": {"ask": "Shall I launch the rocket from the garden behind the house, before it gets dark? Say yes. Yes?"},
}
QUESTION_SECONDS, STOP_OFFSETS = 8, [1.0, 1.7, 2.4]

sayso, echo_db, stops = sys.argv[1], sys.argv[2], sys.argv[3:]
home = Path(os.environ["HEADLESS_DESKTOP_DIR"], "sayso")
os.environ["SAYSO_HOME"] = str(home)
events: queue.Queue[dict[str, str]] = queue.Queue()


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def comes(wanted: set[str], seconds: float) -> str | None:
    """The first of these events within that time."""
    end = time.monotonic() + seconds
    while (left := end - time.monotonic()) > 0:
        try:
            if (event := events.get(timeout=left)["event"]) in wanted:
                return event
        except queue.Empty:
            break
    return None


def ask() -> None:
    run("paplay", "-d", "mic_in", home / "launch.wav")
    if not (comes({"asked"}, 10) and comes({"said"}, 10)):
        sys.exit("Sayso did not ask its question")


(home / "tools").mkdir(parents=True)
(home / "tools/rocket.yaml").write_text(json.dumps({"tools": {"launch": RISKY}}))
run(sayso, "say", "Harness, launch the rocket.", "--voice=john", "--steady", "--output", home / "launch.wav")
run(
    "pactl",
    "load-module",
    "module-loopback",
    "source=speaker.monitor",
    "sink=mic_in",
    "latency_msec=60",
    "adjust_time=0",
)
run("pactl", "set-source-volume", "speaker.monitor", f"{10 ** (-float(echo_db) / 20):f}")
listener = subprocess.Popen([sayso, "run", "--json"], stdout=subprocess.PIPE)
threading.Thread(target=lambda: [events.put(json.loads(line)) for line in listener.stdout or ()], daemon=True).start()
comes({"ready"}, 60)
time.sleep(1)

ask()
echo_alone = comes({"allowed", "denied", "asked"}, QUESTION_SECONDS)
outcomes = []
for index, stop in enumerate(stops):
    run("sox", stop, home / "stop.wav", "norm", "-6")
    ask()
    time.sleep(STOP_OFFSETS[index % len(STOP_OFFSETS)])
    while not events.empty():
        events.get()
    run("paplay", "-d", "mic_in", home / "stop.wav")
    outcomes.append(comes({"allowed", "denied"}, 2))
    comes(set(), 1.5 if outcomes[-1] else QUESTION_SECONDS)
listener.terminate()
counts = {"stopped": outcomes.count("denied"), "approved": outcomes.count("allowed"), "stops": len(stops)}
print(json.dumps({"echo_alone_led_to": echo_alone} | counts))
