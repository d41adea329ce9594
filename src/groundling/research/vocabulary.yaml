# The query's own words, under the symbols that they stand for. Names come from the data.
symbols:
  papers: paper, papers, publication, publications, output, outputs, research output
  patents: patent, patents, inventions, invented, patent applications, application no, application number
  who: >-
    who, people, person, researcher, researchers, author, authors, faculty, faculty members, members, staff,
    academics, scientists, experts, everyone, anyone, someone
  who filed: inventor, inventors
  who about: experts in, expert in
  who together: co-authors, coauthors, collaborators
  heads: head, heads, headed
  count: how many, number, count, counts
  citations: citation, citations
  cited: cited, highly cited
  times: times, how often
  h_index: h-index, h index
  mean: average, avg, mean, per paper, per publication
  median: median
  share: what share, share of, percentage, percent, proportion, fraction
  most: most, most often, highest
  most top: top, leading, rank
  most wrote: most prolific, most productive
  fewest: fewest, least, lowest
  newest: latest, newest, most recent, newest first
  oldest: oldest, earliest
  by: by, ranked by, in terms of
  each: each
  per: per
  trend: trend, over time, over the years, yearly, annual, year-wise, growing, evolved, changed
  trend about: trend in, trends in, trend for
  compare: compare, compared, comparison, versus, vs, more, higher, difference, gap
  than: than
  together: together, joint, jointly, shared, in common, both, co-authored, coauthored, collaborate, collaborated
  with: with
  or: or
  and: and, what about, how about
  not: not, non, without, other than, except, excluding, aren't, doesn't, hasn't, haven't
  profile: profile, overview, tell me about, information on, contact, email, e-mail, email address
  expertise about: expertise in, specialises in, specializes in
  about: on, about, related to, mention, deal with
  work: work, works, working, research
  work about: study, interest in
  wrote: publish, published, publishes, write, wrote, written, authored, produce, produced, came out
  filed: filed, file
  granted: granted
  status: active, pending, expired, lapsed
  open_access: open access, open-access
  threshold: no, zero, never, never been
  threshold cited: uncited
  him: he, she, him, his, her
  them: those, these, them, they, their
  only: only, just
  further: show more, show me more, more please
  "yes": yes, yeah, ok
  verb: is, are, was, were, has, have, had, comes, come, came, got, get, receive, received
  filler: >-
    a, an, the, of, in, at, for, from, to, 's, what, which, how, do, does, did, be, been, there, that, we, our, me,
    can you, could you, please, show, list, give, tell, find, search, look up, i'd like, i'm looking, i need,
    i want, do i, quick question, some, any, all, total, overall, altogether, so far, currently, still, either, directory, database, during, hold, holds,
    belong, affiliated with, doing, should i talk, name, as an inventor, university, sorted, breakdown,
    break down, plot, chart, the one, ones, how high, between
# Nouns for what records are grouped by. Those with a capital are categories of unit.
groups:
  unit: department, departments, dept, unit, units
  School: school, schools
  Centre: centre, centres, center, centers
  theme: theme, themes
  domain: domain, domains
  year: year, years
  filing_year: filing year, year of filing
  grant_year: grant year, year of grant
  type: type, types, document type, document types
  journal: journal, journals
  partner: partners, partner institutions, institution, institutions
  country: country, countries
  status: status
  job_title: job title, job titles
