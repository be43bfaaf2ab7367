"""Measures how well a Sayso binary hears commands in rooms, lone digits, and taught sounds.

    scripts/headless-desktop python benches/hearing/measure.py SAYSO tuning|held-out --styles DIR --work DIR [PART ...]

Needs SAYSO_CORPUS, SAYSO_MODELS, espeak-ng, flite, the apps named in the half's YAML file,
`pip install huggingface_hub onnxruntime pyyaml scipy soundfile soxr`, and as --styles the `voices` folder of
`npm pack kokoro-js`. A command is right if it leads to the calls that the same words lead to when typed.
"""

import argparse
import contextlib
import hashlib
import json
import os
import re
import subprocess
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
import soundfile
import yaml
from rooms import Rooms, at_8_khz, at_level, seconds
from voices import RATE, Voices, read

HERE, CORPUS = Path(__file__).resolve().parent, Path(os.environ["SAYSO_CORPUS"])
DIGITS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
BROWSER = (
    "chromium --no-sandbox --no-first-run --disable-gpu --disable-background-networking --disable-component-update"
    " --disable-sync --force-renderer-accessibility --password-store=basic --proxy-server=127.0.0.1:9"
)


@dataclass
class Trial:
    group: str
    say: str
    speaker: str
    wanted: list
    woke: bool = False
    calls: list = field(default_factory=list)
    heard: list[str] = field(default_factory=list)
    said: list[str] = field(default_factory=list)
    # What the confidence was worked out from, for calibrate.py.
    contests: list[dict] = field(default_factory=list)
    file: str = ""

    def grade(self) -> str:
        if self.calls:
            return "right" if plain(self.calls) == plain(self.wanted) else "wrong"
        return "asked" if any(text.endswith("?") for text in self.said) else "nothing"


def plain(calls: list) -> list[str]:
    return re.findall(r"[^\s\"'.,?!:\[\]{}-]+", json.dumps(calls, sort_keys=True, ensure_ascii=False).lower())


@contextlib.contextmanager
def opened(program: str, half: str = "") -> Iterator[None]:
    command = [*BROWSER.split(), (HERE / f"{half}.html").as_uri()] if program == "page" else [program]
    app = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    time.sleep(6 if program == "page" else 2)
    try:
        yield
    finally:
        app.terminate()
        app.wait()


class Bench:
    def __init__(self, options: argparse.Namespace) -> None:
        self.sayso, self.half, self.work = options.sayso.resolve(), options.half, options.work.resolve()
        self.voices = Voices(self.sayso, options.styles, self.work / "voices")
        self.rooms = Rooms(CORPUS, self.half)
        self.every = options.every
        self.trials: list[Trial] = []
        self.home = Path.home() / "untaught"

    def run(self, *arguments: object) -> Iterator[dict]:
        """Its events and, in their order, the lines that it logs about its confidence."""
        logged = {"SAYSO_HOME": str(self.home), "SAYSO_LOG": "calibration=trace"}
        command = [str(part) for part in (self.sayso, *arguments)]
        ended = subprocess.run(
            command, env=os.environ | logged, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False
        )
        lines = ended.stdout.decode().splitlines()
        return (json.loads(line[line.index("{") :]) for line in lines if line.endswith("}"))

    def typed(self, texts: list[str]) -> list[list]:
        calls: dict[int, list] = defaultdict(list)
        turns = [turn for text in texts for turn in (text, "cancel")]
        for event in self.run("do", "--json", "--dry-run", "--output", "none", *turns):
            if event["event"] == "proposed":
                calls[event["turn"]].append([event["tool"], event["args"]])
        return [calls[2 * number + 1] for number in range(len(texts))]

    def save(self, name: str, sound: np.ndarray) -> str:
        path = self.work / self.half / f"{name}.wav"
        path.parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(path, sound, RATE)
        return str(path)

    def play(self, trials: list[Trial], *options: str) -> None:
        trials = trials[:: self.every]
        by_file, trial = {trial.file: trial for trial in trials}, trials[0]
        for event in self.run("run", "--json", "--output", "none", *options, "--input", *by_file):
            trial = by_file.get(event.get("file"), trial)
            if "contenders" in event:
                trial.contests.append(event)
            elif event["event"] == "proposed" and event["tool"] == "show_grid" and trial.group.startswith("digit"):
                trial.contests, trial.heard = [], []
            elif event["event"] == "proposed":
                trial.calls.append([event["tool"], event["args"]])
            elif event["event"] in ("heard", "said"):
                getattr(trial, event["event"]).append(event["text"])
            trial.woke |= event.get("event") == "woke"
        self.trials += trials

    def commands(self, rooms: list[str]) -> None:
        """`astray` is each program's commands said to the next program, where most name nothing."""
        programs = yaml.safe_load((HERE / f"{self.half}.yaml").read_text())
        cases = [(program, text) for program, texts in programs.items() for text in texts]
        takes = self.voices.commands(self.half, [text for _, text in cases])
        for last, program in zip([*programs][-1:] + [*programs], programs, strict=False):
            with opened(program, self.half):
                trials = []
                for room in rooms:
                    numbers = [
                        at for at, case in enumerate(cases) if case[0] == (last if room == "astray" else program)
                    ]
                    for at, wanted in zip(numbers, self.typed([cases[at][1] for at in numbers]), strict=True):
                        if not (wanted and room == "astray"):
                            file = self.save(f"{room}-{at}", self.rooms.mix(room, takes[at][1], at))
                            trials.append(Trial(room, cases[at][1], takes[at][0], wanted, file=file))
                self.play(trials, "--dry-run")

    def words(self) -> list[tuple[str, str, str]]:
        """A third of the speakers are held out."""
        rows = [row.split("\t") for row in (CORPUS / "short-speech/manifest.tsv").read_text().splitlines()[1:]]

        def is_held_out(speaker: str) -> bool:
            is_third = hashlib.sha256(speaker.encode()).digest()[0] % 3 == 0
            return speaker == "fsdd_theo" if speaker.startswith("fsdd") else is_third

        words = (tuple(row) for row in rows if not row[0].startswith("letters"))
        return [row for row in words if is_held_out(row[2]) == (self.half == "held-out")]

    def with_grid_up(self, group: str, rows: list[tuple[str, str, str]], known: list[str]) -> None:
        """Each word is joined to a synthetic request for the grid."""
        opening, trials = at_level(self.voices.speak("Harness, bring up the grid.", "kokoro:af_heart"), 0), []
        for seed, (file, word, speaker) in enumerate(rows):
            sound = np.concatenate([opening, seconds(3), at_level(read(CORPUS / "short-speech" / file), 0)])
            sound = self.rooms.mix("8k" if "8k" in group else "clean", sound, seed)
            wanted = [["choose_mark", {"number": DIGITS.index(word)}]] if word in known else []
            trials.append(Trial(group, word, speaker, wanted, file=self.save(f"{group}-{Path(file).stem}", sound)))
        with opened("mousepad"):
            self.play(trials)

    def digits(self) -> None:
        wide = [row for row in self.words() if not row[0].startswith("digits-8k")]
        self.with_grid_up("digits", wide, DIGITS)
        self.with_grid_up("digits-8k", [row for row in self.words() if row not in wide], DIGITS)

    def taught(self) -> None:
        """Three takes of each digit are taught. Then half are taught as a command, and all other words must not count as it."""
        narrow = [row for row in self.words() if row[0].startswith("digits-8k")]
        others = [row for row in self.words() if row[0].startswith("other")]
        for speaker in sorted({row[2] for row in narrow}):
            takes = {word: [row for row in narrow if row[1:] == (word, speaker)] for word in DIGITS}
            for group, meanings in (("digits-8k-taught", DIGITS), ("taught-others", "abcde")):
                self.home = Path.home() / f"{group}-{speaker}"
                for word, meaning in zip(DIGITS, meanings, strict=False):
                    files = [self.save(f"take-{at}", self.lone(row[0], at)) for at, row in enumerate(takes[word][:3])]
                    list(self.run("enrol", "--as", meaning if meaning in DIGITS else f"taught {meaning}", *files))
                if meanings is DIGITS:
                    self.with_grid_up(group, [row for word in DIGITS for row in takes[word][3:]], DIGITS)
                    continue
                rows = [row for word in DIGITS[len(meanings) :] for row in takes[word]] + others
                files = (self.save(f"{group}-{at}", self.lone(row[0], at)) for at, row in enumerate(rows))
                trials = [Trial(group, *row[1:], [], file=file) for row, file in zip(rows, files, strict=True)]
                self.play(trials, "--dry-run", "--mode", "awake")
                for trial in trials:
                    trial.calls, trial.said = [text for text in trial.heard if text.startswith("taught")], []
        self.home = Path.home() / "untaught"

    def lone(self, file: str, seed: int) -> np.ndarray:
        return at_8_khz(self.rooms.mix("clean", read(CORPUS / "short-speech" / file), seed))


def report(trials: list[Trial]) -> None:
    groups, voices = defaultdict(Counter), defaultdict(list)
    for trial in trials:
        groups[trial.group + ("" if trial.wanted else ", no command")][trial.grade()] += 1
        if trial.group in Rooms.NAMES:
            groups[f"{trial.group}, wake phrase"]["woke" if trial.woke else "missed"] += 1
        if trial.group == "clean":
            voices[trial.speaker].append(trial.woke)
    for name, counts in sorted(groups.items()):
        shares = (f"{grade} {count} ({count / counts.total():.1%})" for grade, count in counts.most_common())
        print(f"{name}: of {counts.total()}, {', '.join(shares)}")
    for voice, woke in voices.items():
        if not all(woke):
            print(f"{voice} woke it {sum(woke)} times of {len(woke)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sayso", type=Path)
    parser.add_argument("half", choices=["tuning", "held-out"])
    parser.add_argument("parts", nargs="*", default=[*Rooms.NAMES, "astray", "digits", "taught"])
    parser.add_argument("--styles", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True, help="for the clips, and a file of trials for each group")
    parser.add_argument("--every", type=int, default=1, help="take only every so-manyth clip")
    options = parser.parse_intermixed_args()
    bench = Bench(options)
    if rooms := [part for part in options.parts if part in (*Rooms.NAMES, "astray")]:
        bench.commands(rooms)
    if "digits" in options.parts:
        bench.digits()
    if "taught" in options.parts:
        bench.taught()
    for group in {trial.group for trial in bench.trials}:
        rows = [asdict(trial) | {"grade": trial.grade()} for trial in bench.trials if trial.group == group]
        (bench.work / f"{bench.half}-{group}.json").write_text(json.dumps(rows))
    report(bench.trials)


if __name__ == "__main__":
    main()
