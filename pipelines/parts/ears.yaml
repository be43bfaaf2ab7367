# From the source of sound to words that are for Sayso, shared by all pipelines.
# Read `wake.request` or `wake.audio`, send `wake.say` to the voice, and feed `gate.heard` from `listen.heard`.
stages:
  capture: { capture: {} }
  resample: { resample: { rate: 16000 } }
  echo: { echo: {} }
  listen:
    listen:
      lead_ins: [hey, hi, okay, ok, um, uh, oh, so, and, now]
      # Besides the verbs of the tools.
      command_words: [please, wake, new]
      dangling_words:
        [the, a, an, my, to, of, for, with, from, into, at, about, and, or, then, called, named, um, uh, er,
         control, ctrl, shift, alt, option, command, plus, "+"]
      harmless_words: ["no", stop]
      # "Yes" gets the least benefit of the doubt, so that "yeah" is not taken for it.
      short_words: { "yes": 1, "no": 2.5, stop: 2.5 }
  wake: { wake: {} }
flow:
  - capture.audio -> resample -> echo -> listen.audio
  - capture.typed -> listen.typed
  - listen.heard -> wake.heard
  - listen.audio -> wake.audio
