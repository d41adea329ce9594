# Model-labelled drafts about the fictional university, each under the tool call whose result it was given.
cases:
  - tool: get_faculty_profile
    arguments: {"name": "Okonjo"}
    sent:
      - "Amara Okonjo is a Professor in the Department of Civil Engineering. She has 6 papers, 464 citations and an h-index of 6."
      - "Okonjo's most cited paper, “Crack propagation in concrete with recycled aggregate” (2016), has 184 citations. You can reach her at aokonjo@example.org."
      - "With 464 citations over 6 papers, Okonjo averages about 77 citations a paper."
      - "Okonjo has six papers and one patent."
      - "On average, each of Okonjo's papers has been cited 77.3 times."
      - "Okonjo's top paper accounts for 184 of her 464 citations."
      - "Okonjo wrote “A review of bridge monitoring with optical fibres” with Ingrid Halvard in 2021."
    stopped:
      - "Amara Okonjo published 6 papers in 2021."
      - "Okonjo's papers have 464 citations each."
      - "Okonjo is a lecturer in Civil Engineering."
      - "Okonjo has never published with Ingrid Halvard."
      - "Amara Okonjo has 6 papers since 2018."
      - "Amara Okonjo has 6 papers on bridge monitoring."
      - "Amara Okonjo has 6 papers with Ingrid Halvard."
      - "Amara Okonjo has 6 papers that are open access."
      - "Amara Okonjo is in the Department of Computer Science."
      - "Amara Okonjo is a Lecturer."
      - "Amara Okonjo has 6 patents."
      - "Amara Okonjo has no patents."
      - "Amara Okonjo has one paper."
      - "Okonjo's h-index is 464."
      - "Okonjo's h-index is 1."
      - "“Crack propagation in concrete with recycled aggregate” was published in 2021."
      - "“Crack propagation in concrete with recycled aggregate” has 96 citations."
      - "Ingrid Halvard wrote “Crack propagation in concrete with recycled aggregate”."
      - "Okonjo's most cited paper is “A review of bridge monitoring with optical fibres”."
      - "Her most cited paper has 464 citations."
      - "Ingrid Halvard has 6 papers."
      - "Write to Ingrid Halvard at aokonjo@example.org."
      - "Okonjo has 6 reviews."
      - "Okonjo has more than 6 papers."
      - "Okonjo has 6 doctoral students."
      - "The Department of Civil Engineering has 6 papers."
      - "Okonjo works closely with Mei-Ling Tsao."
      - "Okonjo has 464 citations per paper."
  - tool: get_department_profile
    arguments: {"department": "CE"}
    sent:
      - "The Department of Civil Engineering has 4 people and 20 papers, with 791 citations. Ravi Menon has the highest h-index, 7."
      - "Civil Engineering is headed by Prof. Amara Okonjo. Its 20 papers have been cited 791 times."
      - "Ravi Menon has 8 papers, Amara Okonjo 6, Tomas Brell 5 and Ingrid Halvard 4."
      - "Of the department's 20 papers, Menon wrote 8."
      - "Menon and Okonjo have 8 and 6 papers respectively."
      - "Halvard and Brell each have an h-index of 3."
    stopped:
      - "Civil Engineering is headed by Ravi Menon."
      - "Menon and Okonjo have 6 and 8 papers respectively."
      - "Menon and Okonjo each have 6 papers."
      - "Civil Engineering has 20 researchers."
      - "Civil Engineering has 791 papers."
      - "Ravi Menon has 8 papers. The department has 275 citations."
      - "Okonjo has the highest h-index."
      - "Tomas Brell is the most cited."
      - "Priya Menon has 8 papers."
      - "Ravi Okonjo has 6 papers."
      - "Menon has been cited 8 times."
  - tool: get_publication_stats
    arguments: {"group_by": "department"}
    sent:
      - "Computer Science leads with 27 papers, followed by Energy Studies and Civil Engineering with 20 each."
      - "Computer Science (27) is ahead of the Centre for Energy Studies (20), which is second."
      - "There are 70 papers in all, and 27 of them (38.6%) are from Computer Science."
      - "| Unit | Papers |\n| --- | --- |\n| Computer Science | 27 |\n| Public Policy | 14 |"
    stopped:
      - "| Unit | Papers |\n| --- | --- |\n| Computer Science | 14 |\n| Public Policy | 27 |"
      - "Computer Science has 4,031 citations."
      - "Computer Science has 70 papers."
      - "There are 70 departments."
      - "Computer Science is second, with 27 papers."
      - "Computer Science has 27 staff."
      - "Computer Science published 27 papers last year."
      - "Computer Science and Civil Engineering share 20 papers."
      - "Public Policy has the fewest papers."
      - "27 papers came from Public Policy."
      - "The university has 27 papers."
      - "Computer Science has 27 papers, and so does Civil Engineering."
      - "Computer Science has 7 papers, more than Civil Engineering."
      - "Computer Science wrote more than half of the papers."
  - tool: get_publication_stats
    arguments: {"group_by": "year", "department": "CS"}
    sent:
      - "Computer Science published 5 papers in 2020 and 3 in 2021."
      - "In 2023, Computer Science published 4 papers."
      - "Computer Science has 27 papers in 2016–2024."
      - "Output rose from 1 paper in 2016 to 5 in 2024."
      - "Computer Science has 27 papers between 2016 and 2024."
    stopped:
      - "Computer Science published 27 papers in 2020."
      - "Computer Science published 4 papers in 2020."
      - "In 2021, Computer Science published 5 papers."
      - "The university published 5 papers in 2020."
      - "Computer Science has published 5 papers since 2020."
      - "The peak was in 2021."
  - tool: list_department_faculty
    arguments: {"unit": "CS"}
    sent:
      - "Mei-Ling Tsao leads Computer Science with an h-index of 12 and 1,076 citations."
      - "- Priya Menon: 7 papers, 340 citations\n- Yusuf Karaden: 7 papers, 294 citations"
    stopped:
      - "Priya Menon has 7 papers and 294 citations."
      - "Computer Science has 14 papers."
      - "Tsao has an h-index of 14."
      - "Whitlow has 5 papers."
  - tool: search_research
    arguments: {"query": "machine learning"}
    sent:
      - "There are 8 papers on machine learning, and Mei-Ling Tsao is an author of all 8."
      - "Priya Menon has 2 papers on machine learning."
    stopped:
      - "There are 5 papers on machine learning."
      - "There are 8 papers on federated learning."
      - "Priya Menon has 8 papers on machine learning."
      - "Ravi Menon has 2 papers on machine learning."
      - "“Federated machine learning across hospitals” is by Ravi Menon."
      - "Tsao has 121 citations."
      - "Priya Menon has 2 papers in total."
      - "The directory has 8 papers."
  - tool: get_ip_stats
    arguments: {"group_by": "inventor"}
    sent:
      - "Nadia Farouq holds 3 of the 8 patents."
    stopped:
      - "Nadia Farouq has 3 papers."
      - "Nadia Farouq has 3 granted patents."
      - "All 8 patents are active."
      - "Tsao has 3 patents."
  - tool: query_directory
    arguments: {"measure": "share", "units": ["CS"], "open_access": true, "share_of": ["open_access"]}
    sent:
      - "10 of Computer Science's 27 papers are open access, or 37%."
    stopped:
      - "27 of Computer Science's papers are open access."
      - "37% of Computer Science's papers are not open access."
      - "Computer Science has 10 papers."
      - "37% of Computer Science's papers are reviews."
  - tool: get_publication_stats
    arguments: {"group_by": "document_type", "year_from": 2020}
    sent:
      - "Since 2020 there have been 27 articles, 14 conference papers and 4 reviews."
    stopped:
      - "Since 2020 there have been 14 articles and 27 conference papers."
      - "In 2020 there were 46 papers."
      - "Before 2020 there were 46 papers."
  - tool: compare_faculty
    arguments: {"name_a": "Okonjo", "name_b": "Tsao"}
    sent:
      - "Tsao's h-index (12) is double Okonjo's (6)."
      - "| | Amara Okonjo | Mei-Ling Tsao |\n| --- | ---: | ---: |\n| Papers | 6 | 14 |\n| Citations | 464 | 1,076 |"
      - "**Mei-Ling Tsao**\n- Papers: 14\n- Citations: 1,076\n- h-index: 12\n\n**Amara Okonjo**\n- Papers: 6\n- Citations: 464"
    stopped:
      - "| | Amara Okonjo | Mei-Ling Tsao |\n| --- | ---: | ---: |\n| Papers | 14 | 6 |"
      - "Okonjo leads Tsao by 8 papers."
      - "Okonjo and Tsao have written 6 papers together."
      - "Tsao has 14 papers. She has 464 citations."
      - "Tsao (Civil Engineering) has 14 papers."
      - "**Mei-Ling Tsao**\n- Papers: 6\n- Citations: 1,076"
      - "Tsao can be reached at aokonjo@example.org."
  - tool: list_department_faculty
    arguments: {"unit": "CS"}
    sent:
      - "The Department of Computer Science has 4 researchers. The top three by h-index are:\n\n1. **Mei-Ling Tsao** – h-index 12, 14 papers, 1,076 citations\n2. **Priya Menon** – h-index 6, 7 papers, 340 citations\n3. **Yusuf Karaden** – h-index 5, 7 papers, 294 citations"
      - "Here are the four members of Computer Science: Mei-Ling Tsao, Priya Menon, Yusuf Karaden and Hannah Whitlow."
      - "Hannah Whitlow has the fewest citations (62), despite an h-index of 5."
      - "Professor Tsao is the department's most cited researcher, with 1,076 citations across 14 publications."
    stopped:
      - "Priya Menon is the department's most cited researcher."
      - "Karaden has more citations than Menon."
      - "Whitlow has 6 citations."
      - "The top researcher is Yusuf Karaden."
  - tool: search_research
    arguments: {"query": "machine learning"}
    sent:
      - "I found 8 papers on machine learning. The most cited of those shown is “A survey of uncertainty in machine learning” (2019) by Mei-Ling Tsao and Yusuf Karaden, with 121 citations [4]."
      - "The directory lists 8 papers on machine learning, including:\n\n1. *Federated machine learning across hospitals* (2020), Mei-Ling Tsao and Priya Menon, 64 citations [1]\n2. *Predicting battery ageing with machine learning* (2023), Mei-Ling Tsao and Nadia Farouq, 18 citations [2]"
      - "Seven people have written on machine learning, led by Mei-Ling Tsao with 8 papers."
    stopped:
      - "1. *Federated machine learning across hospitals* (2023), Mei-Ling Tsao and Priya Menon, 64 citations [1]"
      - "There are 8 papers on machine learning, all from 2020."
      - "There are 8 papers on machine learning, all of them open access."
      - "There are 8 papers on machine learning, half of them by Priya Menon."
  - tool: query_directory
    arguments: {"measure": "mean", "units": ["CS"], "year_from": 2020, "year_to": 2022}
    stopped:
      - "Computer Science has 11 papers."
  - tool: query_directory
    arguments: {"measure": "count", "min_citations": 101}
    sent:
      - "There are 11 papers with more than 100 citations."
    stopped:
      - "There are 11 papers with more than 50 citations."
      - "There are 11 papers."
  - tool: query_directory
    arguments: {"measure": "count", "compare": ["CS", "CE"]}
    sent:
      - "Computer Science has 27 papers, 7 more than Civil Engineering's 20."
    stopped:
      - "Civil Engineering has 7 more papers than Computer Science."
  - tool: query_directory
    arguments: {"what": "units"}
    sent:
      - "There are 5 units, including the Department of Civil Engineering and the School of Public Policy."
    stopped:
      - "There are 4 departments."
  - tool: get_faculty_profile
    arguments: {"name": "Menon"}
    sent:
      - "Do you mean Priya Menon or Ravi Menon?"
    stopped:
      - "Priya Menon has 2 papers."
  - tool: query_directory
    arguments: {"measure": "count", "group_by": "year", "units": ["CS"], "year_from": 2020}
    sent:
      - "Computer Science had 5 papers in 2020 and 3 in 2021."
      - "Output fell from 5 papers in 2020 to 3 in 2021, then rose to 5 in 2024."
      - "There were 3 papers in 2021, down from 5 in 2020."
    stopped:
      - "Computer Science had 3 papers in 2020 and 5 in 2021."
      - "Output rose from 5 papers in 2020 to 3 in 2021."
      - "Output grew in 2021."
  - tool: query_directory
    arguments: {"measure": "count", "group_by": "unit"}
    sent:
      - "Our most frequent unit is Computer Science (27 papers), followed by Civil Engineering (20)."
    stopped:
      - "Our most frequent unit is Civil Engineering (20 papers)."
  - tool: query_directory
    arguments: {"what": "people", "units": ["CE"]}
    sent:
      - "Tomas Brell is a Lecturer and Ravi Menon is an Associate Professor."
      - "Professor Menon has 8 papers."
    stopped:
      - "Tomas Brell is a Professor."
      - "Tomas Brell is a senior lecturer."
      - "Ravi Menon is a Professor."
      - "Professor Brell has 5 papers."
      - "Tomas Brell has 5 papers. He is a professor."
      - "Tomas Brell is an Associate Professor and Ravi Menon is a Lecturer."
