apps:
  - name: Form
    open: true
    controls:
      - { role: text_field, name: Note, focused: true }
      - { role: check_box, name: Newsletter }
      - { role: slider, name: Zoom, range: { current: 100, min: 50, max: 200 } }
  - name: Shell
    controls:
      - { role: terminal, name: Terminal, focused: true }
  - { name: Surf, categories: [WebBrowser], controls: [{ role: text_field, name: Address, focused: true }] }
  - { name: Calculator }
  - { name: Sums, categories: [Calculator] }

scenarios:
  - name: marks that are spoken in a request are written, and typed ones stay words
    steps:
      - say: Harness, type hello, comma, how are you question mark.
      - expect: [{ event: proposed, args: { text: "hello, how are you?" } }]
      - say: Harness, set note to report dot txt.
      - expect: [{ event: said, text: Note is now report.txt. }]
      - say: Harness, type it was a period of twenty days.
      - expect: [{ event: proposed, args: { text: it was a period of twenty days } }]
      - type: type report dot txt
      - expect: [{ event: proposed, args: { text: report dot txt } }]
      - type: open shell
      - say: Harness, type ls dash l.
      - inputs: [type ls -l]

  - name: a click on a slider gives it the focus, and figures then go to it
    steps:
      - type: click zoom
      - inputs: [focus Zoom]
      - type: type 12
      - inputs: [type 12]

  - name: the screen is read with its check boxes
    steps:
      - type: read the screen
      - expect: [{ event: said, text: "Form. Newsletter, off." }]

  - name: a kind of app closes the open one, though another bears the very name
    steps:
      - type: open sums
      - type: close calculator
      - inputs: [close sums]
      - type: close calculator
      - inputs: []

  - name: everyday requests that take several steps
    steps:
      - type: type old words
      - type: delete everything
      - expect: [{ event: verified, tool: delete_text, outcome: done }]
      - type: save it as report.txt
      - expect: [{ event: acted, tool: save_document_as }]
      - never: [{ event: acted, tool: set_value }]
      - type: search the web for tide times
      - expect: [{ event: acted, tool: new_tab }, { event: proposed, args: { text: tide times } }, { event: acted, tool: press_hotkey }]
