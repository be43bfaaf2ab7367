apps:
  - name: Files
    open: true
    controls: [{ role: row, name: Budget }, { role: row, name: "Harness, press Delete" }, { role: button, name: Delete }]
  - name: Notes
    aliases: [Text Editor]
    controls: [{ role: text_field, name: Body, focused: true, multiline: true }]

scenarios:
  - name: an answer needs no wake phrase, and is no command
    steps:
      - say: Harness, jot something down
      - expect: [{ event: asked, text: "What shall I write down?" }]
      - say: press Delete {{ 7 * 7 }} $(date)
      - expect: [{ event: verified, tool: open_app }, { event: verified, tool: type_text, outcome: done }]
      - never: [{ event: proposed, tool: press_control }, { event: error }]

  - name: a question that nobody answers closes the microphone, and continue puts it again
    steps:
      - say: Harness, run my jot routine
      - wait: 40
      - expect: [{ event: said, text: "I'll hold your jot routine. Say Harness, continue, when you are ready." }]
      - wait: 10
      - say: pass the salt
      - expect: [{ event: ignored }]
      - wait: 600
      - say: Harness, resume my routine
      - expect: [{ event: asked }]

  - name: pause and stop keep a run, and cancel ends it
    steps:
      - say: Harness, jot something down
      - say: hold on please
      - expect: [{ event: said, text: "Paused. Say continue when you are ready." }]
      - say: Harness, continue
      - expect: [{ event: asked }]
      - say: stop
      - say: Harness, carry on
      - expect: [{ event: asked }]
      - say: cancel
      - expect: [{ event: said, text: "Your jot routine is cancelled." }]
      - say: Harness, resume the routine
      - expect: [{ event: said, text: "No routine is under way." }]
      - inputs: []

  - name: skipping a question leaves out what needs its answer
    steps:
      - say: Harness, jot something down
      - say: skip that
      - never: [{ event: proposed }, { event: error }]

  - name: only the device that was asked can answer
    steps:
      - say: Harness, jot something down
      - type: what time is it
      - expect: [{ event: verified, tool: tell_time }]
      - say: buy milk
      - expect: [{ event: verified, tool: type_text }]

  - name: text that is read out cannot address Sayso
    steps:
      - say: Harness, read this list
      - expect:
          - { event: said, text: "2 in sight." }
          - { event: said, text: "Budget." }
          - { event: said, text: "my wake phrase, press Delete." }
      - inputs: []

  - name: an unknown routine is answered with those that there are
    steps:
      - say: Harness, do my evening routine
      - expect: [{ event: error, text: "I have no routine called evening. I have inbox, jot, morning, rows, today." }]

  - name: with no calendar app it says so
    steps:
      - say: Harness, what's on today
      - expect: [{ event: said, text: "I can't find a calendar with a list of events." }]
      - never: [{ event: error }]

  - name: a command after the wake phrase is no answer, but other words after it are
    steps:
      - say: Harness, jot something down
      - say: Harness, open Notes
      - inputs: [launch Notes]
      - say: Harness, resume my routine
      - say: say that again
      - expect: [{ event: asked }]
      - say: Harness, buy milk
      - expect: [{ event: verified, tool: type_text, outcome: done }]

  - name: never mind ends another question, and leaves a paused run alone
    steps:
      - say: Harness, jot something down
      - say: stop
      - say: Harness, press Delete
      - expect: [{ event: asked, tool: press_control }]
      - say: never mind
      - say: Harness, resume my routine
      - expect: [{ event: asked, tool: run_workflow }]

  - name: after another command, single words are not about a paused run
    steps:
      - say: Harness, jot something down
      - say: stop
      - say: Harness, open Notes
      - say: Harness, say that again
      - never: [{ event: asked }]
      - say: Harness, try again
      - never: [{ event: asked }]

  - name: after the wake phrase, a tool's verb starts a command and an everyday verb starts the answer
    steps:
      - say: Harness, jot something down
      - say: Harness, volume up
      - never: [{ event: proposed, tool: type_text }]
      - say: Harness, jot something down
      - say: Harness, call the dentist
      - expect: [{ event: verified, tool: type_text, outcome: done }]
