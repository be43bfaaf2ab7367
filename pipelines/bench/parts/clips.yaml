# Puts timed clips in the place of the microphone. Include it after the pipeline that is to be measured.
stages:
  capture:
    clips:
      voices: [ljspeech, john, cori]
      scenes:
        - platform: linux
          before: [open Mousepad]
          cases:
            - { say: type good morning everyone, kind: text, facts: { text: good morning everyone } }
            - { say: press enter, facts: { chord: return } }
            - { say: write the report is ready, kind: text, facts: { text: the report is ready } }
            - { say: hit the tab key, facts: { chord: tab } }
            - { say: please type call me after lunch, kind: text, facts: { text: call me after lunch } }
            - { say: press backspace, facts: { chord: backspace } }
            - { say: select all, facts: { chord: control a } }
            - { say: copy that, facts: { chord: control c } }
            - { say: press the left arrow, facts: { chord: left } }
            - { say: press the end key, facts: { chord: end } }
            - { say: paste, facts: { chord: control v } }
            - { say: press page up, facts: { chord: pageup } }
            - { say: hit page down, facts: { chord: pagedown } }
            - { say: press control home, facts: { chord: control home } }
            - { say: press the right arrow, facts: { chord: right } }
            - { say: press shift down, facts: { chord: shift down } }
            - { say: hit escape, facts: { chord: escape } }
            - { say: press the space bar, facts: { chord: space } }
            - { say: click word wrap, facts: { control: Word Wrap } }
            - { say: click on line numbers, facts: { control: Line Numbers } }
            - { say: could you click auto indent, facts: { control: Auto Indent } }
            - { say: choose duplicate line, facts: { control: Duplicate Line / Selection } }
            - { say: click increase indent, facts: { control: Increase Indent } }
            - { say: now click decrease indent, facts: { control: Decrease Indent } }
            - { say: press the toolbar menu item, facts: { control: Toolbar } }
            - { say: type thank you very much, kind: text, facts: { text: thank you very much } }
            - { say: open a new tab, facts: { chord: control n } }
            - { say: type see you tomorrow, kind: text, facts: { text: see you tomorrow } }
            - { say: read the screen, kind: question, tool: read_screen }
            - { say: what time is it, kind: question, tool: tell_time }
            - { say: what is your status, kind: question, tool: get_status }
            - { say: open Mousepad, tool: open_app, facts: { app: Mousepad } }

        - platform: linux
          before: [open Galculator]
          cases:
            - { say: click one, facts: { control: "1" } }
            - { say: press two, facts: { control: "2" } }
            - { say: click plus, facts: { control: + } }
            - { say: hit three, facts: { control: "3" } }
            - { say: click the four button, facts: { control: "4" } }
            - { say: press the equals button, facts: { control: "=" } }
            - { say: tap five, facts: { control: "5" } }
            - { say: click times, facts: { control: "*" } }
            - { say: please press six, facts: { control: "6" } }
            - { say: click equals, facts: { control: "=" } }
            - { say: click on seven, facts: { control: "7" } }
            - { say: click minus, facts: { control: "-" } }
            - { say: can you click eight, facts: { control: "8" } }
            - { say: push the nine button, facts: { control: "9" } }
            - { say: click divide, facts: { control: / } }
            - { say: click the number two, facts: { control: "2" } }
            - { say: click zero, facts: { control: "0" } }
            - { say: click the decimal point, facts: { control: . } }
            - { say: I want to press five, facts: { control: "5" } }
            - { say: press the plus button, facts: { control: + } }
            - { say: now hit nine, facts: { control: "9" } }
            - { say: click percent, facts: { control: "%" } }
            - { say: click square root, facts: { control: sqrt } }
            - { say: click the multiply button, facts: { control: "*" } }
            - { say: select the button three, facts: { control: "3" } }
            - { say: press the escape key, facts: { chord: escape } }
            - { say: tap on eight, facts: { control: "8" } }
            - { say: go ahead and click one, facts: { control: "1" } }
            - { say: switch to Mousepad, tool: open_app, facts: { app: Mousepad } }
            - { say: bring up Mousepad, tool: open_app, facts: { app: Mousepad } }
            - { say: go to the text editor, tool: open_app, facts: { app: Mousepad } }
            - { say: show me the text editor, tool: open_app, facts: { app: Mousepad } }
            - { say: launch Mousepad please, tool: open_app, facts: { app: Mousepad } }
            - { say: open the calculator, tool: open_app, facts: { app: Galculator } }
            - { say: what is on the screen, kind: question, tool: read_screen }
            - { say: tell me the time, kind: question, tool: tell_time }
            - { say: which apps are open, kind: question, tool: get_status }
            - { say: read this window, kind: question, tool: read_screen }

        - platform: macos
          before: [open Calculator]
          cases:
            - { say: click one, facts: { control: "1" } }
            - { say: press two, facts: { control: "2" } }
            - { say: hit three, facts: { control: "3" } }
            - { say: click the four button, facts: { control: "4" } }
            - { say: tap five, facts: { control: "5" } }
            - { say: please press six, facts: { control: "6" } }
            - { say: click on seven, facts: { control: "7" } }
            - { say: can you click eight, facts: { control: "8" } }
            - { say: push the nine button, facts: { control: "9" } }
            - { say: press the escape key, facts: { chord: escape } }
            - { say: what is on the screen, kind: question, tool: read_screen }
            - { say: tell me the time, kind: question, tool: tell_time }
flow:
  - verifier.outcome -> capture.outcome
