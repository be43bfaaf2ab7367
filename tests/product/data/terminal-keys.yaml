# For Linux alone: a Mac's hotkeys use Command, which no terminal passes on.
apps:
  - { name: Shell, buttons: [Menu], controls: [{ role: terminal, name: Terminal, focused: true }] }
  - { name: Xterm, controls: [{ role: terminal, name: Terminal, focused: true }] }

scenarios:
  - name: a command sends no control code to the program in a terminal
    steps:
      - type: open shell
      - type: press control s
      - inputs: [key control+s]
      - type: save
      - inputs: []
      - type: copy
      - inputs: [key control+shift+c]
      - type: open xterm
      - type: copy
      - inputs: []
