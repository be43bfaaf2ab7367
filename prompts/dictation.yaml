# What Sayso says about dictation, correction and the settings that are changed by voice.
kept: >-
  {% if why %}{{ why }} {% endif %}I kept {{ 'the rest of your words' if is_cut_short else 'your words' }}, ending “{{ ending }}”.
  When the caret is in the right place, say: type what you kept.
unknown_order: >-
  That sounds like an order that I can't follow, so I didn't type it.{% if is_kept %} To write it, say: type what you kept.{% endif %}
all_arrived: "Those words had all arrived, so there is nothing left to type."
kept_unsaved: "{{ why }} The words that I kept last only until I quit."
ended: "Dictation is off."
nothing_kept: "I have kept no words."
password: "That is a password field, which takes no dictation. Say type, the password, and then: in the password field."
other_window: "Another window came to the front while you spoke, so I typed nothing."
unreadable: "I can't read this field's text, so I can't correct it. Scratch that, and press backspace, may still work."
not_found: "I can't find {{ words }} in the text."
no_text: "There is no text there."
no_change: "That would change nothing."
same_words: "I heard {{ words }} both times. Say correct {{ words }}, to pick another spelling."
nothing_to_scratch: "The last thing I did was not typing, so there is nothing to scratch."
not_a_letter: "{{ word }} is not a letter that I know. Try alpha, bravo, charlie."
alternative: "{{ word }}, {{ letters | join(' ') }}{% if old %}, for {{ old }}{% endif %}"
which: >-
  Say a number. {% for choice in choices %}{{ loop.index }}: {{ choice.label }}. {% endfor %}Or say spell that, and the letters.
no_alternatives: "I know nothing else that sounds like that. Say spell that, and the letters."
no_offer: "I offered no such alternative. Say correct that, to hear them."
not_a_term: "A term has one to five words. Select it first, and ask again."
not_in_vocabulary: "That is not in your vocabulary."
bad_vocabulary: "I can't use vocabulary.txt in your config folder: {{ cause }}. Save it as UTF-8 text, or remove it."
vocabulary_unread: "I can't read vocabulary.txt in your config folder: {{ cause }}. I go on without it."
vocabulary_unsaved: "I can't save your vocabulary: {{ cause }}. It is as it was."
vocabulary_skipped: >-
  I skip line {{ line }} of vocabulary.txt{% if others %}, and {{ others }} more{% endif %}. It is not plain UTF-8 text.
  To teach the term again, spell it, and say: add that to my vocabulary.
bad_rules: "My rule files have a fault. Run sayso check to see it."
bad_preferences: "I can't keep your spoken settings in {{ file }}: {{ cause }}. Remove that file, and start me again."
only_numbers: "That field takes only a number."
