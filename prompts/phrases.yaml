# What Sayso says when words do not lead to a command.
unknown: "I don't know that command. Try open, click or type."
unfinished: "I heard only the start of a command. Please say it again."
negated: "Okay, I won't."
question: "I can't answer that. To have me do something, say it as a command."
unsure: "I'm not sure what you said. Please say it again."
nothing_to_repeat: "There is nothing to repeat yet."
too_many_times: "I can repeat a command up to {{ limit }} times."
too_many_commands: "That is more than {{ limit }} commands at once. Give them to me in parts."
too_long: "That is over my limit of {{ limit }} characters. Give it to me in parts."
too_many_waiting: "I'm still busy, so I dropped that. Say it again in a moment."
unexplained: "I don't know what to do with “{{ words }}”, so I did nothing. Take it a step at a time."
rest_unclear: "I did the first part, but I didn't understand the rest."

# When a name fits nothing, or too much.
no_app: "I can't find {{ name }} among your apps."
no_control: >-
  {% if is_item %}The menu doesn't show {{ name }} as on.
  {%- else %}I can't find {{ name }} {{ 'to fill in' if is_field else 'in this window' }}.{% endif %}
  {% if is_partial %}It is too large to read whole, so scroll to it first.{% endif %}
no_keypad: "This window has no number buttons. Open a calculator first."
disabled: "{{ name }} is disabled."
too_many_fit: "{{ count }} things fit {{ name }}. Say more of the name, or start with the first, the second, and so on."
bad_wording: "I can't use wording.yaml: {{ cause }}. Run sayso check."
# One of several controls, with whatever sets it apart.
choice: >-
  {{ name }}{% if role %} {{ role }}{% elif holder %} in {{ holder }}{% elif neighbour %} after {{ neighbour }}
  {%- elif nth %} number {{ nth }} from the top{% endif %}

# When the sound leaves a doubt about what was said.
did_you_mean: >-
  {% if choices | length == 1 %}Did you mean {{ choices[0] }}?{% else %}{{ choices[0] | capitalize }}, or {{ choices[1] }}?{% endif %}
answer_unclear: >-
  {% if choices | length == 1 %}Please say yes or no.
  {%- else %}Say first for {{ choices[0] }}, or second for {{ choices[1] }}{{ ', and so on' if choices | length > 2 }}.{% endif %}
not_meant: "Okay. Please say it again."
