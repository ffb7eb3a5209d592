# Eating out.
name: restaurant
protagonist: customer
participants:
  customer:
    synsets: [customer.n.01, diner.n.01, patron.n.01, guest.n.03, relative.n.01, friend.n.01]
    words: [guest, girlfriend, boyfriend, colleague, coworker, family]
  waiter:
    synsets: [waiter.n.01, bartender.n.01, busboy.n.01]
    words: [server, host, hostess, staff, waitstaff, cashier, barista, maitre d', maître d']
  cook:
    synsets: [cook.n.01, baker.n.02]
    words: [sous chef, line cook]
  manager:
    synsets: [director.n.01, owner.n.01, restaurateur.n.01, supervisor.n.01]
    words: [owner]
  restaurant:
    synsets: [restaurant.n.01, diner.n.03, barroom.n.01, tavern.n.01]
    words: [diner, pizzeria, trattoria, taqueria, deli, pub, café, steakhouse]
  table:
    synsets: [table.n.02, table.n.03, booth.n.01, seat.n.03]
    words: [seat]
  menu:
    synsets: [menu.n.01]
    words: [wine list, drinks list]
  order:
    words: [order]
  reservation:
    synsets: [reservation.n.04, reservation.n.05]
    words: [booking]
  food:
    synsets: [food.n.01, food.n.02]
    words: [dish, duck, course, special, starter, main, leftovers, ramen, burger, fry, wing, rib, roll, side, noodle, gnocchi, naan, pho, falafel, nacho, quesadilla, pad thai, panini, tapas, dumpling]
  drink:
    synsets: [beverage.n.01, drink.n.01, water.n.06]
    words: [water, juice, soda, coke, refill, latte, beer, pint, shake]
  tableware:
    synsets: [tableware.n.01, glass.n.02, cup.n.01, napkin.n.01, tray.n.01, mug.n.04]
    words: [plate, bowl, knife, glass, straw, bottle, pitcher, utensil]
  bill:
    synsets: [bill.n.02, check.n.03, receipt.n.02]
    words: [bill, check, cheque, tab, total]
  payment:
    synsets: [money.n.01, cash.n.01, payment.n.01, gratuity.n.01, credit_card.n.01, currency.n.01]
    words: [card, tip, dollar, change, gift card, debit card]
steps:  # a verb, with the participant that is its subject before it, or its object after it
  make_reservation: [reserve, book, make reservation]
  arrive: [customer arrive, enter, customer walk_in, customer come_in, customer go_in]
  be_greeted: [greet, welcome]
  be_seated: [seat, customer sit, waiter lead customer, waiter show customer, take table, find table]
  get_menu: [bring menu, hand menu, give menu, get menu]
  read_menu: [open menu, read menu, study menu, browse menu, scan menu, look_over menu, peruse]
  order: [order, take order, place order, choose food, choose drink, pick food]
  cook: [cook food, prepare food, grill food, fry food]
  serve_drink: [bring drink, serve drink, pour, refill, drink arrive, drink come, set_down drink]
  serve_food: [bring food, serve, deliver food, food arrive, food come, set_down food, carry food]
  eat: [eat, devour, taste food, share food, split food, finish food, dig_in, polish_off, enjoy food]
  drink: [drink, sip, finish drink, share drink]
  clear_table: [waiter clear, clear tableware, clear table, take_away tableware]
  get_bill: [bring bill, get bill, request bill, bill arrive, bill come, leave bill]
  pay: [pay, split bill, settle bill, hand payment, give payment, take payment]
  tip: [tip, leave payment, add payment]
  leave: [customer leave, leave restaurant, customer walk_out, head_out]
