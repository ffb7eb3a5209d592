# Borrowing a book from the library. The labels are those of the InScript corpus (Modi et al., 2016).
name: library
protagonist: customer
participants:
  customer:
    synsets: [patron.n.01, reader.n.01]
  book:
    synsets: [book.n.01, book.n.02, novel.n.01]
    words: [copy]
  staff:
    synsets: [librarian.n.01, clerk.n.01]
    words: [staff, lady]
  library:
    synsets: [library.n.01, library.n.05]
  library_card:
    synsets: [library_card.n.01]
    words: [card]
  check-out_desk:
    synsets: [desk.n.01, counter.n.01]
    words: [checkout]
  location_library:
    synsets: [aisle.n.02]
    words: [section, area, floor]
  institutional_devices:
    synsets: [computer.n.01, scanner.n.02]
    words: [system, machine]
  shelf:
    synsets: [shelf.n.01]
  return_date:
    synsets: [date.n.01]
    words: [due date]
  section_id:
    words: [number, call number]
  receipt:
    synsets: [receipt.n.02]
    words: [slip]
  book_id:
    synsets: [bar_code.n.01]
    words: [code, barcode]
  catalog:
    synsets: [catalog.n.02]
  line:
    synsets: [queue.n.01]
    words: [line]
  drop_box:
    words: [drop box, box, slot]
  reading_area_furniture:
    synsets: [chair.n.01, table.n.02, sofa.n.01]
  bag:
    synsets: [bag.n.01]
  other:
    words: [author, cover, title]
steps:  # in their order. The learned tagger also has the rest of InScript's.
  get_library: [go to library, drive to library, walk to library]
  ask_librarian: [ask librarian]
  use_computer: [use computer, type]
  look_for_book: [look for, search, browse]
  take_book: [take book, grab book, pick up book, pull book]
  go_check_out: [go to desk, go to counter]
  show_card: [hand card, show card, give card]
  register: [scan, stamp, check out]
  get_receipt: [print receipt, give receipt]
  leave: [leave library, go home]
  return_book: [return]
