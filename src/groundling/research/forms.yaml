# The questions that code answers alone. With its filters taken out, a message's symbols must match one `is` as a
# whole: a regular expression over symbols, in which a word in capitals stands for one of the parts.
# A form `takes` only these filters, if it says so, `needs` this one, and `gives` these fields.
# The measure, the group, the order and the numbers come from the symbols. The first form that fits is taken.
forms:
  - {is: "who? profile? | unit", needs: people, takes: [people], gives: {measure: profile, group_by: null}}
  - {is: "profile?", needs: units, takes: [units], gives: {measure: profile}}
  - {is: "", needs: topics, takes: [topics]}
  - {is: "who? heads unit? | who unit heads", takes: [units], gives: {what: heads, group_by: null}}
  - {is: "count? unit", takes: [units], gives: {what: units, group_by: null}}
  - {is: "count? theme", takes: [domain], gives: {what: themes, group_by: null}}
  - {is: "count? domain", takes: [theme], gives: {what: domains, group_by: null}}
  - is: count? who EACH (unit | job_title) | (unit | job_title) END who
    takes: [units, job_title, expertise]
    gives: {what: people}
  - {is: "count who patents", gives: {group_by: person, at_least: 1}}
  - is: who END? patents | who? RANK who EACH? count? patents | count? who (threshold | not) patents
    gives: {group_by: person}
  # The most cited on a topic are so for their papers on it, and not for their whole career.
  - {is: "who END (cited | SUM papers?) | who? RANK cited who", needs: topics, gives: {group_by: person}}
  - {is: "count? who papers? (END papers?)? together", needs: people, takes: [people, years], gives: {what: people}}
  - is: count? who | who? RANK cited? who (EACH MEASURE)? | who? RANK EACH MEASURE | who END (cited | MEASURE)
    takes: [units, job_title, expertise, topics, theme, domain]
    gives: {what: people}
  - is: >-
      count? who ((threshold | not)? papers | threshold SUM) | who? RANK (papers who | who? EACH count? papers count?)
      | who papers? END (papers | MEASURE papers?)? | who cited END papers?
    without: people
    gives: {what: people}
  - {is: "count GROUP WORKS together?", gives: {at_least: 1}}
  - is: >-
      FIGURE EACH GROUP | FIGURE? trend FIGURE? | GROUP WORKS END? together? | GROUP WORKS? END FIGURE
      | RANK GROUP (EACH FIGURE)? | count? GROUP threshold FIGURE
  - {is: "FIGURE EACH who", gives: {group_by: person}}
  - {is: "who? RANK cited papers | RANK? papers by SUM | papers END (SUM | cited)", gives: {measure: list, order: most}}
  - is: RANK papers | number? (newest | oldest) number? WORKS | WORKS (newest | oldest)? | FIGURE | share WORKS?
  - {is: "sides", takes: [people, units], gives: {measure: profile}}
  - {is: "(who | unit | by)? FIGURE sides | sides", gives: {group_by: null}}
parts:
  FIGURE: count WORKS | WORKS count? | MEASURE papers? | count? times papers? cited
  MEASURE: (mean | median)? SUM mean? | h_index
  SUM: count citations | citations count?
  RANK: number? END top? (number END?)?
  END: most | fewest
  EACH: by | each | per
  WORKS: papers | patents
  GROUP: unit | year | filing_year | grant_year | type | theme | domain | journal | partner | country | status
