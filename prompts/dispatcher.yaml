# Why a call was not passed on to the gate.
unknown_tool: "I have no tool called {{ tool }}."
bad_arguments: "I can't do that as it was asked: {{ cause }}."
too_many: "That is more than {{ limit }} steps at once, so I dropped the rest."
unverified: "{{ report }} So I stopped there."
tie: >-
  Which one?
  {% for choice in choices %}{{ loop.index }}: {{ choice.label }}. {% endfor %}
