# What Sayso says while it learns a voice.
opening: >-
  {% if count > 1 %}There are {{ count }} words. Say cancel to pause. {% endif %}Repeat after each tone.
say: "Say {{ words }}."
finished: >-
  {% if learnt | length == 1 %}I've learnt how you say {{ learnt[0] }}.{% elif learnt %}I've learnt {{ learnt | length }} words.{% endif %}
lapsed: "I've paused the lesson, and kept what I learnt. To go on, ask me again."
inconsistent: "I didn't hear {{ words }} the same way three times, so I left it out. Try again somewhere quieter."
taken: "That sounds like your {{ other }}, so I didn't learn it as {{ words }}. Try again with another sound."
full: "I keep up to {{ limit }} sounds. To make room, say forget how I say, and the words."
unsaved: "{{ why }}"
not_taught: "I haven't learnt how you say {{ words }}."
bad_words: "I can learn a sound for 1 to {{ limit }} words."
not_listening: "I can't hear you from here. Ask me while sayso run is listening, or give recordings to sayso enrol."
no_stage: "This pipeline has no lessons stage. Add parts/lessons.yaml to what it includes."
