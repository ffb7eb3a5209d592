# Getting a haircut. The labels are those of the InScript corpus (Modi et al., 2016).
name: haircut
protagonist: customer
participants:
  customer:
    synsets: [customer.n.01]
  hairdresser:
    synsets: [hairdresser.n.01, beautician.n.01]
    words: [stylist]
  hair:
    synsets: [hair.n.01]
    words: [bang]
  haircut:
    synsets: [hairdo.n.01, haircut.n.02]
    words: [cut, hair cut, style, trim, layer]
  salon:
    synsets: [salon.n.02, barbershop.n.01, shop.n.01]
  time/date:
    synsets: [time_unit.n.01, day_of_the_week.n.01]
    words: [time, week, afternoon, morning, today]
  chair:
    synsets: [chair.n.01]
  location_salon:
    synsets: [anteroom.n.01]
    words: [area, station, booth, register]
  appointment:
    synsets: [date.n.03]
  cape:
    synsets: [cape.n.02, apron.n.01, duster.n.02]
    words: [sheet, cloth, gown]
  staff:
    synsets: [receptionist.n.01, cashier.n.02]
  hair_styling/treatment:
    synsets: [shampoo.n.01, soap.n.01, hairdressing.n.01, hair_spray.n.01]
    words: [conditioner, gel, product]
  hairdresser_customer:
    words: []  # only the trained labeller, which sees the context, gives this label
  entertainment:
    synsets: [magazine.n.01, conversation.n.01]
  mirror:
    synsets: [mirror.n.01]
  tip:
    synsets: [gratuity.n.01]
  wash_basin:
    synsets: [sink.n.01, washbasin.n.01]
    words: [bowl]
  check_in_desk:
    synsets: [desk.n.01, counter.n.01]
  scissors:
    synsets: [scissors.n.01, clipper.n.04, razor.n.01]
  hairdryer:
    synsets: [dryer.n.01]
  comb:
    synsets: [comb.n.01]
    words: [brush]
  towel:
    synsets: [towel.n.01]
  payment_means:
    synsets: [money.n.01, cash.n.01, credit_card.n.01]
    words: [card]
  bill:
    synsets: [bill.n.02]
  other:
    words: [length, picture, inch]
steps:  # in their order. The learned tagger also has the rest of InScript's.
  make_appointment: [make appointment, book, schedule]
  get_salon: [drive to salon, arrive]
  check_in: [check in, sign in]
  wait: [wait]
  sit_down: [sit down, sit in chair]
  put_on_cape: [drape, put cape]
  talk_haircut: [explain, describe, show picture]
  wash: [wash, shampoo, rinse]
  cut: [cut, trim, snip, clip]
  dry: [dry]
  make_hair_style: [style]
  look_mirror: [look in mirror, hand mirror]
  pay: [pay]
  leave_tip: [tip, leave tip, give tip]
  leave: [leave salon, walk out]
