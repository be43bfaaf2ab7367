# How a reply to the gate's question is read. Case and punctuation do not count.
# "Yeah" and "okay" are not consent: people say them all the time to show that they are listening.
consent:
  [yes, confirm, confirmed, i confirm, go ahead, go for it, do it, please do, proceed, approve, approved, i approve,
   affirmative, i consent, the answer is yes, that's a yes, that is a yes, it's a yes, i said yes]
courtesy:
  [please, thanks, thank you, sir, madam, ma'am, oh, ah, um, uh, er, erm, well, so, then, now, just, and, sorry, hey]
assent:
  [yeah, yep, yup, yeap, yea, aye, ok, okay, alright, all right, sure thing, for sure, of course, absolutely,
   definitely, certainly, indeed, correct, that's right, that is right, that's correct, that is correct, that's it,
   that is it, that's fine, i'm sure, i am sure, i do, you can, you may, that's what i want]
restating:
  [send it, delete it, delete them, remove it, remove them, discard it, run it, pay it, buy it, press it, click it,
   close it, open it, replace it, forget it all, do that]
vague:
  [uh huh, mm hmm, mhm, mmhmm, aha, right, true, truth, fact, facts, great, good, fine, cool, nice, perfect, awesome,
   excellent, wonderful, fantastic, amazing, lovely, brilliant, exactly, precisely, totally, positive, accurate, valid,
   agree, agreed, accept, accepted, affirmitive, roger, got it, you bet, makes sense, sounds good, looks good, works for me,
   why not, no problem, no doubt, not false, not wrong, i guess, i suppose, i think so, go on, carry on, by all means]
refusal:
  [no, nope, nah, naw, nay, negative, never, cancel, abort, stop, deny, decline, reject, never mind, nevermind, forget it,
   leave it, keep it, skip it, false, wrong, incorrect, inaccurate, untrue, don't think so, do not think so, rather not,
   changed my mind, not the case]
interjections: [no, nope, nah]
negation: [not, don't, do not, can't, cannot, won't, isn't, wouldn't, shouldn't, didn't, haven't]
knowing: [sure, certain, know, clue, idea, decide, confident, understand]
doubt:
  [but, wait, hold on, hang on, one moment, one second, a moment, a second, a minute, maybe, perhaps, possibly, probably,
   might, either, unless, except, although, only if, later, not yet, unsure, uncertain, dunno, no idea, no clue, who knows,
   depends, let me think, let me check, let me see, hmm, yes or no]
openers:
  [i, i'm, i'd, i'll, i've, it, it's, is, that, that's, that'd, this, the, my, you, you're, you've, what you, very, a,
   really, actually, think, would, be, at all, one, way]

examples:
  "Yes.": consent
  yes please: consent
  "Okay, go ahead": consent
  "yes, send it": consent
  uh huh: vague
  great: vague
  yeah: vague
  sure: vague
  yes we should get lunch: vague
  "No!": refusal
  "yes, no": refusal
  don't do it: refusal
  do not confirm: refusal
  that is not right: refusal
  okay, not the blue one: refusal
  yes but wait: doubt
  I'm not quite sure: doubt
  thank you: not_a_reply
  I have no time today: not_a_reply
  scroll right: not_a_reply
  click yes: not_a_reply
  say yes to delete it: not_a_reply
