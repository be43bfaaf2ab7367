tools:
  start_dictation:
    description: Type everything that is said from now on, until "stop dictation".
    phrases:
      - "(start|begin|resume|enter|turn on|switch (to|on)) (dictation|dictating|voice typing) [mode]"
      - "(dictation (mode|on)|take dictation|turn dictation on|start typing|type what i say)"
    does: { set_dictation: { dictating: true } }
    say: { done: "Dictating." }

  stop_dictation:
    description: End dictation.
    phrases:
      - "(stop|end|finish|exit|quit|pause|cancel|turn off) (dictation|dictating) [mode]"
      - "(dictation off|turn dictation off|[<go>] command mode)"
    does: { set_dictation: { dictating: false } }
    say: { done: "Dictation is off.{% if has_kept %} I still have words that I couldn't type.{% endif %}" }

  dictate_text:
    description: Write a dictated phrase at the caret, with spoken punctuation as marks, and spaces and capitals to fit.
    parameters:
      text: { description: The words as they were said. }
    does: { dictate: { text: "{{ text }}" } }
    say: { done: "I typed it.", failed: "The text didn't arrive." }

  spell_text:
    description: Type a word by its letters or the NATO alphabet, with digits and "capital".
    parameters:
      letters: { must_be: letters, description: "Such as `capital alpha d a`." }
      over_that: { type: boolean, default: false, description: Write it in place of the selection or the last words written. }
    phrases:
      - "(spell|spelt|spelled) {letters}"
      - { say: "(spell|spelt|spelled) (that|it) [as] {letters}", with: { over_that: true } }
    does: { spell: { letters: "{{ letters }}", over_that: "{{ over_that }}" } }
    say: { done: "I spelt it.", failed: "The letters didn't arrive." }

  type_kept_text:
    description: Type, or forget, the dictated words that could not be typed when they were said.
    parameters:
      forget: { type: boolean, default: false, description: Drop them instead. }
    phrases:
      - "(type|insert) (what you kept|kept (text|words))"
      - { say: "(drop|discard|forget) (what you kept|kept (text|words))", with: { forget: true } }
    does: { type_kept: { forget: "{{ forget }}" } }
    say: { done: "{{ 'Those words are gone.' if forget else 'I typed it.' }}" }

  change_vocabulary:
    description: Teach a name or term for good, or remove one.
    parameters:
      words: { optional: true, description: By default the selection or the last words written. }
      forget: { type: boolean, default: false, description: Remove it instead. }
    phrases:
      - "add (that|this|it) to [my] (vocabulary|dictionary)"
      - "add {words} to [my] (vocabulary|dictionary)"
      - { say: "(remove|delete) (that|this|it) from [my] (vocabulary|dictionary)", with: { forget: true } }
      - { say: "(remove|delete) {words} from [my] (vocabulary|dictionary)", with: { forget: true } }
    does: { teach: { words: "{{ words }}", forget: "{{ forget }}" } }
    say:
      done: >-
        {% if forget %}{{ term }} is out of your vocabulary.
        {% else %}{{ term }} is in your vocabulary{% if misheard %}, in place of {{ misheard }}{% endif %}.{% endif %}
