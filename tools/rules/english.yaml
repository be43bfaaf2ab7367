# Classes of words. By them dictation tells an order that no tool takes ("bold that") from prose ("I like that"), and
# where no misheard comma can stand.

# What such an order is about.
objects: [that, this, it, these, those, selection, selected, highlighted]
# No order starts with one of these.
subjects: [i, i'm, i'd, i'll, i've, we, we're, we'd, we'll, we've, he, she, they]
# These make a statement or a question wherever they stand: other subjects, auxiliaries, verbs of feeling, past tenses.
statements:
  [you, you're, you'll, there, there's, it's, that's, who, what, why, how, when, where, which, whose, whether,
   am, is, are, was, were, be, been, has, have, had, does, did, will, would, shall, should, can, could, may, might, must,
   isn't, aren't, wasn't, weren't, hasn't, haven't, don't, doesn't, didn't, won't, wouldn't, can't, cannot, couldn't,
   like, love, hate, hope, wish, want, need, think, know, believe, doubt, suppose, imagine, guess, appreciate, enjoy, mind,
   got, made, saw, knew, said, told, thought, found, took, gave, went, came, wrote, heard, felt, meant, bought, brought, lost]
# Those that seldom end a clause.
prepositions:
  [about, across, against, among, as, at, beside, between, beyond, by, despite, except, for, from, in, into, near, of, "on",
   onto, per, than, through, to, toward, under, unlike, until, upon, via, with, within, without]
# Other words that are no verb: determiners, conjunctions, adverbs, interjections.
not_verbs:
  [the, a, an, my, your, his, her, its, our, their, all, any, both, each, every, some, "no", none, not, much, many, more, most,
   less, other, another, such, same, one, everyone, everybody, everything, someone, somebody, something, nobody, nothing, anyone,
   above, after, along, apart, around, before, behind, below, given, inside, "off", out, outside, over, past, since,
   and, but, or, nor, so, yet, because, although, though, if, unless, while, once, then, however, therefore, otherwise,
   now, today, tomorrow, tonight, yesterday, later, earlier, soon, often, never, already, again, still, here, first, next, last,
   also, even, only, just, maybe, rather, quite, very, too, almost, enough, instead, anyway, somehow, indeed,
   "yes", yeah, okay, ok, well, oh, wow, please, thank, sorry, hi, hello, dear, good, great, nice, glad, happy, sure, damn, let]
# What follows the object of an order, and never makes "that" point at a thing as in "that idea".
complements:
  [up, down, out, "off", over, away, back, through, left, right, in, into, to, as, with, by, from, around, a, an, again, twice,
   please, word, words, line, lines, sentence, sentences, paragraph, paragraphs, text, part, bit, selection]
# Verbs after whose object any word may follow: "make it bigger".
resultatives: [make, turn, set, colour, color, paint, highlight, mark, format, style, align, move, indent, rename]
