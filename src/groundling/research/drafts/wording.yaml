no_tool: >-
  It stated something that is neither in the reference nor in a tool's result. Call a tool first. If you
  cannot, only ask the user a question, or say that you cannot help with that.
titles: "These titles or names are in no tool result: {titles}. Copy them exactly, or leave them out."
stranger: "“{name}” is in no tool result. Name only those whom the results name."
misattributed: >-
  No result gives “{figure}” to the one, and for the years or other limits, that the draft gives it to. Give each their
  own figures, say what was counted, and do not count the items of a list.
qualified: "No result says “{word}” of “{figure}”. Give each figure in plain words, and leave the rest out."
unrelated: "No result has these together: {names}."
misranked: "The results do not bear out “{claim}”. Compare and rank only as their figures do."
# Words that a reply from the reference may use, beside the reference's own.
linking_words: >-
  i yes no it its they their he she his her this that these those here there the a an and or also both each
  one some of in is are has have

# What a figure may count, and the words for that.
nouns:
  papers: paper publication output
  citations: citation cited time
  patents: patent filing
  people: people person researcher member staff author inventor academic
  groups: unit department school centre theme domain journal country countries institution partner type year
  h_index: index indices
  mean: average averaged averaging mean avg
  median: median
  "%": "% percent percentage share proportion"
# The only other words that may stand in a clause with a figure, in any form. None of them narrows what is counted.
plain: >-
  a about above academic according account accrue accumulate achieve across address again against ahead all almost
  already also although altogether amass among amount an and any appear approximately are area around as at attract
  author available base be because been behind being below best between biggest boast both bring brought but by came can
  career category center centre close closely co collect combined come common compare comprise considerably consist
  constitute contact contain contribute correspond could count credit currently data date decrease department
  derived despite did difference directory do does double down dr draw drew drop e each earn email entire equal
  exactly facility faculty fall far fell fewer fewest field figure find first follow for found frequent frequently from gap garner
  gather gave generate get give giving got grew grow h had has have having he held her here higher highest him his
  hold however i if imported impressive in include increase indexed indicate institute ip is it its joint jointly
  just know known largest last lead least led less level like list lower lowest made mail make making many margin
  match matching may mean meanwhile more most much name nearly next notable note now number of often on only or other our
  out over overall peak per period place point position produce productive prof professor prolific publish put rank
  ranking rate reach receive record release relevant remain report represent research respective respectively rest
  result rise rose roughly s same say scholarly school scientific score second see shared she should show
  significantly size slightly smallest so some spot stand state still strong subject such sum tally tell than that
  the their them then there therefore these they third this those though thus tied to together too top topic total
  trail translate twice under unit university up versus volume vs was we were what when where whereas which while
  who whole whose will with work would write written wrote year yet yield you
