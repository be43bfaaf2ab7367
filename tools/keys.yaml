tools:
  press_hotkey:
    description: Press a key, with any modifiers, in the front window.
    parameters:
      keys: { type: keys, description: "Such as `return` or `primary+s`; `primary` is Command on a Mac and Control on Linux." }
      times: { type: number, optional: true, description: How many times; once by default. }
    phrases:
      - "(press|hit|tap|push|strike|do|hold [down]) {keys}"
      - "{keys} (arrow|key)"
      - "(cursor|caret) {keys}"
      - "(<click>|use) ({keys} key|(hotkey|hot key|shortcut|key combination) {keys})"
      - "{keys}"
      - { say: "[click] enter", with: { keys: return } }
      - { say: "escape", with: { keys: escape } }
      - { say: "backspace", with: { keys: backspace } }
      - { say: "tab", with: { keys: tab } }
      - { say: "[<go>|tab to] next (field|box)", with: { keys: tab } }
      - { say: "[<go>] previous (field|box)", with: { keys: shift+tab } }
      - { say: "page down", with: { keys: pagedown } }
      - { say: "page up", with: { keys: pageup } }
    does: { press_keys: { keys: "{{ keys }}", times: "{{ times }}" } }
    say:
      done: "I pressed {{ chord }}."
      unknown: "I pressed {{ chord }}, and saw no change."

  # Apart from the tool above because dictation has its own way with these words.
  start_new_line:
    description: Start a new line or paragraph at the caret.
    parameters:
      times: { type: number, default: 1, description: How many line breaks. }
    phrases:
      - "[add|insert|start|make] [a] (new line|line break)"
      - { say: "[add|insert|start|make] [a] new paragraph", with: { times: 2 } }
    does: { press_keys: { keys: return, times: "{{ times }}" } }
    say: { done: "I pressed return.", unknown: "I pressed return, and saw no change." }
