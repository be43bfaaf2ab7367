"""Makes a benchmark pipeline in which Kokoro's voices, which Sayso does not ship, speak a file of cases.

    python speak.py tuning|held-out VOICES_FOLDER OUTPUT_FOLDER
    sayso bench OUTPUT_FOLDER/held-out.yaml

Needs espeak-ng, `pip install huggingface_hub onnxruntime pyyaml soxr`, and the `voices` folder of `npm pack kokoro-js`.
The two files of cases get different halves of the 28 English voices.
"""

import hashlib
import itertools
import json
import os
import subprocess
import sys
import wave
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime
import soxr
import yaml
from huggingface_hub import hf_hub_download

REPOSITORY, KOKORO_RATE, RATE = "onnx-community/Kokoro-82M-v1.0-ONNX", 24_000, 16_000
HALVES = ["tuning", "held-out"]
SPEEDS = [1.0, 0.9, 1.1]

half, voices_folder, output = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]).resolve()
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = 1
model = onnxruntime.InferenceSession(hf_hub_download(REPOSITORY, "onnx/model.onnx"), options)
tokens = json.loads(Path(hf_hub_download(REPOSITORY, "tokenizer.json")).read_text())["model"]["vocab"]


def sounds(clause: str, voice: Path) -> str:
    accent = "en-gb" if voice.name.startswith("b") else "en-us"
    command = ["espeak-ng", "-q", "--ipa", "-v", accent, "--stdin"]
    return " ".join(subprocess.run(command, input=clause, capture_output=True, text=True, check=True).stdout.split())


def speak(command: str, voice: Path, speed: float, path: Path) -> None:
    ids = [tokens[sound] for sound in f"{sounds('Harness', voice)}, {sounds(command, voice)}." if sound in tokens]
    style = np.fromfile(voice, np.float32).reshape(-1, 1, 256)[len(ids)]
    inputs = {"input_ids": np.array([[0, *ids, 0]]), "style": style, "speed": np.array([speed], np.float32)}
    samples = soxr.resample(model.run(None, inputs)[0].ravel(), KOKORO_RATE, RATE)
    with wave.open(str(path), "wb") as clip:
        clip.setparams((1, 2, RATE, 0, "NONE", ""))
        clip.writeframes((samples.clip(-1, 1) * 32767).astype("<i2").tobytes())


output.mkdir(parents=True, exist_ok=True)
scenes = yaml.safe_load(Path(__file__).with_name(f"{half}.yaml").read_text())
voices = sorted(voices_folder.glob("[ab][fm]_*.bin"))[HALVES.index(half) :: len(HALVES)]
cases = (case for scene in scenes for case in scene["cases"])
for case, voice, speed in zip(cases, itertools.cycle(voices), itertools.cycle(SPEEDS)):
    path = output / f"{voice.stem}-{speed}-{hashlib.sha256(case['say'].encode()).hexdigest()[:8]}.wav"
    if not path.exists():
        speak(case["say"], voice, speed, path)
    case["file"] = str(path)
pipeline = {"include": ["bench/local.yaml"], "stages": {"capture": {"clips": {"scenes": scenes}}}}
(output / f"{half}.yaml").write_text(yaml.safe_dump(pipeline, allow_unicode=True, sort_keys=False))
