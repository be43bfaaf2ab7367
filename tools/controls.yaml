tools:
  press_control:
    description: Press a button, link, tab, check box or menu item in the front window, or put the caret in a field.
    parameters:
      control: { type: control, description: "Its name, or its name and id as in `Save #12`." }
    phrases:
      - "<click> {control}"
      - "(select|choose|pick|open [up]|toggle|follow|expand|focus [on]|<show>|<go>|click (in|into)) {control}"
      - "(put|place|move) (cursor|caret|focus) (in|into|to|on) {control}"
      # A menu may not say that an item is a switch until it is on.
      - "(turn on|switch on|enable|tick) {control}"
      - "(turn|switch) {control} on"
      - "{control}"
      - { say: "(enter|punch in|key in) {control}", with: { control: "{control}" } }
      - say: "(calculate|compute|work out|what is|what's|how much is) {control} [equals]"
        with: { control: ["all clear {control} equals", "clear {control} equals", "{control} equals"] }
    does: { press_control: { control: "{{ control }}" } }
    say:
      done: "{% if checked is defined %}{{ control }} is {{ 'on' if checked else 'off' }}.{% else %}I pressed {{ control }}.{% endif %}"
      failed: "{{ control }} didn't respond."
      unknown: "I pressed {{ control }}, and saw no change."

  set_value:
    description: Replace a field's text, move a slider, turn a check box on or off, or choose from a list.
    parameters:
      control: { type: field, description: "Its name, or its name and id as in `Email #7`." }
      value: { description: "The text, a number, a percentage such as `50%`, `on` or `off`, or the choice.", marks: true }
    phrases:
      - "<set> {control} ([up|down] to|as) {value}"
      - "(fill [in|out]|replace) {control} with {value}"
      - "fill [in|out] {control} as {value}"
      - "(choose|select|pick) {value} (from|in|for|as) {control}"
      - { say: "(check|tick|enable|turn on|switch on|show) {control}", with: { value: "on" } }
      - { say: "(uncheck|untick|disable|deselect|turn off|switch off|hide) {control}", with: { value: "off" } }
      - { say: "[turn|switch] {control} on", with: { value: "on" } }
      - { say: "[turn|switch] {control} off", with: { value: "off" } }
      - { say: "(clear [out]|empty|erase|wipe) {control}", with: { value: "" } }
    does: { set_value: { control: "{{ control }}", value: "{{ value }}" } }
    say:
      done: >-
        {% if checked is defined %}{{ control }} is {{ 'on' if checked else 'off' }}.
        {% else %}{{ control or 'It' }} is now {{ (value if value | length < 60 else 'filled in') if value else 'empty' }}.{% endif %}
      failed: "{{ control or 'It' }} didn't take that."
      unknown: "I filled in {{ control }}, but I can't confirm what it holds."
