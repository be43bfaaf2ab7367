# What Sayso says about its microphone, speaker, voice and input files.
no_microphone: >-
  I can't open a microphone: {{ cause }}. Connect one, or choose it in your sound settings, and start me again.
awaiting_microphone: "I can't open a microphone: {{ cause }}. Connect one, and I will start listening."
microphone_lost: "I can't hear: the microphone has gone, and {{ cause }}. Reconnect it and I will carry on."
microphone_back: "The microphone is back."
only_silence: >-
  The microphone sends only silence. If I don't answer you, unmute it{% if mac %}, and allow me under System Settings,
  Privacy and Security, Microphone{% endif %}.
no_speaker: "I can't open a speaker: {{ cause }}. Replies are only shown until one is connected."
cannot_record: "I can't write to the output file: {{ cause }}. Free some disk space, and start me again."
bad_file: "I can't read {{ file }}: {{ cause }}. Give me a whole WAV or FLAC file."
long_line: "That line is over the limit of {{ limit }} bytes, so I skipped it. Split it up."
not_text: "That line is not UTF-8 text, so I skipped it. Save it again with the encoding UTF-8."
no_voice: "I can't speak, so replies are only shown. {{ cause }}"
no_model: >-
  The model {{ model }} is missing or damaged, and I can't download it{% if has_spare %}, so I am using another{% endif %}.
too_long_to_say: "That is as much as I read at once."
nothing_to_repeat: "I haven't said anything yet."
