apps:
  - name: Notes
    open: true
    buttons: [Bold, Help]
    controls: [{ role: text_field, name: Body, focused: true, multiline: true, value: "We live on Elm Road.\nCome and help." }]
  - name: Clock

scenarios:
  - name: an order about the selection is carried out, and not typed over it
    steps:
      - say: Harness, start dictation.
      - say: Select Elm Road.
      - say: Copy that.
      - expect: [{ event: acted, tool: copy_selection }]
      - never: [{ event: proposed, tool: dictate_text }]
      - say: Could you copy that, please?
      - expect: [{ event: acted, tool: copy_selection }]

  - name: any tool's phrase is a command, counted or chained too
    steps:
      - say: Harness, start dictation.
      - say: Save.
      - expect: [{ event: acted, tool: save_document }]
      - say: Click bold.
      - inputs: [press Bold]
      - say: What time is it?
      - expect: [{ event: verified, tool: tell_time }, { event: said }]
      - say: Press left twice.
      - inputs: [key left, key left]
      - say: Control B.
      - expect: [{ event: acted, tool: press_hotkey }]
      - say: Select help and delete that.
      - expect: [{ event: verified, tool: select_text }, { event: verified, tool: delete_text }]
      - say: Undo that.
      - expect: [{ event: verified, tool: undo_last_action, outcome: done }]
      - say: Open the clock.
      - inputs: [launch Clock]

  - name: an unknown order about that is refused aloud, and its words can still be had
    steps:
      - say: Harness, start dictation.
      - say: Make it italic.
      - inputs: []
      - expect: [{ event: unclear }, { event: said }]
      - say: Select Elm Road.
      - say: Bold that.
      - inputs: []
      - expect: [{ event: unclear }, { event: said }]
      - say: Type what you kept.
      - inputs: [type Bold that]

  - name: literally writes a command's words
    steps:
      - say: Harness, start dictation.
      - say: Literally, copy that.
      - inputs: [type  Copy that.]
      - say: Literally, bold that.
      - inputs: [type  Bold that.]
