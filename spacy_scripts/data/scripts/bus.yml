# Riding on a bus. The labels are those of the InScript corpus (Modi et al., 2016).
name: bus
protagonist: passenger
participants:
  passenger:
    synsets: [passenger.n.01]
    words: [people]
  bus:
    synsets: [bus.n.01]
  bus_stop:
    synsets: [bus_stop.n.01, bus_terminal.n.01]
    words: [stop, station]
  bus_staff:
    synsets: [driver.n.01, conductor.n.03]
  destination:
    synsets: [finish.n.04, museum.n.01, mercantile_establishment.n.01]
    words: [work, zoo]
  time/date:
    synsets: [time_unit.n.01, morning.n.01, afternoon.n.01]
    words: [time]
  money:
    synsets: [money.n.01, currency.n.01, fare.n.02, fee.n.01]
    words: [change, cent, dollar, quarter, token]
  seat_in_bus:
    synsets: [seat.n.01, seat.n.03]
  card/ticket:
    synsets: [ticket.n.01]
    words: [pass, card, transfer, metrocard]
  ride:
    synsets: [journey.n.01]
  payment_machine:
    synsets: [machine.n.01]
    words: [box, fare box, slot]
  in-bus_entertainment:
    synsets: [book.n.01, music.n.01, newspaper.n.01, earphone.n.01, telephone.n.01]
  time-table:
    synsets: [timetable.n.01, schedule.n.02]
  route:
    synsets: [path.n.03]
  stop_button/door_opener:
    synsets: [cord.n.01, push_button.n.01]
    words: [string, bell]
  door:
    synsets: [door.n.01]
    words: [exit]
  rail:
    synsets: [railing.n.01]
    words: [pole]
  other:
    words: [window, map, sign]
steps:  # in their order. The learned tagger also has the rest of InScript's.
  check_time-table: [check schedule, check timetable]
  get_bus_stop: [walk to stop]
  wait: [wait]
  bus_comes: [bus arrive, bus come, bus pull up]
  board_bus: [board, get on, hop on, step onto]
  get_ticket: [pay, buy ticket, swipe]
  find_place: [sit down, find seat, take seat]
  press_stop_button: [pull cord, press button, ring bell]
  bus_stops: [bus stop]
  get_off: [get off, step off, exit]
