# "Learn my voice". The takes go from `wake` to this stage, and nowhere else.
stages:
  lessons: { lessons: { words: ["yes", "no", stop, zero, one, two, three, four, five, six, seven, eight, nine] } }
flow:
  - wake.takes -> lessons.take
  - verifier.outcome -> lessons.outcome
  - lessons.say -> tts
