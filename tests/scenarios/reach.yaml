# The stand-in desktop lays controls out in a row from the top left corner, each 40 by 20.
apps:
  - name: Calculator
    open: true
    buttons: ["7", "8", "9", "2", "", Send, Edit, Edit]
  - name: Notes
    open: true
    buttons: [Save]

scenarios:
  - name: a number means the mark while numbers are up, with no wake phrase, and the button afterwards
    steps:
      - say: Harness, show numbers
      - wait: 20
      - say: click two
      - inputs: [press 8]
      - say: Harness, click two
      - inputs: [press 2]

  - name: a bare number presses a control that has no name, and again repeats it
    steps:
      - type: show numbers
      - type: five
      - inputs: ["press "]
      - type: again
      - inputs: ["press "]

  - name: every number of one request is a mark
    steps:
      - type: show numbers
      - type: click one and then click two
      - inputs: [press 7, press 8]

  - name: with nothing to draw on, the numbers are read out
    steps:
      - type: show numbers
      - expect: [{ event: said, text: "8 numbers. 1: 7. 2: 8. 3: 9. 4: 2. 5: unnamed button. 6: Send. 7: Edit. 8: Edit." }]
      - type: what is number six
      - expect: [{ event: said, text: "6: Send button." }]
      - type: click ninety
      - expect: [{ event: error, text: The numbers go from 1 to 8. }]
      - inputs: []

  - name: Send asks by number and by grid, whatever the click
    steps:
      - type: show numbers
      - type: click six
      - expect: [{ event: asked }]
      - type: "no"
      - inputs: []
      - type: show grid
      - type: one two two
      - type: double click two
      - expect: [{ event: asked }]
      - inputs: []
      - type: "yes"
      - inputs: ["click { at: point { x: 212, y: 4 }, button: left, count: 2 }"]

  - name: the open microphone closes, and later the marks go
    steps:
      - say: Harness, show numbers
      - wait: 40
      - say: two
      - expect: [{ event: ignored }]
      - wait: 100
      - say: Harness, click two
      - inputs: [press 2]

  - name: stop takes the marks down
    steps:
      - say: Harness, show numbers
      - say: cancel
      - wait: 20
      - say: two
      - expect: [{ event: ignored }]

  - name: the answer to a tie keeps its verb
    steps:
      - say: Harness, show numbers
      - say: Harness, right click edit
      - expect: [{ event: asked }]
      - wait: 15
      - say: two
      - inputs: ["click { at: point { x: 300, y: 10 }, button: right, count: 1 }"]

  - name: the grid narrows, widens and drags
    steps:
      - type: show grid
      - type: five five
      - type: back
      - type: drag from here
      - inputs: []
      - type: nine
      - type: drop
      - inputs: ["drag { from: point { x: 639, y: 399 }, to: point { x: 1066, y: 666 } }"]

  - name: scrolling by steps
    steps:
      - type: scroll down three times
      - inputs: ["scroll { at: point { x: 640, y: 400 }, down: 15, right: 0 }"]
      - type: scroll up a little
      - inputs: ["scroll { at: point { x: 640, y: 400 }, down: -1, right: 0 }"]

  - name: windows, tabs and the volume
    steps:
      - type: next window
      - inputs: [activate notes]
      - type: snap the window to the right
      - inputs: ["place(rect { x: 640, y: 0, width: 640, height: 800 }) notes"]
      - type: close the calculator
      - inputs: [close calculator]
      - type: go to the third tab
      - expect: [{ event: acted, tool: go_to_tab }]
      - type: turn the volume up twice
      - inputs: [key volumeup, key volumeup]
