# Baking a cake. The labels are those of the InScript corpus (Modi et al., 2016).
name: cake
protagonist: cook
participants:
  cook:
    synsets: [cook.n.01, baker.n.02]
  ingredients:
    synsets: [foodstuff.n.02, ingredient.n.03, leaven.n.01, edible_fat.n.01]
    words: [ingredient, egg, oil, water, mix, cake mix, powder, vanilla, chocolate, cocoa]
  cake:
    synsets: [cake.n.03]
  utensil:
    synsets: [kitchen_utensil.n.01, bowl.n.01, spoon.n.01, spatula.n.01, measuring_cup.n.01, toothpick.n.01]
    words: [mixer, whisk, knife, mitt, fork, utensil, beater]
  cake_tin:
    synsets: [pan.n.01]
    words: [tin, dish, baking dish]
  oven:
    synsets: [oven.n.01, stove.n.01]
  beneficiary:
    synsets: [friend.n.01, relative.n.01, guest.n.01]
    words: [family, everyone]
  dough:
    synsets: [batter.n.02, dough.n.01]
    words: [mixture]
  baking_instructions:
    synsets: [recipe.n.01, direction.n.06]
  decoration:
    synsets: [frosting.n.01, candle.n.01, decoration.n.01]
    words: [sprinkle]
  time:
    synsets: [time_unit.n.01]
  kitchen/location:
    synsets: [kitchen.n.01]
    words: [counter, home]
  store:
    synsets: [shop.n.01, grocery_store.n.01]
  temperature:
    synsets: [temperature.n.01]
    words: [degree]
  timer:
    synsets: [timer.n.01]
    words: [alarm]
  recipe_source:
    synsets: [cookbook.n.01, internet.n.01, web_site.n.01]
    words: [book]
  cabinet:
    synsets: [cabinet.n.01, cupboard.n.01, pantry.n.01]
  other:
    words: [fridge, refrigerator, lump]
steps:  # in their order. The learned tagger also has the rest of InScript's.
  choose_recipe: [choose recipe, find recipe]
  get_ingredients: [gather, buy, get ingredient]
  preheat: [preheat]
  grease_cake_tin: [grease]
  prepare_ingredients: [measure, crack, sift, melt]
  add_ingredients: [add]
  make_dough: [mix, stir, beat, whisk]
  pour_dough: [pour batter]
  put_cake_oven: [put in oven, place in oven]
  take_out_oven: [take out cake, remove cake, pull out cake]
  cool_down: [cool]
  decorate: [frost, decorate, ice]
  eat: [eat]
