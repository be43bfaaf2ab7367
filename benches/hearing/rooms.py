"""Puts speech into rooms. The same seed gives the same room."""

from pathlib import Path

import numpy as np
import soxr
from scipy.signal import fftconvolve
from voices import RATE, read

FRAME = 320


def seconds(count: float) -> np.ndarray:
    return np.zeros(int(count * RATE), np.float32)


def level(speech: np.ndarray) -> float:
    """The RMS of the speech itself: frames 30 dB below the loudest are pauses, and are left out."""
    powers = (speech[: len(speech) // FRAME * FRAME].reshape(-1, FRAME) ** 2).mean(axis=1)
    return float(np.sqrt(powers[powers > powers.max() / 1000].mean()))


def at_level(speech: np.ndarray, decibels: float) -> np.ndarray:
    return speech * (10 ** (decibels / 20) / level(speech))


def with_echo(speech: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """A room whose echo dies in 0.3 to 0.7 s, and is from as loud as the direct sound to 6 dB below it."""
    time = np.arange(int(random.uniform(0.3, 0.7) * RATE))
    response = random.normal(size=len(time)) * 1000.0 ** (-time / len(time)) * (time > 0.005 * RATE)
    response *= 10 ** (-random.uniform(0, 6) / 20) / np.linalg.norm(response)
    response[0] = 1
    return fftconvolve(speech, response)


def at_8_khz(sound: np.ndarray) -> np.ndarray:
    return soxr.resample(soxr.resample(sound, RATE, 8000), 8000, RATE)


class Rooms:
    NAMES = ("clean", "echo", "talk", "8k")

    def __init__(self, corpus: Path, half: str) -> None:
        """The talk is LibriSpeech's. Each half has readers of its own."""
        rows = [row.split("\t") for row in (corpus / "speech/manifest.tsv").read_text().splitlines()]
        speaker = rows[0].index("speaker")
        rows = [row for row in rows if row[0].startswith("read/")]
        readers = sorted({row[speaker] for row in rows})[half == "held-out" :: 2]
        clips = ([read(corpus / "speech" / row[0]) for row in rows if row[speaker] == reader] for reader in readers)
        self.talks = [np.concatenate([at_level(clip, 0) for clip in reader]) for reader in clips]

    def mix(self, room: str, speech: np.ndarray, seed: int) -> np.ndarray:
        random = np.random.default_rng(seed)
        loudness = random.uniform(-32, -22)
        speech = at_level(with_echo(speech, random) if room == "echo" else speech, loudness)
        before, after = (random.uniform(0.5, 4), 2) if room == "talk" else (0.5, 0.5)
        sound = np.concatenate([seconds(before), speech, seconds(after)])
        if room == "talk":
            talk = self.talks[random.integers(len(self.talks))]
            start = random.integers(len(talk) - len(sound))
            sound += talk[start : start + len(sound)] * 10 ** ((loudness - 12) / 20)
        sound += random.normal(0, 10 ** ((loudness - 40) / 20), len(sound))
        return (at_8_khz(sound) if room == "8k" else sound).clip(-1, 1)
