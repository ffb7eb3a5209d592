# Going grocery shopping. The labels are those of the InScript corpus (Modi et al., 2016).
name: grocery
protagonist: shopper
participants:
  shopper:
    synsets: [shopper.n.01, customer.n.01]
  groceries:
    synsets: [food.n.01, food.n.02, commodity.n.01]
    words: [item, grocery, everything, thing, product]
  grocery_shop:
    synsets: [grocery_store.n.01, shop.n.01]
    words: [market, grocery store]
  section:
    synsets: [aisle.n.02, department.n.01]
    words: [section, isle, area, deli]
  shopping_cart/basket:
    synsets: [handcart.n.01, basket.n.01]
  grocery_list:
    synsets: [list.n.01]
  grocery_staff:
    synsets: [cashier.n.02, clerk.n.02, bagger.n.01, employee.n.01]
    words: [checker]
  shopping_bags:
    synsets: [bag.n.01]
  line:
    synsets: [queue.n.01]
    words: [line, lane]
  vehicle:
    synsets: [car.n.01]
    words: [trunk, vehicle]
  payment_means:
    synsets: [money.n.01, cash.n.01, credit_card.n.01]
    words: [card, change]
  cash_desk:
    synsets: [cash_register.n.01, checkout.n.03, counter.n.01]
  price:
    synsets: [price.n.02, sum.n.05]
    words: [cost, bill]
  conveyor_belt:
    synsets: [conveyer_belt.n.01]
    words: [belt]
  packing:
    words: []  # only the trained labeller, which sees the context, gives this label
  deal_coupon:
    synsets: [coupon.n.01]
  saving:
    synsets: [discount.n.01]
    words: [deal, saving]
  receipt:
    synsets: [receipt.n.02]
  other:
    words: [sale, ad]
steps:  # in their order. The learned tagger also has the rest of InScript's.
  make_list: [make list, write list]
  go_grocery: [drive to store, go to store]
  enter: [enter, walk into store]
  take_shop_cart: [grab cart, get cart, take cart, grab basket]
  get_groceries: [pick up, pick out, select, grab]
  go_checkout: [go to checkout, head to checkout, go to register]
  put_conveyor: [unload, put on belt, place on belt]
  cashier_scan/weight: [scan, ring up, weigh]
  pay: [pay, swipe]
  pack_groceries: [bag, pack]
  get_receipt: [get receipt, hand receipt, give receipt]
  leave: [leave store, drive home]
