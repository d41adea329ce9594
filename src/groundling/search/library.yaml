keyword_only: "Searching by keyword only: {reason}"
no_vectors: "Searching by keyword only: the passages have no vectors yet. Run `groundling docs rebuild`."
some_vectors: >-
  {count} of {total} passages have no vector yet, and are found by keyword only. Run `groundling docs rebuild`.
stored_without_vectors: >-
  Passages were stored for keyword search only: {reason}. A later `groundling docs add` or
  `groundling docs rebuild` adds their vectors.
small_model: >-
  Embedded with {model}, since {reason}. Once that model can be had, `groundling docs rebuild` changes to it.
no_model: there is no model to rebuild with, since GROUNDLING_EMBEDDING_MODEL is none
not_reranked: "Not reranked: {reason}"
twice: another document of this run has the same source, and the first was kept
no_text: it holds no text
long_source: its source is over {limit:,} characters
replaced: "Replaced: {sources}. `groundling docs restore SOURCE` brings back the version before."
kept_both: >-
  A different document has the same name, so both are kept. Added as: {sources}. If it was meant as a new
  version, remove it and add the file again with --replace.
left_removed: "Removed earlier, and left so: {sources}. `groundling docs restore SOURCE` brings one back."
staff_only: "Staff only: {sources}."
seems_solutions: >-
  Staff only, because the name or title suggests solutions, answers or a mark scheme: {sources}. If students
  may read one, add it again with --students, and with --from DATE to release it later.
not_released: "Staff only until their release: {sources}."
speaker_notes: "The speaker notes are for staff only, in: {sources}."
read_by_all: read by every request
read_by_course: read by requests whose module or set is {names}, and by those that name neither
map_sets: '. To add sets: groundling docs map {collection} "SET"'
format_1: >-
  {count} stored by an earlier release, which kept some text that the page hides, such as unprinted
  solutions. Add again: {sources}
# Words in a document's name or title, as regular expressions. An underscore is an optional space.
solutions:
  certain: >-
    mark(?:ing)?_(?:schemes?|guides?|keys?|notes) grading_(?:keys?|guides?) answer_(?:keys?|sheets?|books?)
    (?:model|worked|sample|specimen)_(?:answers?|solutions?) solutions?_(?:manuals?|sheets?|keys?) solns?
    (?:exam|quiz|test|midterm|homework|hw)_(?:\d+_)?(?:keys?|ms|sol)
    musterl(?:ö|oe)sung(?:en)? corrig[ée]s? solucionario uitwerkingen gabarito
  # These may also name a subject...
  likely: '\w*solutions(?<!resolutions)(?<!dissolutions) solution solved \w*answers (?<!to\s)answer sols ans \d+_sol l(?:ö|oe)sung(?:en)? soluciones soluzioni antwoorden'
  # ...as in "buffer solutions", "solution chemistry" or "solutions of differential equations"...
  kinds: >-
    aqueous buffer electrolyte ideal dilute saturated solid ionic polymer colloidal saline standard
    numerical analytic(?:al)? approximate exact series general particular periodic weak fundamental
    iterative graphical wave state similarity
  topics: chemistry methods? techniques? equilibri(?:a|um) thermodynamics concentrations? spaces? curves? architecture
  # ...but not in "solutions of week 3"...
  parts: weeks? chapters? units? lectures? parts? sections? modules? last this
  # ...nor beside one of these.
  coursework: >-
    (?:work|problem)?sheets? problems exercises? questions? exams? examinations? tests? quiz(?:zes)? homework hw ps psets?
    assignments? coursework tutorials? midterms? finals? papers? mock resit sets? problem_\d+ release
index_holds: "passages to search: {count:,}"
embeddings_off: "off, so search is by keyword only"
reranker_off: "off"
# Words that say nothing about a query's subject.
stop_words: >-
  a about above after again against all also am an and any anyone anything are aren't as at be because been
  before being below between both but by can can't cannot could couldn't did didn't do does doesn't doing
  don't down during each either few for from further had has hasn't have haven't having he her here hers him
  his how however i i'd i'll i'm i've if in into is isn't it its itself just may me might more most must my
  myself no nor not of off on once only or other our ours out over own please same shall she should shouldn't
  so some someone something such than that the their theirs them then there these they this those through to
  too under until up upon us very was wasn't we were weren't what whats when where whether which while who
  whom whose why will with within won't would wouldn't you your yours
# Words that frame a question, in any of their forms. They help to rank, but a relevant passage may lack them.
framing_words: >-
  according actually basically briefly calculate call clarify class compute confuse course cover define
  definition describe detail determine differ difference discuss document even exactly example explain
  explanation find get give given go good happen hello help hey hi homework idea kind know learn lecture
  lecturer like look lot make many mean meant mention much need note obtain one overview put question quick
  really relate relationship remind revise said say see show simple slide sorry state still stuck study
  summarise summarize sure take tell thank thing think though try turn understand use want way went wonder
  work write
# Subjects that share a stem with one of those.
not_framing: calculator computer determinant
