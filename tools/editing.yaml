# Corrections to the text of the focused field. With neither `words` nor `unit`, each acts on "that": the selection, or
# else what was last written.
tools:
  scratch_that:
    description: Take back the last dictated phrase or correction, or delete the selection.
    phrases:
      - "(scratch|strike) (that|this|it)"
    does: { scratch: {} }
    say: { done: "Scratched.", failed: "I couldn't take that back." }

  replace_text:
    description: Replace some words in the focused field's text.
    parameters:
      words: &words { must_be: in_text, optional: true, description: Words in the field's text. }
      text: { description: The new words. }
    phrases:
      - "(replace|swap) {words} (with|by|for) {text}"
      - "(change|correct) {words} (to|into) {text}"
      - "(replace that with|(change|correct) that to) {text}"
    does: { edit_text: { action: replace, words: "{{ words }}", text: "{{ text }}" } }
    say: { done: "I replaced it.", failed: "The text didn't change." }

  correct_text:
    description: Hear numbered alternatives for misheard words, and pick one.
    parameters:
      words: *words
      pick: { default: "?", description: The number of an alternative that was offered; leave it out to get the offer. }
    phrases:
      - { say: "(correct|fix) (that|this)", with: { pick: "?" } }
      - { say: "correct {words}", with: { pick: "?" } }
    does: { correct: { words: "{{ words }}", pick: "{{ pick }}" } }
    say: { done: "Corrected.", failed: "The text didn't change." }

  select_text:
    description: Select words in the focused field's text.
    parameters:
      words: *words
      last_words: &last_words { must_be: in_text, optional: true, description: The words at which a longer passage ends. }
      which: &which
        type: choice
        optional: true
        description: Where the units are, seen from the caret.
        choices: { last: [], previous: [preceding], this: [current, that], next: [following] }
      count: &count { type: number, optional: true, description: How many units; one by default. }
      unit: &unit
        type: choice
        optional: true
        choices:
          word: [words]
          character: [characters, letter, letters]
          sentence: [sentences]
          line: [lines]
          paragraph: [paragraphs]
          document: [text, field]
      unselect: { type: boolean, default: false, description: Clear the selection instead. }
    phrases:
      - "(select|highlight) {words}"
      - "(select|highlight) (that|this)"
      - "(select|highlight) [from] {words} (through|to) {last_words}"
      - "(select|highlight) ([the] {which} [{count}] {unit}|{unit})"
      - { say: "((unselect|deselect) (that|this|all)|select (none|nothing))", with: { unselect: true } }
    does:
      edit_text:
        action: "{{ 'unselect' if unselect else 'select' }}"
        words: "{{ words }}"
        through: "{{ last_words }}"
        which: "{{ which }}"
        count: "{{ count }}"
        unit: "{{ unit }}"
    say: { done: "{{ 'Nothing is selected.' if unselect else 'Selected.' }}", failed: "The app didn't select it." }

  delete_text:
    description: Delete words from the focused field's text.
    parameters: { words: *words, last_words: *last_words, which: *which, count: *count, unit: *unit }
    phrases:
      - "(delete|erase) {words}"
      - "(delete|erase) (that|selection|(selected|highlighted) text)"
      - "(delete|erase) from {words} (through|to) {last_words}"
      - "(delete|erase|scratch) [the] {which} [{count}] {unit}"
      - { say: "(delete|erase) [{count}] {unit}", with: { which: last } }
    does:
      edit_text:
        { action: delete, words: "{{ words }}", through: "{{ last_words }}", which: "{{ which }}", count: "{{ count }}", unit: "{{ unit }}" }
    say: { done: "I took it out.", failed: "The text didn't change." }

  move_caret:
    description: Put the caret, and any new words, before or after some of the focused field's text.
    parameters:
      side: { type: choice, choices: { before: [in front of], after: [] } }
      words: *words
      which: *which
      count: *count
      unit: *unit
      text: { optional: true, description: Words to insert there. }
    phrases:
      - "(insert|go|move [cursor|caret]) {side} {words}"
      - "insert {text} {side} {words}"
      - "(insert|go|move [cursor|caret]) {side} that"
      - { say: "(go|move [cursor|caret]) (back|backward|backwards|left) [by] [a|{count}] {unit}", with: { side: before, which: previous } }
      - { say: "(go|move [cursor|caret]) (forward|forwards|right) [by] [a|{count}] {unit}", with: { side: after, which: next } }
      - { say: "(go|move [cursor|caret]) {count} {unit} (back|left)", with: { side: before, which: previous } }
      - { say: "(go|move [cursor|caret]) {count} {unit} (forward|right)", with: { side: after, which: next } }
      - { say: "(go|move [cursor|caret]|jump) to [the] (start|beginning) of [the|{which}] {unit}", with: { side: before } }
      - { say: "(go|move [cursor|caret]|jump) to [the] end of [the|{which}] {unit}", with: { side: after } }
      - { say: "[(go|move [cursor|caret]|jump) to] next {unit}", with: { side: before, which: next } }
      - { say: "[(go|move [cursor|caret]|jump) to] previous {unit}", with: { side: before, which: previous } }
    does:
      edit_text:
        { action: "{{ side }}", words: "{{ words }}", which: "{{ which }}", count: "{{ count }}", unit: "{{ unit }}", text: "{{ text }}" }
    say: { done: "{{ 'I put it in.' if text else 'The caret is there.' }}", failed: "The app didn't take that." }

  move_caret_by_line:
    description: Move the caret up or down by lines as they are shown.
    parameters:
      direction: { type: choice, choices: { up: [], down: [] } }
      count: { type: number, default: 1, description: How many lines. }
    phrases:
      - "(go|move [cursor|caret]) {direction} [by] [a|{count}] (line|lines)"
      - "(go|move [cursor|caret]) {count} (line|lines) {direction}"
    does: { press_keys: { keys: "{{ direction }}", times: "{{ count }}" } }
    say: { done: "The caret is there.", unknown: "The caret didn't move." }

  change_case:
    description: Change the capitals of words in the focused field's text.
    parameters:
      case:
        type: choice
        choices: { capitalise: [], uppercase: [], lowercase: [] }
      words: *words
      which: *which
      count: *count
      unit: *unit
    phrases:
      - { say: "(capitalise|capitalize|cap) (that|this|{which} [{count}] {unit}|{words})", with: { case: capitalise } }
      - { say: "(uppercase|upper case|all caps) (that|this|{which} [{count}] {unit}|{words})", with: { case: uppercase } }
      - { say: "(lowercase|lower case|no caps|uncap) (that|this|{which} [{count}] {unit}|{words})", with: { case: lowercase } }
    does: { edit_text: { action: "{{ case }}", words: "{{ words }}", which: "{{ which }}", count: "{{ count }}", unit: "{{ unit }}" } }
    say: { done: "I changed it.", failed: "The text didn't change." }

  read_that_back:
    description: Read out the selection, the last words written, or a part of the focused field's text.
    parameters: { which: *which, count: *count, unit: *unit }
    phrases:
      - "read (that|it|this) back [to me]"
      - "read ([the] selection|back [that])"
      - "read [back] [the] {which} [{count}] {unit} [back]"
      - { say: "read (everything|it all) back", with: { unit: document } }
    risk: read
    does: { edit_text: { action: read, which: "{{ which }}", count: "{{ count }}", unit: "{{ unit }}" } }
    say: { done: "{{ passage or 'It is blank.' }}{% if is_cut %} There is more.{% endif %}" }
