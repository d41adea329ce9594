version: 1
intent: request_extension
category: assessment
title: extend a coursework deadline
examples: ../examples/extension.txt

required_data:
  - {name: work, type: record, label: coursework, from: my_coursework, question: "Which coursework is it for?"}
  - {name: days, type: number, label: number of days, min: 1, whole: true, question: "How many more days?"}
  - {name: reason, type: text, question: "What is the reason?"}

steps:
  - id: is_overdue
    type: logic_gate
    condition: {field: work.due, op: lt, value: today}
    on_true: rule
    on_false: was_extended
  - id: was_extended
    type: logic_gate
    condition: {field: work.extra_days, op: gt, value: 0}
    on_true: rule
    on_false: is_long
  - id: is_long
    type: logic_gate
    condition: {field: days, op: gt, value: 7}
    on_true: ask_tutor
    on_false: confirm

  - id: confirm
    type: interrupt
    action: confirm
    message: Shall I extend {work.title}, now due on {work.due}, by {days} day(s)? Your reason is “{reason}”.
    on_accept: extend
  - id: extend
    type: tool_call
    tool: extend_coursework
    arguments: {coursework_id: "{work}", days: "{days}", reason: "{reason}"}
    next: extended
  - {id: extended, type: llm_response, message: "{extend.text}"}

  - id: ask_tutor
    type: interrupt
    action: escalate
    ticket: long_extension
    message: Only your tutor can grant {days} days. Shall I send them your request, with the reason “{reason}”?

  - {id: rule, type: retrieval, section: Asking the service desk for an extension, next: refused}
  - id: refused
    type: llm_response
    outcome: ineligible
    message: |
      I can't extend {work.title}, whose deadline is {work.due}.

      {rule.quote}
