# Taking a bath. The labels are those of the InScript corpus (Modi et al., 2016).
name: bath
protagonist: bather
participants:
  bather:
    synsets: [bather.n.02]
  water:
    synsets: [water.n.01, bath_water.n.01]
    words: [bathwater]
  bathtub:
    synsets: [bathtub.n.01, tub.n.02]
    words: [bath tub]
  bath_means:
    synsets: [bath_salts.n.01, bath_oil.n.01, bubble_bath.n.01]
    words: [bubble, salt, oil, bath bomb, epsom salts, scent]
  washing_tools:
    synsets: [soap.n.01, shampoo.n.01, washcloth.n.01, loofa.n.01]
    words: [conditioner, cloth, sponge, body wash, wash cloth, razor, rag]
  body_part:
    synsets: [body_part.n.01, body.n.01, skin.n.01]
  in-bath_entertainment:
    synsets: [book.n.01, magazine.n.01, candle.n.01, plaything.n.01, wine.n.01, music.n.01, radio_receiver.n.01]
    words: [ducky, duck, tablet]
  bath:
    words: [bath]
  clothes:
    synsets: [clothing.n.01]
    words: [clothes, slipper]
  towel:
    synsets: [towel.n.01]
  drain:
    synsets: [drain.n.03]
  hair:
    synsets: [hair.n.01]
  bathroom:
    synsets: [bathroom.n.01]
  plug:
    synsets: [plug.n.01]
  temperature:
    synsets: [temperature.n.01]
  tap:
    synsets: [faucet.n.01]
    words: [tap, knob]
  shower:
    synsets: [shower.n.01, showerhead.n.01]
    words: [shower head]
  hamper:
    synsets: [hamper.n.02]
    words: [basket]
  other:
    words: [suds, curtain, mat, bath mat, steam]
steps:  # in their order. The learned tagger also has the rest of InScript's.
  enter_bathroom: [enter bathroom, go into bathroom, go to bathroom]
  close_drain: [plug, close drain, put plug]
  turn_water_on: [turn on water, turn on faucet, turn on tap]
  check_temp: [check temperature, test water, adjust temperature]
  fill_water/wait: [fill, run bath]
  put_bubble_bath_scent: [add bubble, add salt, add oil]
  turn_water_off: [turn off water, turn off faucet, shut off]
  undress: [undress, take off clothes, remove clothes]
  sink_water: [step into, climb into, sink into, get into tub]
  relax: [relax, soak]
  wash: [wash, scrub, rinse, lather]
  open_drain: [unplug, drain, pull plug]
  get_out_bath: [get out, step out, climb out]
  dry: [dry, towel off]
  get_dressed: [dress, put on clothes, put on pajamas]
