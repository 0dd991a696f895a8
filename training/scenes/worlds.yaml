# Invented worlds, and the words that scenes are filled with. Model-written.
# Nothing here may come from benchmarks/tasks/: tests/training/test_write.py checks that.
#
# Each thing has a person in some role, a measure, a group, and numbered references that name it.
places:
  - {place: theatre, thing: play, role: producer, measure: [running time, minutes], group: [stage, main, studio], reference: ticket,
     names: [Tidewater, Glasshouse, Nightjar, Paper Crown, Undertow, Low Orbit, Firebrand]}
  - {place: vineyard, thing: wine, role: blender, measure: [yield, barrels], group: [colour, red, white], reference: crate,
     names: [Old Terrace, Solano, Bellavista, Chalk Ridge, Mirabel, Duskfall, Three Wells]}
  - {place: museum, thing: exhibit, role: curator, measure: [height, centimetres], group: [wing, east, west], reference: loan,
     names: [Bronze Heron, Sun Dial, Jade Mask, Star Chart, Amber Comb, Iron Lamp, Reed Flute]}
  - {place: data centre, thing: server, role: admin, measure: [memory, gigabytes], group: [tier, production, staging], reference: incident,
     names: [atlas-2, borealis, cinder-7, dynamo, ember-4, fjord, gannet-9]}
  - {place: national park, thing: trail, role: ranger, measure: [climb, metres], group: [grade, easy, steep], reference: permit,
     names: [Eagle Loop, Fern Gully, High Saddle, Larch Way, Moss Steps, Quarry Path, Windgap]}
  - {place: radio station, thing: show, role: host, measure: [audience, listeners], group: [slot, morning, evening], reference: recording,
     names: [Daybreak, Open Line, Deep Cuts, Farm Hour, Wavelength, Small Talk, Encore]}
  - {place: airfield, thing: glider, role: mechanic, measure: [flying time, hours], group: [hangar, upper, lower], reference: flight,
     names: [Skylark, Cirrus, Zephyr, Kittiwake, Nimbus, Swift, Thermal]}
  - {place: laboratory, thing: sample, role: analyst, measure: [volume, millilitres], group: [storage, frozen, chilled], reference: batch,
     names: [AX-14, BR-52, CT-90, DL-33, EM-76, FQ-28, GV-61]}
  - {place: publisher, thing: novel, role: editor, measure: [extent, pages], group: [binding, hardback, paperback], reference: proof,
     names: [Cold Orchard, Marrow, Lantern Street, Ninth Wave, Halcyon, Dry Season, Foxglove]}
  - {place: campsite, thing: cabin, role: warden, measure: [floor area, square feet], group: [setting, lakeside, forest], reference: stay,
     names: [Birch, Hazel, Rowan, Spruce, Willow, Cedar, Maple]}
  - {place: game studio, thing: level, role: author, measure: [file size, megabytes], group: [mode, solo, team], reference: bug,
     names: [Lava Keep, Sky Docks, Ice Vault, Clockwork, Sunken City, Mirage, Outpost]}
  - {place: farm, thing: field, role: grower, measure: [harvest, tonnes], group: [crop, barley, beans], reference: delivery,
     names: [Long Acre, Millside, Stony Patch, Brookend, Top Meadow, Crow Corner, Far Bank]}
  - {place: bus depot, thing: route, role: driver, measure: [daily load, passengers], group: [service, express, stopping], reference: shift,
     names: [Ringway, Hillclimb, Airlink, Riverside, Crosstown, Seafront, Parkway]}
  - {place: charity, thing: project, role: organiser, measure: [reach, families], group: [region, coastal, inland], reference: donation,
     names: [Warm Homes, Book Van, Clean Wells, Seed Swap, Night Shelter, First Steps, Tool Shed]}
  - {place: orchestra, thing: piece, role: soloist, measure: [size, bars], group: [period, baroque, romantic], reference: rehearsal,
     names: [Nocturne, Winter Suite, Capriccio, Elegy, Tarantella, Rondo, Sea Sketches]}
  - {place: factory, thing: machine, role: operator, measure: [output, units], group: [hall, assembly, packing], reference: fault,
     names: [Press A, Lathe B, Kiln C, Mixer D, Cutter E, Loom F, Drill G]}

people: [Abebe, Agnieszka, Anselm, Aroha, Bashir, Bronwen, Calloway, Chiamaka, Dagny, Duarte, Eilidh, Enrique, Farida, Fumiko,
  Giulia, Gustavo, Hamid, Hyejin, Ilse, Itzel, Jarrah, Joaquim, Katya, Kofi, Leilani, Lorcan, Malik, Mirela, Nikhil, Nuria, Oksana,
  Osvaldo, Paloma, Quentin, Rania, Rasmus, Sefa, Sinead, Thandiwe, Tomasz, Ulla, Vikram, Ximena, Yevgeny, Zainab, Zoltan]
cities: [Porto, Tartu, Ghent, Cusco, Osaka, Accra, Perth, Split, Leiden, Pune, Bergen, Quito, Turin, Lyon, Graz, Cork]

# Common knowledge: a question, its subject, what a right answer mentions, and an answer.
knowledge:
  - ["Which language do most people speak in Brazil?", the language of Brazil, Portuguese, Most people there speak Portuguese.]
  - ["Who composed the Moonlight Sonata?", the composer of that sonata, Beethoven, Ludwig van Beethoven composed it.]
  - ["Quick one: a hexagon has how many corners?", the corners of a hexagon, 6, A hexagon has 6 corners.]
  - [Name the longest bone in the human body., the longest bone, femur, "It is the femur, or thigh bone."]
  - ["What currency would I need in Mexico?", the currency of Mexico, peso, You would need Mexican pesos.]
  - ["Is a whale a fish?", the kind of animal that a whale is, mammal, "No, a whale is a mammal."]
  - ["What does CPU stand for?", the meaning of CPU, central processing unit, It stands for central processing unit.]
  - ["When did the Second World War end?", the year that the war ended, 1945, It ended in 1945.]
  - ["Which vitamin does sunlight help us make?", the vitamin that sunlight gives, D, Sunlight helps the skin to make vitamin D.]
  - ["Where would I find the Taj Mahal?", the place of the Taj Mahal, India, "The Taj Mahal is in Agra, India."]
  - ["What's guacamole mostly made from?", the main part of guacamole, avocado, It is mostly mashed avocado.]
  - ["Who was first to walk on the Moon?", the first person on the Moon, Armstrong, "Neil Armstrong, in 1969."]
  - [Tell me which organ filters the blood to make urine., the organ that makes urine, kidney, The kidneys do that.]
  - [Say 'thank you' in German., a German word, danke, "In German, you say danke."]
  - ["A violin has how many strings?", the strings of a violin, 4, A violin has 4 strings.]
  - ["What do you call a word that reads the same backwards?", the name for such a word, palindrome, That is a palindrome.]
  - ["Which desert covers much of northern Africa?", the desert of northern Africa, Sahara, The Sahara covers much of it.]
  - ["What does a barometer measure?", the use of a barometer, pressure, A barometer measures air pressure.]
  - ["Who came up with the theory of relativity?", the author of relativity, Einstein, Albert Einstein did.]
  - [Remind me what a caterpillar turns into., what a caterpillar becomes, butterfly, It turns into a butterfly or a moth.]
  - ["Ottawa is the seat of which country's government?", the country of Ottawa, Canada, Ottawa is the capital of Canada.]
  - ["What's the Roman numeral for fifty?", the numeral for fifty, L, Fifty is written L.]
  - ["Which sport is played at Wimbledon?", the sport of Wimbledon, tennis, Wimbledon is a tennis tournament.]
  - ["What makes bread dough rise?", what raises dough, yeast, "Yeast does, by giving off gas."]
  - ["How many grams make a kilogram?", the grams in a kilogram, 1000, There are 1000 grams in a kilogram.]
  - ["What is Saturn best known for?", what Saturn is known for, ring, Saturn is best known for its rings.]
  - ["Which grain is risotto made with?", the grain in risotto, rice, Risotto is made with rice.]
  - [Give me another word for 'rapid'., another word for rapid, quick|fast|swift, Quick means the same.]

# Plain requests, with no tools. The base model's own replies to these keep its manner in the data.
chat:
  - Explain to a child what a {place} is, in two sentences.
  - Draft a two-sentence welcome for {person}, our new {role}.
  - Suggest three names for a {thing}. Give only the names.
  - How would I say 'the {place} is open' in {language}?
  - "Put this into {language}: {person} is our {role}."
  - "Make this more polite: {person}, get {name} sorted out now."
  - Give me two very short tips for my first day at a {place}.
  - Write a two-line rhyme about a {place}.
  - Hi there! Wish me luck, in one line, on my first day as {role}.
  - "Correct the grammar: me and {person} has went to the {place}."
  - Write a Python function that returns the longest {thing} name in a list. Give only the code.
  - "What is the gist of this, in one sentence? {facts}"
  - "Shorten this notice to one sentence. {notice}"
  - "Give me the main point, briefly. {notice}"
notices:
  - After a long debate, the board of the {place} agreed to spend {number} euros on {name}. {person}, its {role}, had asked for more. Two members voted against, because the roof also needs work. The money will be paid in March.
  - We are sorry to say that {name} will not be available for {number} hours, because of a fault that {person} found on Monday. Nobody was hurt. If you had a booking, the {place} will write to you with a new date.
  - The {place} had {number} visitors at its open day, the most so far. Many came for {name}, and queued in the rain. {person} thanked the volunteers, and said that next year there will be more shelter.
