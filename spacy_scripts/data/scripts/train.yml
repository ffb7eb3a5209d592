# Taking a train. The labels are those of the InScript corpus (Modi et al., 2016).
name: train
protagonist: passenger
participants:
  passenger:
    synsets: [passenger.n.01]
    words: [people, everyone]
  train:
    synsets: [train.n.01]
    words: [subway]
  card/ticket:
    synsets: [ticket.n.01]
    words: [pass]
  train_station:
    synsets: [railway_station.n.01, terminal.n.01]
    words: [station, stop]
  destination:
    synsets: [finish.n.04, city.n.01]
  time_date:
    synsets: [time_unit.n.01]
    words: [time, morning, week, weekend, date]
  train_staff:
    synsets: [conductor.n.03, attendant.n.01, employee.n.01, announcer.n.01]
    words: [worker]
  in-train_entertainment:
    synsets: [scenery.n.02, countryside.n.01, book.n.01, magazine.n.01, food.n.01]
    words: [window, sight]
  trip:
    synsets: [journey.n.01]
  seat:
    synsets: [seat.n.01, seat.n.03]
  ticket_office/website:
    synsets: [counter.n.01, box_office.n.02, web_site.n.01]
    words: [machine, booth, ticket window, desk]
  coach:
    synsets: [car.n.02]
    words: [compartment]
  location_train:
    synsets: [aisle.n.02]
    words: [room]
  luggage:
    synsets: [baggage.n.01]
    words: [bag]
  platform:
    synsets: [platform.n.01]
    words: [gate]
  time-table:
    synsets: [timetable.n.01, schedule.n.02]
  payment_means:
    synsets: [money.n.01, cash.n.01, credit_card.n.01]
    words: [card]
  door:
    synsets: [door.n.01]
  personal_belongings:
    synsets: [property.n.01]
  line:
    synsets: [queue.n.01]
    words: [line]
  other:
    words: [track, intercom]
steps:  # in their order. The learned tagger also has the rest of InScript's.
  check_time-table: [check schedule, check timetable]
  get_train_station: [go to station, drive to station, walk to station]
  get_tickets: [buy ticket, purchase ticket, book]
  get_platform: [go to platform, walk to platform]
  wait: [wait]
  delay: [delay]
  train_arrives: [train arrive, train come, train pull in]
  get_on: [board, get on, hop on]
  find_place: [find seat, take seat, sit down]
  train_departs: [depart, train leave, train pull out]
  conductor_checks: [check ticket, punch ticket, show ticket]
  arrive_destination: [reach destination, arrive at destination]
  get_off: [get off, step off, disembark, exit]
