# Why a built-in primitive would not go ahead.
locked: "The screen is locked, so I sent nothing."
bad_address: "{{ url }} is not a web address that I can open."
keys_mean_otherwise: "In {{ app }}, the keys for that mean {{ item }}, so I didn't press them."
bad_keys: "I don't know those keys: {{ cause }}."
too_many_times: "I can press that at most {% if limit == 1 %}once{% else %}{{ limit }} times{% endif %} in one go."
not_text: "There is nothing in that which I can type. For a key, say press, and its name."
one_line: "That field holds one line, and the text has several."
tab_left: "A tab leaves this field, so I stopped typing there."
not_a_field: "{{ control }} doesn't take that kind of value."
no_field: >-
  {% if fields %}No text field has the focus. Say click, and then {{ fields | join(', or ') }}.
  {% else %}I see nowhere to type in {{ app }}.{% endif %}
no_focus: "That field would not take the focus, so I typed nothing."
no_selection: "I couldn't select the text, so I left it as it is."
out_of_range: "{{ control }} takes a number from {{ '%g' | format(range.min) }} to {{ '%g' | format(range.max) }}."
on_or_off: "{{ control }} can only be turned on or off."
no_such_choice: "{{ control }} has no choice called {{ value }}."
nothing_to_undo: "I have done nothing that I could undo. To undo in the app itself, say press undo."
cannot_undo: "I can't undo the last thing, which was: {{ what }}"
changed_since: "That has changed since, so I won't undo it. It was: {{ what }}"
undo_elsewhere: "That was in {{ app or 'another window' }}. Switch back to it, and say undo again."
not_ours: "A benchmark leaves your own windows alone. Quit the apps that it uses, and run it again."
