# Teaching Sayso the owner's voice.
tools:
  learn_voice:
    description: Start a spoken lesson in which Sayso learns how the person says one command, or else the most important words.
    parameters:
      words: { optional: true, description: The command that the sound will stand for. }
    phrases:
      - "(learn|train|train on|get used to) [my] voice"
      - "(continue|resume|start) (voice (lesson|training)|learning [my] voice)"
      - "learn how i say {words}"
    does: { learn_voice: { words: "{{ words }}" } }
    say: { done: "" }

  forget_voice:
    description: Erase what Sayso has learnt of how the person says one command, or else of their whole voice.
    parameters:
      words: { optional: true, description: The command whose sound is to be forgotten. }
    phrases:
      - "(forget|erase) [my] voice"
      - "forget how i say {words}"
    risk: irreversible
    does: { forget_voice: { words: "{{ words }}" } }
    say:
      ask: "Forget {{ 'how you say ' ~ words if words is defined else 'all that I have learnt of your voice' }}?"
      done: "It's forgotten."
