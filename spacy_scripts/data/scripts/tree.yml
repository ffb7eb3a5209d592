# Planting a tree. The labels are those of the InScript corpus (Modi et al., 2016).
name: tree
protagonist: gardener
participants:
  gardener:
    synsets: [gardener.n.01]
  tree:
    synsets: [tree.n.01, seedling.n.01]
    words: [plant, sapling]
  hole:
    synsets: [hole.n.05, pit.n.01]
  gardening_tool:
    synsets: [tool.n.01, hose.n.03, glove.n.02, wheelbarrow.n.01, watering_can.n.01]
    words: [can, bucket]
  dirt:
    synsets: [soil.n.02, earth.n.02]
  location_garden:
    synsets: [yard.n.02, garden.n.01, topographic_point.n.01]
    words: [area, location]
  root:
    synsets: [root.n.01]
    words: [ball, root ball, bulb]
  shop:
    synsets: [shop.n.01, greenhouse.n.01]
    words: [center, garden center]
  time:
    synsets: [time_unit.n.01, season.n.02]
    words: [year, week]
  fertilizer:
    synsets: [fertilizer.n.01, compost.n.01, mulch.n.01]
    words: [nutrient]
  water:
    synsets: [water.n.01]
  wrapping:
    synsets: [pot.n.04, burlap.n.01]
    words: [container, bag]
  staff:
    synsets: [employee.n.01, cashier.n.02]
    words: [worker]
  seeds:
    synsets: [seed.n.01, seed.n.02]
  stake:
    synsets: [post.n.04]
  other:
    words: [ground, shed]
steps:  # in their order. The learned tagger also has the rest of InScript's.
  choose_tree: [choose tree, pick out tree, select tree]
  get_tree: [buy tree, purchase tree]
  find_place: [find spot, choose spot, pick spot]
  get_tools: [get shovel, grab shovel]
  dig_hole: [dig]
  unwrap_root: [unwrap, loosen root]
  place_root: [place tree, put tree, lower tree]
  place_fertilizers: [fertilize, add fertilizer, add mulch]
  refill_hole: [fill, refill, cover]
  tamp_dirt: [tamp, pat, pack]
  water: [water]
  tie_stakes_up: [stake, tie]
