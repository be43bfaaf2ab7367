"""The synthetic voices. Every third is held out, apart from Piper's, which the tests use."""

import functools
import hashlib
import json
import os
import subprocess
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime
import soundfile
import soxr
from huggingface_hub import hf_hub_download

RATE = 16_000
KOKORO, KOKORO_RATE = "onnx-community/Kokoro-82M-v1.0-ONNX", 24_000
PIPER = ["piper:en_US-ljspeech-medium", "piper:en_US-john-medium", "piper:en_GB-cori-high"]
OTHERS = ["flite:slt", "flite:rms", "flite:awb", "flite:kal16", "espeak:en-us", "espeak:en-gb"]


def read(path: Path) -> np.ndarray:
    samples, rate = soundfile.read(path, dtype="float32")
    return soxr.resample(samples, rate, RATE)


@functools.cache
def kokoro() -> tuple[onnxruntime.InferenceSession, dict[str, int]]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    model = onnxruntime.InferenceSession(hf_hub_download(KOKORO, "onnx/model.onnx"), options)
    return model, json.loads(Path(hf_hub_download(KOKORO, "tokenizer.json")).read_text())["model"]["vocab"]


def in_ipa(clause: str, accent: str) -> str:
    command = ["espeak-ng", "-q", "--ipa", "-v", accent, "--stdin"]
    return " ".join(subprocess.run(command, input=clause, capture_output=True, text=True, check=True).stdout.split())


class Voices:
    def __init__(self, sayso: Path, styles: Path, cache: Path) -> None:
        self.sayso, self.styles, self.cache = sayso, styles, cache
        cache.mkdir(parents=True, exist_ok=True)

    def of(self, half: str) -> list[str]:
        names = [f"kokoro:{path.stem}" for path in sorted(self.styles.glob("[ab][fm]_*.bin"))] + OTHERS
        held_out = names[2::3]
        return held_out if half == "held-out" else [name for name in names if name not in held_out] + PIPER

    def speak(self, text: str, voice: str, speed: float = 1.0) -> np.ndarray:
        path = self.cache / f"{hashlib.sha256(f'{text} {voice} {speed}'.encode()).hexdigest()[:16]}.wav"
        engine, name = voice.split(":")
        if not path.exists() and engine == "kokoro":
            soundfile.write(path, self.by_kokoro(text, name, speed), KOKORO_RATE)
        elif not path.exists():
            command = {
                "piper": [self.sayso, "say", text, "--voice", name, "--speed", speed, "--steady", "--output", path],
                "flite": ["flite", "-voice", name, "--setf", f"duration_stretch={1 / speed}", "-t", text, "-o", path],
                "espeak": ["espeak-ng", "-v", name, "-s", int(160 * speed), "-w", path, text],
            }[engine]
            subprocess.run([str(part) for part in command], check=True)
        return read(path)

    def by_kokoro(self, text: str, name: str, speed: float) -> np.ndarray:
        model, tokens = kokoro()
        accent = "en-gb" if name.startswith("b") else "en-us"
        sounds = ", ".join(in_ipa(clause, accent) for clause in text.split(",")) + "."
        ids = [tokens[sound] for sound in sounds if sound in tokens]
        style = np.fromfile(self.styles / f"{name}.bin", np.float32).reshape(-1, 1, 256)[len(ids)]
        inputs = {"input_ids": np.array([[0, *ids, 0]]), "style": style, "speed": np.array([speed], np.float32)}
        return model.run(None, inputs)[0].ravel().clip(-1, 1)

    def commands(self, half: str, texts: list[str]) -> list[tuple[str, np.ndarray]]:
        """The wake phrase and each text, with the voices and three speeds in rotation."""
        voices, speeds = self.of(half), [1.0, 0.9, 1.1]
        takes = ((text, voices[at % len(voices)], speeds[at // len(voices) % 3]) for at, text in enumerate(texts))
        return [(voice, self.speak(f"Harness, {text}.", voice, speed)) for text, voice, speed in takes]
