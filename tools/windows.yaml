# Getting around: scrolling, windows, tabs by number, and the media keys.
tools:
  scroll:
    description: Scroll the front window by a step.
    parameters:
      direction: &direction
        type: choice
        default: down
        choices: { down: [downwards, downward], up: [upwards, upward], left: [], right: [] }
      amount: { type: choice, default: step, choices: { little: [], step: [], lot: [] } }
      times: { type: number, default: 1, description: How many steps. }
    phrases:
      - "scroll [<this>|[this] <screen>] [back|to|further|[a] (bit|little) further] [{direction}] [more|some more|further|[one|half] <page>|<place>]"
      - "scroll {direction} [by] {times} [steps|pages]"
      - { say: "(go|move) [further] down [this] <screen>", with: { direction: down } }
      - { say: "(go|move) [further|back] up [this] <screen>", with: { direction: up } }
      - { say: "scroll [{direction}] [a] (bit|little [bit]|slightly|touch|one line) [more|further]", with: { amount: little } }
      - { say: "scroll [{direction}] [a] (lot|long way) [more]", with: { amount: lot } }
    eager: true
    does:
      scroll:
        direction: "{{ direction }}"
        notches: "{{ (times * (1 if amount == 'little' else 15 if amount == 'lot' else 5)) | round | int }}"
    say: { done: "", unknown: "I scrolled {{ direction }}, and saw nothing move." }

  scroll_to_end:
    description: Scroll the front window as far as it goes.
    parameters:
      direction: *direction
    phrases:
      - { say: "((scroll|go|jump|skip|take me) [back]|back) [all way] [up] to [very] (top|start|beginning) [of [this] (<page>|list)]", with: { direction: up } }
      - { say: "(scroll|go|jump|skip|take me) [all way] [down] to [very] (bottom|end) [of [this] (<page>|list)]", with: { direction: down } }
      - { say: "top of <page>", with: { direction: up } }
      - { say: "(bottom|end) of <page>", with: { direction: down } }
      - "scroll (all way [to] {direction}|{direction} all way)"
    does: { scroll: { direction: "{{ direction }}", until: end } }
    say:
      done: "{{ 'That is the end.' if is_at_end and direction != 'up' else 'That is the top.' if is_at_end else 'It may go further.' }}"
      unknown: "I scrolled {{ direction }}, and saw nothing move."

  keep_scrolling:
    description: Scroll steadily until the person says stop.
    parameters:
      direction: *direction
      pace: { type: choice, default: steadily, choices: { slowly: [slow, slower], steadily: [], fast: [faster, quickly] } }
    phrases:
      - "(keep [on]|start|begin|continue) scrolling [{direction}] [{pace}]"
      - "scroll [{direction}] ({pace}|continuously|until i say stop)"
      - "auto scroll [{direction}]"
    does:
      scroll:
        direction: "{{ direction }}"
        notches: "{{ 1 if pace == 'slowly' else 8 if pace == 'fast' else 3 }}"
        until: stopped
    say: { done: "{{ 'That is as far as it goes.' if is_at_end }}", unknown: "I saw nothing move." }

  close_window:
    description: Close the front window, or an app's. An app with unsaved work asks first.
    parameters:
      app: &app { type: app, optional: true, description: Whose window; the front one by default. }
    phrases:
      - "(<close>|quit|exit) ([this] [<current>] (window|app|application|program)|{app} [window])"
    does: { arrange_window: { how: close, app: "{{ app }}" } }
    say:
      done: "I closed the {{ app }} window."
      failed: "{{ app }} didn't close."
      unknown: "{{ app }} is asking something before it closes."

  arrange_window:
    description: Minimise, maximise, restore, tile, move or resize the front window, or an app's.
    parameters:
      how:
        type: choice
        choices:
          { minimize: [], maximize: [], restore: [], centre: [], left_half: [], right_half: [], top_half: [], bottom_half: [],
            top_left: [], top_right: [], bottom_left: [], bottom_right: [], left: [], right: [], up: [], down: [],
            wider: [], narrower: [], taller: [], shorter: [], bigger: [], smaller: [] }
      app: *app
    phrases:
      - { say: "(minimize|minimise) [<this>|[this] [<current>] window|{app} [window]]", with: { how: minimize } }
      - { say: "hide ([this] [<current>] window|{app} [window])", with: { how: minimize } }
      - { say: "(maximize|maximise) [<this>|[this] [<current>] window|{app} [window]]", with: { how: maximize } }
      - { say: "make (<this>|[this] window|{app}) (full size|fill screen)", with: { how: maximize } }
      - { say: "(restore|unmaximize|unmaximise|unminimize|unminimise) ([this] window|{app} [window])", with: { how: restore } }
      - { say: "((centre|center) ([this] window|{app} [window])|move ([this] window|{app}) to (centre|center|middle))", with: { how: centre } }
      - { say: "(snap|tile|put|move) (<this>|[this] window|{app} [window]) (to|on) left [half|side] [of screen]", with: { how: left_half } }
      - { say: "(snap|tile|put|move) (<this>|[this] window|{app} [window]) (to|on) right [half|side] [of screen]", with: { how: right_half } }
      - { say: "(snap|tile) [<this>|[this] window|{app}] left", with: { how: left_half } }
      - { say: "(snap|tile) [<this>|[this] window|{app}] right", with: { how: right_half } }
      - { say: "(snap|tile|put|move) ([this] window|{app}) (to|at|on) top [half]", with: { how: top_half } }
      - { say: "(snap|tile|put|move) ([this] window|{app}) (to|at|on) bottom [half]", with: { how: bottom_half } }
      - { say: "(snap|tile|put|move) ([this] window|{app}) [to|at|in] (top|upper) left [corner]", with: { how: top_left } }
      - { say: "(snap|tile|put|move) ([this] window|{app}) [to|at|in] (top|upper) right [corner]", with: { how: top_right } }
      - { say: "(snap|tile|put|move) ([this] window|{app}) [to|at|in] (bottom|lower) left [corner]", with: { how: bottom_left } }
      - { say: "(snap|tile|put|move) ([this] window|{app}) [to|at|in] (bottom|lower) right [corner]", with: { how: bottom_right } }
      - { say: "(move|nudge) ([this] window|{app} [window]) left", with: { how: left } }
      - { say: "(move|nudge) ([this] window|{app} [window]) right", with: { how: right } }
      - { say: "(move|nudge) ([this] window|{app} [window]) up", with: { how: up } }
      - { say: "(move|nudge) ([this] window|{app} [window]) down", with: { how: down } }
      - { say: "(make ([this] window|{app} [window]) wider|widen [this] window)", with: { how: wider } }
      - { say: "make ([this] window|{app} [window]) (narrower|thinner)", with: { how: narrower } }
      - { say: "make ([this] window|{app} [window]) taller", with: { how: taller } }
      - { say: "make ([this] window|{app} [window]) shorter", with: { how: shorter } }
      - { say: "(make ([this] window|{app} [window]) (bigger|larger)|(enlarge|grow) [this] window)", with: { how: bigger } }
      - { say: "(make ([this] window|{app} [window]) smaller|shrink [this] window)", with: { how: smaller } }
    does: { arrange_window: { how: "{{ how }}", app: "{{ app }}" } }
    say:
      done: >-
        {% if already %}{{ app }} is as far as it goes.
        {% elif how in ['minimize', 'maximize', 'restore'] %}I {{ how }}d {{ app }}.
        {% elif how[-2:] == 'er' %}{{ app }} is {{ how }}.{% else %}I moved {{ app }}.{% endif %}
      failed: "The {{ app }} window stayed as it was."

  switch_window:
    description: Bring another window to the front, by its title or in turn.
    parameters:
      title: { optional: true, description: Words of its title. }
      back: { type: boolean, default: false, description: "With no title, the window that was in front before." }
    phrases:
      - "[(go|switch|move) to|<show>] next (window|app)"
      - { say: "[(go|switch|move) [back] to|<show>] (previous|last|other) (window|app)", with: { back: true } }
      - { say: "switch (back|window|windows|app|apps)", with: { back: true } }
      - "(go|switch) to window [called|named|titled|with] {title}"
    does: { switch_window: { title: "{{ title }}", back: "{{ back }}" } }
    say: { done: "{{ title or app }}.", failed: "{{ app }} didn't come to the front." }

  go_to_tab:
    description: Go to one of the first eight tabs by its position.
    parameters:
      tab:
        type: choice
        choices: { "1": [first], "2": [second], "3": [third], "4": [fourth], "5": [fifth], "6": [sixth], "7": [seventh], "8": [eighth] }
    phrases:
      - "(<go>|<show>) (tab [number] {tab}|{tab} tab)"
      - "tab number {tab}"
    does: { press_keys: { keys: { macos: "command+{{ tab }}", linux: "alt+{{ tab }}" } } }
    say: { done: "Tab {{ tab }}.", unknown: "I asked for tab {{ tab }}, and saw no change." }

  move_tab:
    description: Move the current tab one place along.
    parameters:
      side: { type: choice, choices: { left: [], right: [] } }
    phrases:
      - "move [this] [<current>] tab [to] {side}"
    does: { press_keys: { keys: "control+shift+{{ 'pageup' if side == 'left' else 'pagedown' }}" } }
    say: { done: "I moved the tab {{ side }}." }

  press_media_key:
    description: Change the volume, or play, pause or skip what is playing.
    parameters:
      key:
        type: choice
        choices: { volume_up: [], volume_down: [], mute: [], play_pause: [], next_track: [], previous_track: [] }
      times: { type: number, optional: true, description: How many times; once by default. }
    phrases:
      - { say: "([turn] (volume|sound|music) up|turn it up|(turn up|raise|increase) (volume|sound|music)|[make it] louder)", with: { key: volume_up } }
      - { say: "([turn] (volume|sound|music) down|turn it down|(turn down|lower|decrease|reduce) (volume|sound|music)|[make it] quieter)", with: { key: volume_down } }
      - { say: "(mute|unmute) (volume|sound|audio|music|speakers|computer)", with: { key: mute } }
      - { say: "(play|pause|resume|unpause) (music|song|track|video|playback|media|audio)", with: { key: play_pause } }
      - { say: "([play] next|skip [this]) (track|song)", with: { key: next_track } }
      - { say: "[play] (previous|last) (track|song)", with: { key: previous_track } }
    does: { press_keys: { keys: "{{ key }}", times: "{{ times }}" } }
    say: { done: &pressed "I pressed {{ key | replace('_', ' ') }}.", unknown: *pressed }
