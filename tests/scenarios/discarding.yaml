apps:
  - name: Notes
    open: true
    controls:
      - { role: text_field, name: Body, focused: true, multiline: true, value: "Dear Ann,\nThe roof is mended." }
      - { role: text_field, name: Title, value: Old title }
  - name: Essay
    controls:
      - role: text_field
        focused: true
        multiline: true
        value: This one line goes on for so long that nobody could be expected to say it all again from memory.

scenarios:
  - name: filling or emptying a text area asks, and a field of one line does not
    steps:
      - type: set body to the next monitor
      - inputs: []
      - expect: [{ event: asked, tool: set_value }]
      - type: "no"
      - type: clear body
      - inputs: []
      - expect: [{ event: asked, tool: set_value }]
      - type: "yes"
      - inputs: [select 0..29, key backspace]
      - type: undo that
      - expect: [{ event: verified, outcome: done }]
      - type: set title to Roof
      - expect: [{ event: verified, outcome: done }]

  - name: deleting the document asks
    steps:
      - type: delete the document
      - inputs: []
      - expect: [{ event: asked, tool: delete_text }]

  - name: whatever writes over a selection of several lines asks
    steps:
      - type: select from dear through mended
      - type: type private note
      - inputs: []
      - expect: [{ event: asked, tool: type_text }]
      - type: spell alpha bravo
      - inputs: []
      - expect: [{ event: asked, tool: spell_text }]
      - type: press space
      - inputs: []
      - expect: [{ event: asked, tool: press_hotkey }]
      - type: new paragraph
      - inputs: []
      - expect: [{ event: asked, tool: start_new_line }]

  - name: dictating over a long selection asks, keeps the words on a no, and takes a yes
    steps:
      - say: Harness, open Essay.
      - say: Harness, start dictation.
      - say: Select this line.
      - say: A fresh start, period.
      - inputs: []
      - expect: [{ event: asked, tool: dictate_text }]
      - wait: 1
      - say: "No."
      - inputs: []
      - wait: 1
      - say: Type what you kept.
      - expect: [{ event: asked, tool: type_kept_text }]
      - wait: 1
      - say: "Yes."
      - inputs: [type A fresh start.]
      - say: And more, period.
      - inputs: [type  And more.]

  - name: corrections that name their words, and typing over a few, do not ask
    steps:
      - type: select roof
      - type: type door
      - inputs: [type door]
      - type: replace door with gate
      - expect: [{ event: verified, outcome: done }]
      - type: delete this line
      - expect: [{ event: verified, outcome: done }]
      - type: undo that
      - type: select from dear through mended
      - type: scratch that
      - expect: [{ event: verified, outcome: done }]
      - type: undo that
      - type: read everything back
      - expect: [{ event: said, text: "Dear Ann,\nThe gate is mended." }]
