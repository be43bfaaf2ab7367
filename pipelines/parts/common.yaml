# What every pipeline shares: the ears, the hands, the voice, and the wiring between them.
# Add a stage that decides, between `wake` and `dispatcher`; feed it `verifier.outcome`, and send its `say` to `tts`.
include:
  [parts/ears.yaml, parts/hands.yaml, parts/voice.yaml, parts/console.yaml, parts/overlay.yaml, parts/memory.yaml,
   parts/dictation.yaml, parts/workflows.yaml, parts/lessons.yaml]
flow:
  - listen.heard -> gate.heard
  - capture.say -> tts
  - wake.say -> tts
  - verifier.say -> tts
  - gate.say -> tts
