sign_in: To {title}, you need to be signed in. Until then I can answer general questions.
unclear: I'm not sure what you need. {scope}
cannot_do: I'm sorry, I can't do that here. {scope} For anything else, ask me for a person.
not_understood: Sorry, I didn't follow that.
need_yes_or_no: I need a clear yes or no before I do anything.
nothing_waiting: >-
  Nothing is waiting for a yes or a no, so I have changed nothing just now.
  What would you like to do?
lapsed: >-
  That request is no longer open, so I have changed nothing just now. Please tell me again what you would like to do.
other_action: That decision is for a request that is no longer open, so I have changed nothing just now.
# These may follow a write for an earlier request, so none says that nothing has changed.
dropped: All right, I have dropped that request.
declined: All right, I have not made that change.
nothing_open: >-
  All right. No request is open, and anything that I have already done still stands. If that is a problem,
  ask me for a person.
no_ticket: All right, I won't pass it on.
all_set: Glad to help. Come back whenever you need anything else.
nothing_said: I haven't said anything yet. {scope}
listening: Of course. What would you like to do?
one_intent: Do you want to {0}?
two_intents: Do you want to {0}, or {1}?
amended: "{earlier}. Correction: {addition}"
at_once: This would be done at once, and on no condition.
back: Back to your request to {title}.
next: "You also wanted to {title}."
too_many: I can keep only a few requests open at once, so please ask again later to {title}.
choices_more: "…and {count} more."
none_to_choose: I can't find any {noun} for you.
changed: The details have changed since I asked, so I have done nothing yet.
no_time: There was no time left to do that safely, so I have changed nothing.
not_recorded: I can't go on with this, because something that I need is not recorded ({field}).
no_policy: I can't find anything about that in our policies.
policy: "Here is what our policy says:"
unavailable: I can't handle that just now, because something on our side is not working.
cannot_write: I can't make changes at the moment, because this service is not fully set up. Nothing was changed.
cannot_check: I couldn't check the record just now, so I have changed nothing. Please ask again in a moment.
cannot_read: I couldn't look that up just now. Please try again in a moment.

offer: Would you like me to pass this on to a person?
offer_after_failures: I'm sorry that I haven't been able to help. Would you like me to pass this on to a person?
no_people: I'm sorry, I have no way to pass this on to a person.
escalated: I have passed this on as ticket {ticket_id}. A person will follow it up.
summary: "The user wanted to {titles}."
summary_said: "They wrote: {said}"

# Where words about a request were not taken into account.
unread:
  passed: I couldn't take all of “{words}” into account.
  asking: |-
    As I understand it, you want to {understood}. But I couldn't take “{words}” into account, so I have changed nothing.

    Is that what you want? Say yes to go on, or tell me what should be different.
  binding: |-
    You wrote “{words}”, and I can't take that into account, so I have changed nothing. As it stands, the request is to {understood}.

    If you want exactly that, say “go ahead anyway”. Otherwise tell me what you would like, or ask me for a person.
  partial: |-
    You wrote “{words}”, which may mean only a part, so I have changed nothing. I can only {understood} as a whole.

    If you want that, ask for it again without naming a part. Otherwise ask me for a person.
  denied: You wrote “{words}”, so I have dropped the request to {title}. If you meant something else, please tell me.

# Where one of several writes did not go through.
several:
  made: "This was done: {titles}."
  failed: "This was not done: {title}. {reason}"
  unknown: "I could not tell whether this was done: {title}."
  untried: "This was not tried: {titles}."

# By how a write ended.
write:
  done: That has gone through.
  not_found: "{reason} Nothing was changed."
  refused: "{reason} Nothing was changed."
  already_done: "{reason} Nothing more was changed."
  rejected_by_server: "That did not go through: {reason}"
  failed: That did not go through, and nothing was changed. Please try again later.
  unknown: >-
    I could not tell whether it went through. Please check before you ask again, or ask me for a person.
# By how it had ended, when the same action comes again.
replay:
  done: That has already been done, and I have not done it a second time.
  unknown: >-
    That request has already been sent, and I have not sent it a second time. I could not tell whether it
    went through.
  partly: "Only a part of that was done, and I have not done it a second time:"
  rest: The rest was not done.
  rest_unknown: I could not tell whether the rest went through.
  other: That request is no longer open, so I have changed nothing. Please ask again if you still want it.

prompts:
  claimed: You cannot change anything. Answer again, and do not say that anything has been done for the user.

model:
  opening: >-
    The request is {"commands": […]}: one command for each thing that the new message asks for, usually one.
    A command is {"do": NAME, "values": {…}}. These NAMEs start a task:
  rules: |-
    Other NAMEs:
    - set-values: answers the open question, or corrects a value of the open task
    - say-yes, say-no: a plain answer to the open question
    - never-mind: gives up the open task
    - ask-rules: a general question about the rules; add "question", in English
    - hand-over: wants a person
    - cannot-do: wants something that no task does exactly

    Give only values that the user gave, and leave out the rest. For a record, give its id from their records.
    Give an address or a text whole, in the user's words, with any correction made.
    A value in [ ] is a list, in English, of only the things that the user singles out, such as "Tent: colour green".
    Never start a task that the user says they do not want, or for a record that they want to keep.
    If a task is wanted only on a condition or at a later time, copy those words into "only_if".

    Examples, for other tasks than these:
    "Don't renew loan L4, I just want its due date" → {"commands": [{"do": "loan_status", "values": {"loan_id": "L4"}}]}
    "yes, but mañana a las 3" → {"commands": [{"do": "set-values", "values": {"day": "tomorrow", "start": "15:00"}}]}
    "Renew my passport" → {"commands": [{"do": "cannot-do"}]}
  types: {date: YYYY-MM-DD, time: "HH:MM", duration: N minutes, number: number}
  today: "Today is {day:%A} {day}."
  open: "Open task: {task} {values}"
  nothing_open: No task is open.
  asked: "Open question: {question}"

# Words that add nothing to a request.
empty: >-
  a an the my me i im id ive ill we our us you your u it its that thats this these those them they one is are was
  were be been am do does did have has had can could would will may shall should to for of on in at with from by
  about and also too then there here please pls plz kindly hi hello hey thanks thank ok okay yes yeah oh well so
  now want wanna need like get got make let lets tell show know help what whats where wheres which how much sorry
  actually meant mean instead really just again another same use go new whole entire because latest last first
  second third fourth fifth sixth other recent newest oldest number
# Words that change the sense of a request. One is read only with the word that follows it in an example.
qualifying: >-
  if unless when once until till after before later next except but only keep leave or half some part rest
  plus every each all both week maybe wait
words:
  pronouns: it its that this them they same
  replacing: instead rather actually
  adding: too also well
  wanting: want need like
  own: my
  rules: policy policies rule rules
# A plain yes or no is read by code in any language, so that no model's reading is ever what writes.
abroad:
  agree: [sí, si, claro, confirmo, adelante, de acuerdo, oui, daccord, je confirme, allez y, ja, jawohl, genau, sì, confermo,
    sim, tak, evet, да, так, ναι, نعم, כן, haan, 是, 是的, 好的, 确认, 確認, はい, 네, 예, ya, có]
  refuse: [non, nein, não, nao, nee, nej, nie, hayır, нет, ні, όχι, لا, לא, 不, 不要, 不是, いいえ, 아니요, tidak, không]
  polite: [por favor, gracias, sil vous plaît, sil vous plait, merci, bitte, danke, per favore, grazie, obrigado, obrigada, 谢谢]
