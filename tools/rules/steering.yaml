# What can be said to a workflow that is under way or was lately paused. The first four count only as a whole utterance.
pause: [pause, hold on, hang on, wait, wait a moment, wait a minute, wait a second, one moment, give me a moment, not now]
resume:
  [continue, resume, carry on, go on, keep going, try again, unpause, pick up where we left off,
   pick up where you left off, where were we]
skip:
  [skip, skip ahead, skip forward, next, next step, move on, nothing, no reply, don't reply, don't answer, do not reply,
   leave it]
cancel: [cancel, abort, never mind, nevermind, forget it, end the routine, stop the routine, stop the workflow]
padding:
  [please, okay, ok, um, uh, oh, just, now, and, so, let's, can you, could you, thanks, it, that, this, that one, this one,
   that step, this step, that part, this part, the routine, my routine, the workflow, my workflow, the run, the tasks,
   my tasks, my morning tasks, my morning routine]

# "My standup routine" is the workflow `standup`.
around_names: [my, the, a, our, usual, routine, routines, workflow, work flow, task, tasks, macro]

# While a workflow waits for an answer, anything is taken for one, unless it starts like this.
asides:
  [why did you start with, why did you pick that, why did you choose that, why that one, explain yourself,
   what's in my inbox, what is in my inbox, check my inbox, check my mail, check my email,
   read the one from, read me the one from, read the message from, read the email from,
   what's on today, what is on today, what's on my calendar, what is on my calendar,
   do my morning, run my morning, start my morning, resume my, continue my]
# With the wake phrase before it, a tool's verb starts a command too, and so do these.
commands:
  [help, status, which, who, who's, why, new, volume, do my, check my, tell me, bring up, pull up, double click,
   right click, take a screenshot]
again: [say that again, say it again, repeat that, repeat the question, what was the question, pardon, come again]
# "Reply saying seven works" answers "seven works".
lead_ins: [reply saying, reply saying that, reply with, reply that, answer saying, it should say, have it say, say that]
