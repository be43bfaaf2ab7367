apps:
  - name: Form
    open: true
    buttons: [Next, Edit, Edit, Search, News]
    controls:
      - { role: text_field, name: Full name, value: Sam Jones, focused: true }
      - { role: text_field, name: Phone, value: 555 0123 }
      - { role: text_field, name: Display name, value: Sammy }
      - { role: text_field, name: City }
      - { role: text_field, name: Page, value: "1" }
  - name: Shell
    controls: [{ role: terminal, name: Terminal, focused: true }]
  - name: Notes
    controls: [{ role: text_field, name: Untitled document, multiline: true, focused: true, value: "One.\nTwo." }]

scenarios:
  - name: the window, the document and it are never a text to replace
    steps:
      - type: change the document to landscape
      - inputs: []
      - type: open notes
      - type: change the document to landscape
      - inputs: []
      - never: [{ event: asked }]
      - type: set it to landscape
      - inputs: []
      - type: delete this document
      - inputs: []
      - type: delete the document
      - inputs: []
      - type: open shell
      - type: move this window to workspace two
      - inputs: []

  - name: text can still be added to the window, and a field that is called Page is still set
    steps:
      - type: set page to 3
      - expect: [{ event: said, text: Page is now 3. }]
      - type: open notes
      - type: type three in this window
      - inputs: [type three]

  - name: a guess at a filled field asks, and a plain order or an empty field does not
    steps:
      - type: set the display to dark
      - expect: [{ event: asked, text: Did you mean to replace the text of Display name with “dark”? }]
      - type: set my phone to silent
      - expect: [{ event: asked }]
      - type: enter sleep mode
      - expect: [{ event: asked, text: Did you mean to type “sleep mode” in Full name? }]
      - inputs: []
      - type: "yes"
      - inputs: [type sleep mode]
      - type: set phone to 555 0199
      - expect: [{ event: verified, outcome: done }]
      - type: put Paris in city
      - expect: [{ event: verified, outcome: done }]

  - name: a sentence with words left over is not done in part
    steps:
      - type: open news with a new tab
      - inputs: []
      - type: close the form tab
      - inputs: []
      - type: save this as a PDF
      - inputs: []
      - expect: [{ event: unclear }]
      - type: save it as plan on the desktop
      - inputs: []

  - name: text meant for a tab that did not open is not typed into the old one
    steps:
      - type: new tab and type hello
      - inputs: [key control+t]
      - expect: [{ event: error }]

  - name: while numbers are up, only a mark counts with no wake phrase
    steps:
      - say: Harness, show numbers
      - say: next
      - expect: [{ event: ignored }]
      - say: click next
      - expect: [{ event: ignored }]
      - say: Type up the minutes by Friday please
      - expect: [{ event: ignored }]
      - say: one and then type hello
      - expect: [{ event: ignored }]
      - say: click one
      - inputs: [press Next]

  - name: after which one, only a choice does
    steps:
      - say: Harness, click edit
      - wait: 15
      - say: next
      - expect: [{ event: ignored }]
      - say: seven
      - expect: [{ event: ignored }]
      - say: the second one
      - inputs: [press Edit]

  - name: in dictation, the answer to which one is not typed when the rest of the chain was dropped
    steps:
      - say: Harness, start dictation
      - say: click edit and click search
      - expect: [{ event: asked, tool: press_control }]
      - say: two
      - inputs: [press Edit]

  - name: a verb after an article is a noun, so it is only a guess
    steps:
      - type: my input mode
      - expect: [{ event: asked, tool: type_text }]
      - type: the type size
      - expect: [{ event: asked, tool: type_text }]
      - inputs: []
      - type: type the end
      - expect: [{ event: acted, tool: type_text }]
