# What Sayso says when one of its own stages is in trouble.
restarting: "The {{ stage }} stage failed, so I am restarting it. The cause: {{ cause }}"
overflow: "The {{ stage }} stage is too far behind, so I dropped a request. Please say it again."
not_started: "I can't start the {{ stage }} stage, and will keep trying. {{ cause }}"
started: "The {{ stage }} stage is working now."

# What it says about its files.
left_out: >-
  There is a fault in {{ files | join(' and ') }}{% if others %} and {{ others }} more{% endif %}, so I started without
  what is wrong.{% if is_on_device %} Until it is mended I use no provider.{% endif %}
  {%- if wake %} My wake phrase is {{ wake }}.{% endif %}
set_aside: "{{ file }} was damaged, so I set it aside and started it afresh."
