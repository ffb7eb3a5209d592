# Flying in an airplane. The labels are those of the InScript corpus (Modi et al., 2016).
name: flight
protagonist: passenger
participants:
  passenger:
    synsets: [passenger.n.01]
    words: [people, everyone]
  plane:
    synsets: [airplane.n.01]
    words: [aircraft, jet]
  staff:
    synsets: [steward.n.03, pilot.n.01, attendant.n.01, crew.n.01]
    words: [agent, captain, staff, purser]
  time/date:
    synsets: [time_unit.n.01, calendar_month.n.01]
    words: [time, week, morning, date]
  flight:
    synsets: [flight.n.02]
    words: [ride]
  in-flight_entertainment:
    synsets: [movie.n.01, book.n.01, magazine.n.01, music.n.01, beverage.n.01, bite.n.04]
    words: [food, meal, window, entertainment, screen, wifi]
  airport:
    synsets: [airport.n.01]
  seat:
    synsets: [seat.n.01, seat.n.03]
  target_location:
    synsets: [finish.n.04, city.n.01, american_state.n.01, country.n.02]
  ticket:
    synsets: [ticket.n.01]
    words: [fare]
  location_airplane:
    synsets: [runway.n.04, sky.n.01, altitude.n.01]
    words: [air, ground]
  security_check:
    synsets: [checkpoint.n.01]
    words: [security, security check, tsa]
  carry_on_luggage:
    synsets: [hand_luggage.n.01, backpack.n.01]
    words: [bag, purse]
  check_in_luggage:
    synsets: [baggage.n.01]
  terminal/gate:
    synsets: [gate.n.04, terminal.n.01]
    words: [lounge]
  safety_instructions:
    words: [instruction, demonstration, procedure, precaution]
  seat_belt:
    synsets: [seat_belt.n.01]
    words: [belt]
  boarding_pass:
    synsets: [boarding_card.n.01]
    words: [pass]
  line:
    synsets: [queue.n.01]
    words: [line]
  accomp_person:
    synsets: [friend.n.01, relative.n.01]
  check_in_desk:
    synsets: [counter.n.01, desk.n.01, kiosk.n.01]
  personal_belongings:
    synsets: [property.n.01]
    words: [clothes, item]
  storage:
    synsets: [compartment.n.02, bin.n.01]
  location_airplane_indoor:
    synsets: [toilet.n.01, cabin.n.03]
    words: [aisle, cabin]
  passport/ID:
    synsets: [passport.n.02, id.n.02, license.n.01]
  institutional_devices:
    synsets: [loudspeaker.n.01, conveyer_belt.n.01, detector.n.01]
    words: [scanner, machine]
  other:
    words: [turbulence, airline, website]
steps:  # in their order. The learned tagger also has the rest of InScript's.
  get_ticket: [book, buy ticket, purchase ticket]
  pack_luggage: [pack]
  get_airport: [drive to airport, get to airport]
  check_in: [check in]
  check_luggage: [check bag, check luggage, drop bag]
  go_security_checks: [go through security, clear security, security check]
  wait_boarding: [wait at gate, wait in lounge]
  delay: [delay]
  cancel_flight: [cancel flight, cancellation, flight cancel]
  board_plane: [board, get on plane, embark]
  stow_away_luggage: [stow]
  take_seat: [find seat, take seat, sit down]
  buckle_seat_belt: [buckle, fasten]
  take_off: [take off, takeoff, depart, departure, flight leave]
  serve_food: [serve, offer drink, offer snack, offer meal]
  landing: [land, touch down, flight arrive, plane arrive, arrival]
  exit_plane: [disembark, deplane, get off plane]
  retrieve_luggage: [collect bag, collect luggage, retrieve, claim baggage]
