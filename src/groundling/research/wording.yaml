# Short, so that all fit a small prompt. In one that is smaller still, the last ones are left out.
tools:
  search_research: Papers, and who wrote most on a topic.
  get_faculty_profile: One person.
  list_department_faculty: Rank people; all, if no unit.
  get_publication_stats: Count papers.
  search_ip: Patents, by topic or number.
  experts_by_research_area: People in a theme or domain.
  get_ip_stats: Count patents.
  get_department_profile: One unit.
  compare_faculty: Two people.
  get_research_trends: Papers over time.
  query_directory: Any other figure. `exclude` and `share_of` name filters that are set.

# For the call that understands a message. Some models never see the schema, so this names each field.
writing: |-
  The request is a query on a university's research directory. Write only the fields that the message calls for, and copy its names and topics.
  - what: papers, patents, people, units, heads, themes, domains; or other, if no one query answers it
  - measure: list, count, citations (their sum), mean, median (of citations), share, h_index, or profile (all about one person or unit)
  - group_by: year, person, unit, type, journal, partner, country, theme, domain, topic, open_access, job_title, status, classification, filing_year, grant_year
  - compare: [people, units or periods such as "2018-2020"]
  - filters: people [all are authors], units [departments; all take part], topics [any], types [article, review…], year_from, year_to, journal, open_access, min_citations, max_citations, partner (another institution), country, theme, domain, job_title, expertise, category (School, Centre). For patents: status, filed_from, filed_to, granted_from, granted_to. Ranges include both ends
  - exclude: [filters whose matches are left out]. share_of: [filters that make the part]. The ranges are called years, citations, filed and granted
  - at_least, at_most: bounds on each group's figure. order: most, fewest, newest, oldest. limit
  - follows: true if the message only changes the last query. drop: [its filters to take out]
  - For the unread words that are in no value above. used: words that a field expresses in other terms. cannot: words that narrow or change what is counted, and that no field expresses. idle: words that do neither
  Citations are totals to date: the year of a citation is not known.
  "Size of the Geology haul, bar editorials": {"what": "papers", "measure": "count", "units": ["Geology"], "types": ["editorial"], "exclude": ["types"], "used": "bar", "idle": "size haul"}
  "Whose work on tides made the biggest splash?": {"what": "papers", "measure": "citations", "group_by": "person", "topics": ["tides"], "order": "most", "used": "whose made biggest splash"}
  "Patents that we sold": {"what": "patents", "measure": "list", "cannot": "sold"}
today: The year is {}.
account: >-
  These are the unread words. Copy each into a filter's value, or else to used, cannot or idle.

guide: >-
  Answer from this reference if it is enough. For anything else about people, papers or patents, call a tool
  first, and copy names, titles and figures exactly.
head_start: >-
  This result is for a part of the question. It takes no account of {}. If that changes the question, call a
  tool, or say that you cannot answer.

# A noun's singular and plural.
nouns:
  paper: [paper, papers]
  patent: [patent, patents]
  filing: [patent or other IP filing, patents or other IP filings]
  person: [person, people]
  citation: [citation, citations]
  unit: [unit, units]
  theme: [theme, themes]
  domain: [domain, domains]
  year: [year, years]
  department: [unit, units]
  document_type: [type, types]
  type: [type, types]
  country: [country, countries]
  classification: [IPC subclass, IPC subclasses]
  inventor: [inventor, inventors]
  journal: [journal, journals]
  partner: [partner institution, partner institutions]
  topic: [topic, topics]
  open_access: [access, kinds of access]
  job_title: [job title, job titles]
  status: [status, statuses]
  filing_year: [year of filing, years of filing]
  grant_year: [year of grant, years of grant]
  side: [side, sides]

constraints:
  types: of type {}
  number: with the application number {}
  topic: on “{}”
  theme: in the theme {}
  domain: in the domain {}
  person: by {}
  unit: in {}
  category: in the category {}
  countries: filed in {}
  year: in {}
  year_from: from {} onwards
  year_to: up to and including {}
  years: from {} to {}
  units: shared by {}
  journal: in {}
  open_access: that are open access
  closed: that are not open access
  min_citations: cited {:,} times or more
  max_citations: cited {:,} times or fewer
  cited: cited {} times
  uncited: that have no citations
  partner: written with {}
  country: written with an institution in {}
  job_title: with the job title {}
  expertise: with expertise in “{}”
  status: with the status {}
  filed: filed in {}
  filed_from: filed from {}
  filed_to: filed up to and including {}
  filed_between: filed from {} to {}
  granted: granted in {}
  granted_from: granted from {}
  granted_to: granted up to and including {}
  granted_between: granted from {} to {}
  without: (leaving out those {})
orders:
  relevance: most relevant first
  citations: most cited first
  year: newest first
  oldest: oldest first
  fewest: least cited first
  papers: by papers
  h_index: by h-index
  uncounted: unranked, since their citations are not known
  no_citations: by papers, since their citations are not known
  no_h_index: by papers, since their h-index is not known

found: "The directory has **{count}**{scope}."
found_none: "The directory has no {things}{scope}."
showing: "Showing {shown} of {total}, {order}:"
showing_all: "All of them, {order}:"
related: "Near in meaning, but not counted:"
topic_rule: A topic is matched by all of its words, in the title or abstract.
shorter: The directory does have papers on “{}” alone. If you meant that, ask again without the other words.
leaders: "With the most of them, of {people}:"
and_others: "{names} and others"
authors_found: "The directory has **{count}** with papers{scope}."
authors_none: "Nobody in the directory has papers{scope}."
career: The h-index and citations cover all of a person's papers.
of_the_period: The citations are those that these papers have had to date.
h_index: h-index {}
derived: "{} (derived)"
derived_note: Derived means worked out from the imported papers alone.
fictional: This is demo data. The university and its people are fictional.
derived_units: Units are derived from the affiliations on papers.
external_units: >-
  This leaves out {} of institutions that are not known to be ours. Name yours with
  `groundling directory institution NAME`.
external: Their papers place them at another institution.
no_figure: "{} not known"
hidden_figure: "{} not public"
hidden_count: "The number of {things}{scope} is not public."
hidden_place: Those whose figure is not public come last, in no order.
sample: "A selection, {order}:"
no_standing: "**{name}**"
standing: "**{name}** has {figures}."
facts:
  designation: Position
  unit: Unit
  email: E-mail
  expertise: Expertise
  head: Head
unit_people: "Of {people}, {order}:"
among: "Of {papers}:"
patent_years: Years are those of publication, not of filing.
most_cited: "Most cited, of {papers}:"
most_cited_sample: "Among the most cited papers:"
sample_papers: "Among the papers:"
unit_profile: "**{name}** has {figures}."
cited: "They have {citations} in all."
groups: "By {group}:"
some_groups: "By {group}, the first {shown} of {total}:"
peak: "The most were in {years}, with {count}."
overlap: One record may count in several groups, or in none.
counted: "Counted:"
offered: "Say yes if you want this instead:"
overall:
  citations: "The {things}{scope} have **{citations}** in all."
  mean: "The mean is **{value} citations per paper**, over the {things}{scope} ({citations})."
  median: "The median is **{value} citations**, over the {things}{scope}."
  h_index: "The **h-index is {value}**, over the {things}{scope}."
  share: "Those{of} are **{value}%** of the {things}{scope}: {part} of them."
figures:
  citations: "{citations} ({things})"
  mean: "{value} citations per paper ({things})"
  median: "a median of {value} citations ({things})"
  h_index: "h-index {value} ({things})"
  share: "{value}% ({part} of {things})"
  none: "{things}"
leads:
  count: "**{ahead}** has **{gap} more {things}** than {behind}{scope}."
  citations: "**{ahead}** has **{gap} more {things}** than {behind}{scope}."
  mean: "**{ahead}** has **{gap} more citations per paper** than {behind}{scope}."
  median: "**{ahead}** has a median of **{gap} more citations** than {behind}{scope}."
  h_index: "**{ahead}** has an h-index **higher by {gap}** than {behind}{scope}."
  share: "**{ahead}** has a share **higher by {gap} points** than {behind}{scope}."
  level: "**{ahead}** and **{behind}** are level{scope}."
  several: "Side by side, the {things}{scope}:"
axes: {citations: Citations, mean: Citations per paper, median: Median citations, h_index: h-index, share: Per cent}
passing: "The directory has **{groups}** whose figure for {measure}{scope} is {bounds}."
any: "The directory has **{groups}** with {measure}{scope}."
none: "The directory has **{groups}** with no {measure}{scope}."
bounds: {at_least: "at least {:,}", at_most: "at most {:,}"}
first: {most: "At the top: {}.", fewest: "At the bottom: {}."}
tied: "Level with the last of these: {}."
others: perhaps others
shared: They have {} in common.
between: Counting each once, they have **{:,}** between them.
declared: "Their own records name it as their expertise: {}."
uncounted: This leaves out {} whose citations are not known.
unknown_access: Open access is not known for {}, counted as neither open nor closed.
withheld: Those whose figures are not public are left out.
citation_years: Years are those in which the papers were published, not those in which they were cited.
missing: I cannot answer that, because this directory has no data on {}.
importable: >-
  I cannot answer that yet, because this directory was imported without its data on {}. Import the same files
  again with `groundling directory import`.
fields:
  journal: journals
  open_access: open access
  partner: partner institutions
  country: the countries of partner institutions
  status: the status of patents
  granted: which patents were granted
  filing_date: filing dates
  grant_date: the dates of grants
  job_title: job titles
  citations: citations
undated: "Without a year: {count}."
compared: "**{a}** and **{b}** have written {papers} together."
compared_apart: "**{a}** and **{b}**, side by side:"
measures: {papers: Papers, citations: Citations, h_index: h-index, patents: Patents}
not_known: not known
not_public: not public
chart: "{things}{scope}, by {group}"
chart_comparison: "{a} and {b}"
links:
  search: Explore the results
  person: Profile of {}
  unit: People of {}
  directory: Browse the directory

totals: "The directory has {people}, {papers} and {patents}, in {units}."
more: and {} more
themes_of: "The papers of the domain **{domain}** are in {count}:"
head: "**{head}** heads {unit}."
no_head: The directory does not say who heads {unit}.
no_heads: The directory does not say who heads its units.
heads: "The heads of {count} are known:"
reference:
  units: "Units ({count}): {names}"
  headed: "{unit} (head: {head})"
  themes: "Themes ({count}): {names}"
  domains: "Domains of {theme} ({count}): {names}"

kinds:
  {person: person, unit: unit, theme: theme, domain: domain, category: category, type: type, country: country,
   journal: journal, partner: partner institution, job_title: job title, status: status, topic: topic}
unknown: I found no {kind} called “{asked}” in the directory.
close: "Did you mean one of these?"
known: "It has: {names}."
ambiguous: "More than one {kind} fits “{asked}”. Which do you mean?"
more_candidates: "Others fit too: a fuller name would help."
unclear: Whom or what do you mean? Please give the name, or both names for a comparison.
reversed: "{year_from} is after {year_to}, so no year lies in that range. Did you mean {year_to} to {year_from}?"
empty: >-
  The directory is empty. Import an export with `groundling directory import FILE`, or load a fictional
  university with `groundling demo`.
unreachable: "I cannot reach the directory just now: {cause}."
slow: it took too long to answer
lost: I know those words, but could not make one query of them.
unread: I did not understand {}, and figures that ignored it might answer another question.
unapplied: "I have no query for all of that at once. I could not apply: {}."
misdated: >-
  The directory has no dates for citations or for a patent's status: both are as they stand today. You could ask
  “Citations of the papers published in 2020” or “Active patents filed in 2020”.
can_be_asked: >-
  I can count, list, rank and compare people, papers and patents, by topic, person, unit and year. You could ask
  “Who works on batteries?”, “Papers by year since 2020” or “Top 3 researchers by citations”.

heads_file:
  columns: "{path}: expected a column of units and a column of heads, under headings such as Unit and Head"
  names: "{path}: expected lines of the form 'unit: head'"
  unknown: "{path}: the directory has no unit '{unit}'"

# For the router, which holds them to a message that may be about the directory.
examples:
  - Who works on machine learning?
  - How many papers has the department published?
  - Tell me about this professor's research
  - Which patents do we hold?
