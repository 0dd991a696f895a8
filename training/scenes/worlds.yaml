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

# Common knowledge: a question, what a right answer mentions, and an answer.
knowledge:
  - ["Which language do most people speak in Brazil?", Portuguese, Most people there speak Portuguese.]
  - ["Who composed the Moonlight Sonata?", Beethoven, Ludwig van Beethoven composed it.]
  - ["Quick one: a hexagon has how many corners?", 6, A hexagon has 6 corners.]
  - [Name the longest bone in the human body., femur, "It is the femur, or thigh bone."]
  - ["What currency would I need in Mexico?", peso, You would need Mexican pesos.]
  - ["Is a whale a fish?", mammal, "No, a whale is a mammal."]
  - ["What does CPU stand for?", central processing unit, It stands for central processing unit.]
  - ["When did the Second World War end?", 1945, It ended in 1945.]
  - ["Which vitamin does sunlight help us make?", D, Sunlight helps the skin to make vitamin D.]
  - ["Where would I find the Taj Mahal?", India, "The Taj Mahal is in Agra, India."]
  - ["What's guacamole mostly made from?", avocado, It is mostly mashed avocado.]
  - ["Who was first to walk on the Moon?", Armstrong, "Neil Armstrong, in 1969."]
  - [Tell me which organ filters the blood to make urine., kidney, The kidneys do that.]
  - [Say 'thank you' in German., danke, "In German, you say danke."]
  - ["A violin has how many strings?", 4, A violin has 4 strings.]
  - ["What do you call a word that reads the same backwards?", palindrome, That is a palindrome.]
  - ["Which desert covers much of northern Africa?", Sahara, The Sahara covers much of it.]
  - ["What does a barometer measure?", pressure, A barometer measures air pressure.]
  - ["Who came up with the theory of relativity?", Einstein, Albert Einstein did.]
  - [Remind me what a caterpillar turns into., butterfly, It turns into a butterfly or a moth.]
  - ["Ottawa is the seat of which country's government?", Canada, Ottawa is the capital of Canada.]
  - ["What's the Roman numeral for fifty?", L, Fifty is written L.]
  - ["Which sport is played at Wimbledon?", tennis, Wimbledon is a tennis tournament.]
  - ["What makes bread dough rise?", yeast, "Yeast does, by giving off gas."]
  - ["How many grams make a kilogram?", 1000, There are 1000 grams in a kilogram.]
  - ["What is Saturn best known for?", ring, Saturn is best known for its rings.]
  - ["Which grain is risotto made with?", rice, Risotto is made with rice.]
  - [Give me another word for 'rapid'., quick|fast|swift, Quick means the same.]

# A place's rules. Each is a heading, a sentence, a question, words that come to mind first, and
# the document's own words.
rules:
  - [Refunds, "A refund is given if you cancel {n} days ahead.", "How early must I pull out to get my money back?", money back, refund cancel]
  - [Parking, "Parking costs {n} euros a week.", "What do I pay to leave a van here for a week?", van, parking]
  - [Minors, "Visitors under {n} must come with an adult.", "From what age can kids turn up alone?", kids alone, visitors adult]
  - [Unclaimed items, "Unclaimed items are kept for {n} days.", "I forgot my umbrella. How long will you hang on to it?", forgot umbrella, unclaimed items]
  - [Groups, "Groups get a discount of {n} percent.", "Is it any cheaper if lots of us come?", cheaper, group discount]
  - [Photography, "A photography licence costs {n} euros.", "What's the charge for taking pictures?", pictures, photography]
  - [Overdue payment, "An overdue payment carries a penalty of {n} euros.", "What happens if I pay late?", late, overdue penalty]
  - [Lockers, "Lockers hold luggage of up to {n} kilograms.", "How heavy a bag can I store?", bag store, luggage lockers]
  - [Volunteers, "Volunteers give at least {n} hours each term.", "I'd like to help out unpaid. What's the commitment?", help unpaid, volunteers]
  - [Smoking, "Smoking is banned within {n} metres of a door.", "How far off must I stand for a cigarette?", cigarette, smoking]
  - [Recordings, "Camera footage is erased after {n} days.", "How long is CCTV saved?", CCTV, camera footage]
  - [Induction, "Safety induction is renewed every {n} months.", "How often do I redo the training?", redo training, induction renewed]

# One-line bugs. Each is a function's name, its arguments, its right body, a piece of that, the bug
# that replaces the piece, a call, its right result, and what is wrong.
bugs:
  - [average, values, "return sum(values) / len(values)", "/ len", "* len", "[2, 4]", "3", "It multiplies where it should divide."]
  - [newest, items, "return items[-1]", "[-1]", "[0]", "[4, 5, 6]", "6", "It takes the first item, not the last."]
  - [is_even, n, "return n % 2 == 0", "== 0", "== 1", "8", "True", "An even number leaves 0, not 1."]
  - [perimeter, "w, h", "return 2 * (w + h)", "(w + h)", "w + h", "3, 4", "14", "The brackets are missing."]
  - [shout, text, "return text.upper()", "upper", "lower", "'hi'", "'HI'", "It calls lower, not upper."]
  - [count_to, n, "return list(range(1, n + 1))", "n + 1", "n - 1", "3", "[1, 2, 3]", "The range stops too soon."]
  - [cheapest, costs, "return min(costs)", "min", "max", "[9, 2, 5]", "2", "It takes the largest, not the smallest."]
  - [to_seconds, minutes, "return minutes * 60", "60", "100", "2", "120", "A minute has 60 seconds."]
  - [slug, title, "return title.replace(' ', '-')", "'-'", "'+'", "'a b'", "'a-b'", "It joins with the wrong sign."]
  - [between, "x, low, high", "return low <= x and x <= high", " and ", " or ", "9, 1, 5", "False", "Both limits must hold."]
  - [ranked, scores, "return sorted(scores, reverse=True)", "True", "False", "[1, 3, 2]", "[3, 2, 1]", "It sorts the wrong way."]
  - [remaining, "total, used", "return total - used", "total - used", "used - total", "9, 4", "5", "The subtraction is backwards."]
  - [word_count, text, "return len(text.split())", "text.split()", "list(text)", "'to be'", "2", "It counts letters, not words."]
  - [full_boxes, "n, size", "return n // size", "//", "%", "14, 4", "3", "It takes the remainder."]
