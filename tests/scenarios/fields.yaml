apps:
  - name: Form
    open: true
    controls:
      - { role: text_field, name: Note, focused: true }
      - { role: text_field, name: Password, secure: true }
      - { role: check_box, name: Newsletter }
      - { role: slider, name: Zoom, range: { current: 100, min: 50, max: 200 } }
  - name: Shell
    controls:
      - { role: terminal, name: Terminal, focused: true }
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

  - name: a password is replaced, not added to
    steps:
      - type: set password to tiger
      - inputs: [focus Password, key control+a, key backspace, type tiger]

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

  - name: a command sends no control code to the program in a terminal
    steps:
      - type: open shell
      - type: press control s
      - inputs: [key control+s]
      - type: save
      - inputs: []
      - type: copy
      - inputs: [key control+shift+c]

  - name: a kind of app closes the open one, though another bears the very name
    steps:
      - type: open sums
      - type: close calculator
      - inputs: [close sums]
      - type: close calculator
      - inputs: []
