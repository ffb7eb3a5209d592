# Repairing a flat bicycle tyre. The labels are those of the InScript corpus (Modi et al., 2016).
name: bicycle
protagonist: rider
participants:
  rider:
    synsets: [cyclist.n.01]
  tire:
    synsets: [tire.n.01]
    words: [tube, wheel]
  tool:
    synsets: [tool.n.01, pump.n.01, kit.n.02]
    words: [glue, lever, compressor, gauge, sandpaper]
  bicycle:
    synsets: [bicycle.n.01]
  spare_tube:
    words: [spare, spare tire, spare tube, replacement]
  patch:
    synsets: [patch.n.03, sealant.n.01]
    words: [plug]
  damage:
    synsets: [hole.n.01, leak.n.01, puncture.n.02, damage.n.01]
    words: [tear]
  bicycle_small_detail:
    synsets: [valve.n.03, nut.n.03, bolt.n.06, brake.n.01]
    words: [cap, nozzle, stem, gear, screw]
  air:
    synsets: [air.n.01]
  object_damage:
    synsets: [nail.n.02, thorn.n.02, tack.n.02]
    words: [glass, rock]
  rim:
    synsets: [rim.n.03]
    words: [frame]
  shop:
    synsets: [shop.n.01]
  location_repair:
    synsets: [garage.n.01]
    words: [driveway, shed]
  ride:
    synsets: [ride.n.01]
  wheel:
    words: []  # only the trained labeller, which sees the context, gives this label
  pressure:
    synsets: [pressure.n.01]
  other:
    words: [chain, flat, gas station]
steps:  # in their order. The learned tagger also has the rest of InScript's.
  notice_problem: [notice, puncture]
  get_tools: [gather tool, get tool, grab tool]
  loose_nut: [loosen, unscrew]
  take_tire_off: [take off tire, take off wheel, remove wheel]
  examine_tire: [examine, inspect, find hole, find leak]
  put_patch/seal: [patch, seal, apply patch, glue]
  put_new_tire: [replace, put on tire, put back, tighten]
  refill_tire_air: [inflate, pump, refill]
  ride_bike: [ride]
