format: 1
name: vet
protagonist: owner
participants:
  owner: {synsets: [owner.n.01]}
  vet: {synsets: [veterinarian.n.01], words: [vet tech]}
  pet: {synsets: [dog.n.01, cat.n.01]}
  medicine: {synsets: [medicine.n.02], words: [jab]}
steps:
  wait: [wait, delay]
  examine: [examine, weigh, look at, pet sick]
  treat: [give medicine, vaccinate]
  pay: [pay]
asides: [pay attention]
boilerplate: ["Verified visit |"]
