"""Measures a listening Sayso from outside: start, idle CPU, memory, and how soon speech halts its typing.

    scripts/headless-desktop python3 benches/live.py PATH/TO/sayso

Needs Mousepad, sox and xinput, and SAYSO_MODELS naming the models. Prints one JSON line.
"""

import array
import json
import os
import statistics
import subprocess
import sys
import threading
import time
from pathlib import Path

RECITE = {
    "description": "Type for a long time.",
    "phrases": ["recite the poem"],
    "does": {"type_text": {"text": "all work and no play " * 600}},
}
IDLE_SECONDS, STOPS = 15, 7

sayso, home = sys.argv[1], Path(os.environ["HEADLESS_DESKTOP_DIR"], "sayso")
os.environ["SAYSO_HOME"] = str(home)
keys: list[float] = []
sounds: list[float] = []


def follow(*command: str) -> subprocess.Popen[bytes]:
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)


def note_keys() -> None:
    for line in follow("stdbuf", "-oL", "xinput", "test-xi2", "--root").stdout or ():
        if b"RawKeyPress" in line:
            keys.append(time.monotonic())


def note_sounds() -> None:
    recorder = follow("parec", "-d", "mic_in.monitor", "--rate=16000", "--channels=1", "--latency-msec=5")
    while recorder.stdout and (frame := recorder.stdout.read(160)):
        if max(array.array("h", frame)) > 1000:
            sounds.append(time.monotonic())


def wait_for(listener: subprocess.Popen[bytes], event: str) -> None:
    next(line for line in listener.stdout or () if json.loads(line)["event"] == event)


def play(clip: str) -> None:
    subprocess.run(["paplay", "-d", "mic_in", home / f"{clip}.wav"], check=True)


def cpu_seconds(pid: int) -> float:
    return sum(int(task.read_text().split()[0]) for task in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


def megabytes(pid: int, field: str) -> int:
    return int(Path(f"/proc/{pid}/status").read_text().split(f"{field}:")[1].split()[0]) * 1024 // 1_000_000


(home / "tools").mkdir(parents=True)
(home / "tools/recite.yaml").write_text(json.dumps({"tools": {"recite": RECITE}}))
for name, text in [("recite", "Harness, recite the poem."), ("stop", "Stop!")]:
    subprocess.run([sayso, "say", text, "--voice=cori", "--steady", "--output", home / f"{name}.wav"], check=True)
noise = ["synth", str(IDLE_SECONDS), "pinknoise", "gain", "-55"]
subprocess.run(["sox", "-n", "-r", "48000", "-b", "16", home / "room.wav", *noise], check=True)
follow("mousepad")
time.sleep(2)

began = time.monotonic()
listener = follow(sayso, "run", "--json")
wait_for(listener, "ready")
ready_ms = (time.monotonic() - began) * 1e3
time.sleep(3)

for watcher in (note_keys, note_sounds):
    threading.Thread(target=watcher, daemon=True).start()
halts_ms = []
for _ in range(STOPS):
    play("recite")
    wait_for(listener, "acted")
    time.sleep(0.3)
    sounds.clear()
    play("stop")
    wait_for(listener, "verified")
    halts_ms.append(round((keys[-1] - sounds[0]) * 1e3))
    time.sleep(2)

# Last, since the silence of a virtual microphone after a noisy room is taken for muting.
used = cpu_seconds(listener.pid)
play("room")
idle_percent = (cpu_seconds(listener.pid) - used) / IDLE_SECONDS * 100

memory = {"resident_mb": megabytes(listener.pid, "VmRSS"), "peak_mb": megabytes(listener.pid, "VmHWM")}
listener.terminate()
halting = {"halt_p50_ms": statistics.median(halts_ms), "halts_ms": halts_ms}
print(json.dumps({"ready_ms": round(ready_ms), "idle_cpu_percent": round(idle_percent, 2)} | memory | halting))
