apps:
  - name: Notes
    open: true
    buttons: [Save]
    controls: [{ role: text_field, name: Body, focused: true, multiline: true }]
  - name: Login
    controls: [{ role: text_field, name: Password, focused: true, secure: true }]
  - name: Talk
    buttons: [Send]
    categories: [Chat]
    controls: [{ role: text_field, name: Message, focused: true, multiline: true }]
  - name: Clock
  - name: Console
    controls: [{ role: terminal, focused: true, value: "$ " }]

scenarios:
  - name: dictation needs no wake phrase between its start and its stop, and is not narrated
    steps:
      - say: Harness, start dictation.
      - expect: [{ event: mode, mode: dictation }]
      - say: Hello, comma, world, period.
      - inputs: ["type Hello, world."]
      - expect: [{ event: heard }, { event: allowed, tool: dictate_text }, { event: verified, outcome: done }]
      - never: [{ event: said }]
      - say: Stopped dictation.
      - expect: [{ event: mode, mode: hands-free }]
      - wait: 10
      - say: This is for someone else.
      - expect: [{ event: ignored }]
      - inputs: []

  - name: a phrase is a command only when it is the whole utterance
    steps:
      - say: Harness, start dictation.
      - say: I think I need to cancel.
      - inputs: [type I think I need to cancel.]
      - say: Please scratch that idea.
      - inputs: [type  Please scratch that idea.]
      - say: Delete the old files.
      - inputs: [type  Delete the old files.]
      - say: Spell checking is hard.
      - inputs: [type  Spell checking is hard.]
      - say: Literally, stop dictation.
      - inputs: [type  Stop dictation.]
      - say: Literally, click save.
      - inputs: [type  Click save.]
      - say: Harness, click save.
      - inputs: [press Save]

  - name: a spoken mark takes the place of the recogniser's own, and a pause then ends no sentence
    steps:
      - say: Harness, start dictation.
      - say: Dear Ann.
      - say: Comma, new paragraph.
      - inputs: [select 8..9, "type ,\n\n"]
      - say: Thank you.
      - say: For the flowers, period.
      - say: Read everything back.
      - expect: [{ event: said, text: "Dear Ann,\n\nThank you for the flowers." }]

  - name: scratch that goes back a phrase at a time, and no further than the text
    steps:
      - say: Harness, open Talk.
      - say: Harness, start dictation.
      - say: One thing.
      - say: Another thing.
      - say: Scratch that.
      - inputs: [select 10..25, key backspace]
      - say: Scratch that.
      - inputs: [select 0..10, key backspace]
      - say: Scratch that.
      - inputs: []
      - expect: [{ event: error }]

  - name: corrections find words by sound, and leave the caret where it was
    steps:
      - say: Harness, start dictation.
      - say: We meet on Tuesday at their house, period.
      - say: Replace Tuesday with Friday.
      - inputs: [select 11..18, type Friday, select 33..33]
      - say: Insert new before house.
      - say: Select meat.
      - inputs: [select 3..7]
      - say: Eat.
      - say: Go to the end of the document.
      - say: Bring the red the red wine, period.
      - say: Delete the red.
      - say: Select wine.
      - say: Capitalize that.
      - say: Read everything back.
      - expect: [{ event: said, text: We eat on Friday at their new house. Bring the red Wine. }]
      - say: Undo that.
      - say: Read this sentence.
      - expect: [{ event: said, text: Bring the red wine. }]

  - name: corrections also work by the wake phrase, and only on words that are there
    steps:
      - say: Harness, type good morning all
      - say: Harness, replace morning with evening.
      - inputs: [select 5..12, type evening, select 16..16]
      - say: Harness, go back two words.
      - inputs: [select 5..5]
      - say: Harness, delete the next word.
      - inputs: [select 4..12, key backspace]
      - say: Harness, delete my account.
      - never: [{ event: proposed }]

  - name: correct that offers numbered alternatives, in dictation and out of it
    steps:
      - say: Harness, start dictation.
      - say: Nice whether.
      - say: Correct that.
      - expect: [{ event: asked, tool: correct_text }]
      - say: Number one.
      - inputs: [select 5..12, type weather, select 13..13]
      - say: Stop dictation.
      - say: Harness, correct weather.
      - say: The first one.
      - inputs: [select 5..12, type whether, select 13..13]

  - name: a name is spelt, taught, and then written so whenever it is heard
    steps:
      - say: Harness, start dictation.
      - say: Ask Chevonne, period.
      - say: Select Chevonne.
      - say: Spell capital Sierra, India, Oscar, B-H-A-N.
      - inputs: [type Siobhan]
      - say: Add that to my vocabulary.
      - expect: [{ event: said, text: "Siobhan is in your vocabulary, in place of Chevonne." }]
      - say: Go to the end of the line.
      - say: Shevonne has room, period.
      - inputs: [type  Siobhan has room.]
      - say: Spell capital bravo, double seven.
      - inputs: [type  B77]
      - say: Harness, type Chevonne
      - inputs: [type Siobhan]
      - say: Remove Chevonne from my vocabulary.
      - say: Harness, type Chevonne
      - inputs: [type Chevonne]

  - name: a password field takes no dictation, and the words are neither shown nor kept
    steps:
      - say: Harness, start dictation.
      - say: Harness, open Login.
      - say: The rest of my letter.
      - inputs: []
      - expect: [{ event: heard, text: "[hidden]" }, { event: proposed, args: { text: "[hidden]" } }, { event: error }]
      - say: Harness, switch to Notes.
      - say: Type what you kept.
      - inputs: []

  - name: words that had nowhere to go are kept until they are asked for
    steps:
      - say: Harness, start dictation.
      - say: Harness, open Clock.
      - say: The rest of my letter.
      - say: And some more.
      - say: Not this.
      - say: Scratch that.
      - say: Harness, switch to Notes.
      - say: Type what you kept.
      - inputs: [type The rest of my letter. And some more.]
      - say: Type what you kept.
      - inputs: []

  - name: a stop or an order about listening ends dictation, and says so
    steps:
      - say: Harness, start dictation.
      - say: Harness, hands free mode.
      - expect: [{ event: said, text: Dictation is off. }]
      - wait: 10
      - say: Just talking.
      - inputs: []
      - say: Harness, start dictation.
      - say: Harness, stop.
      - expect: [{ event: mode, mode: hands-free }, { event: said, text: Dictation is off. }]
      - wait: 10
      - say: Just talking.
      - inputs: []

  - name: a dictated line break that would send or run something waits for a yes
    steps:
      - say: Harness, open Talk.
      - say: Harness, start dictation.
      - say: See you soon, new line.
      - inputs: []
      - expect: [{ event: asked, tool: dictate_text }]
      - wait: 1
      - say: "Yes."
      - inputs: ["type See you soon\n"]
      - say: Harness, open Console.
      - say: Make clean.
      - inputs: [type make clean]
      - say: New line.
      - inputs: []
      - expect: [{ event: asked }]

  - name: repeat that leaves a question open
    steps:
      - say: Harness, open Talk.
      - say: Harness, click send.
      - expect: [{ event: asked }]
      - say: Harness, repeat that.
      - expect: [{ event: verified, tool: repeat_that }, { event: said }]
      - wait: 1
      - say: "Yes."
      - inputs: [press Send]

  - name: be brief leaves a tone in place of words
    steps:
      - say: Harness, be brief.
      - say: Harness, click save.
      - inputs: [press Save]
      - never: [{ event: said }]
      - say: Harness, be more talkative.
      - say: Harness, click save.
      - expect: [{ event: said, text: I pressed Save. }]

  - name: going to sleep ends dictation
    steps:
      - say: Harness, start dictation.
      - say: Stop listening.
      - say: Harness, wake up.
      - wait: 10
      - say: Just talking.
      - inputs: []
