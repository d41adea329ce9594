needs_model: >-
  I need a language model for that. Without one I can answer plain questions, one at a time,
  such as "what is 15% of 2,340?", "5 miles in km" or "what time is it in Tokyo?".
server: "- the tools of the service {name}"
plain_call: "This call, exactly as written, gets the result for the newest message. Make it once: {call}"
false_arithmetic: 'This calculation in it is wrong: "{claim}". Work it out again, with the calculator if you have it.'
claimed_use: It says that you used {tool}, and you have not called it. Call it, or do not say so.
