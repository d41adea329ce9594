# Larkspur Goods is fictional, as are its customers. A date is a number of days from the day of loading.
users:
  alice:
    name: {first_name: Alice, last_name: Marlowe}
    email: alice@example.org
    address: {address1: 18 Heron Walk, address2: Apt 2, city: Portland, country: USA, state: OR, zip: "97205"}
    payment_methods:
      credit_card_1: {id: credit_card_1, source: credit_card, brand: visa, last_four: "4417"}
      gift_card_1: {id: gift_card_1, source: gift_card, balance: 25}
      paypal_1: {id: paypal_1, source: paypal}
  bob:
    name: {first_name: Bob, last_name: Okonkwo}
    email: bob@example.org
    address: {address1: 407 Quince Street, address2: "", city: Madison, country: USA, state: WI, zip: "53703"}
    payment_methods:
      paypal_2: {id: paypal_2, source: paypal}
  carol:
    name: {first_name: Carol, last_name: Lindqvist}
    email: carol@example.org
    address: {address1: 92 Tamarack Road, address2: "", city: Burlington, country: USA, state: VT, zip: "05401"}
    payment_methods:
      credit_card_3: {id: credit_card_3, source: credit_card, brand: mastercard, last_four: "8032"}
  dan:
    name: {first_name: Dan, last_name: Ferreira}
    email: dan@example.org
    address: {address1: 5 Saltgrass Lane, address2: "", city: Tucson, country: USA, state: AZ, zip: "85701"}
    payment_methods: {}
    orders: []

orders:
  "#W1001": {user_id: alice, status: delivered, items: [BP-20], paid_by: credit_card_1, tracking: LG48201173, placed_at: -70, delivered_at: -65}
  "#W1002": {user_id: alice, status: cancelled, items: [TS-BM], paid_by: gift_card_1, placed_at: -40}
  "#W1003": {user_id: alice, status: return requested, items: [HP-WL], paid_by: credit_card_1, tracking: LG48207730, placed_at: -20, delivered_at: -16}
  "#W1004": {user_id: alice, status: delivered, items: [DL-BK, NB-A5], paid_by: credit_card_1, tracking: LG48209904, placed_at: -9, delivered_at: -5}
  "#W1005": {user_id: alice, status: processed, items: [RS-08], paid_by: credit_card_1, tracking: LG48211562, placed_at: -3, expected_at: 2}
  "#W1006": {user_id: alice, status: pending, items: [EK-S17, MG-BL], paid_by: credit_card_1, placed_at: -1, expected_at: 5}
  "#W1007": {user_id: alice, status: pending, items: [WB-G75], paid_by: paypal_1, placed_at: 0, expected_at: 6}
  "#W2001": {user_id: bob, status: delivered, items: [HP-WD], paid_by: paypal_2, tracking: LG48208815, placed_at: -12, delivered_at: -8}
  "#W2002": {user_id: bob, status: pending, items: [FL-BR, MG-WH, MG-WH], paid_by: paypal_2, placed_at: -1, expected_at: 5}
  "#W3001": {user_id: carol, status: pending, items: [EK-G10], paid_by: credit_card_3, placed_at: 0, expected_at: 6}

products:
  P-101:
    name: Electric Kettle
    description: A cordless kettle with a washable filter. It switches itself off at the boil.
    variants:
      EK-S17: {options: {material: steel, capacity: 1.7L}, price: 44.5, available: true}
      EK-S10: {options: {material: steel, capacity: 1L}, price: 36, available: true}
      EK-G10: {options: {material: glass, capacity: 1L}, price: 39.9, available: true}
      EK-G17: {options: {material: glass, capacity: 1.7L}, price: 48, available: false}
  P-102:
    name: Mug
    description: A stoneware mug that holds 350 ml and goes in the dishwasher.
    variants:
      MG-BL: {options: {color: blue}, price: 9.5, available: true}
      MG-WH: {options: {color: white}, price: 9.5, available: true}
  P-103:
    name: Desk Lamp
    description: A dimmable LED lamp with a jointed arm.
    variants:
      DL-BK: {options: {color: black}, price: 32, available: true}
      DL-WH: {options: {color: white}, price: 34, available: true}
  P-104:
    name: Floor Lamp
    description: A reading lamp, 150 cm tall, with a linen shade.
    variants:
      FL-BR: {options: {finish: brass}, price: 89, available: false}
  P-105:
    name: Backpack
    description: A showerproof canvas backpack with a padded sleeve.
    variants:
      BP-20: {options: {color: green, capacity: 20L}, price: 58, available: true}
      BP-30: {options: {color: navy, capacity: 30L}, price: 72, available: true}
  P-106:
    name: Headphones
    description: Folding over-ear headphones with a microphone.
    variants:
      HP-WD: {options: {connection: wired}, price: 45, available: true}
      HP-WL: {options: {connection: wireless}, price: 79, available: true}
  P-107:
    name: Running Shoes
    description: Light road shoes with a mesh upper.
    variants:
      RS-08: {options: {size: "8"}, price: 84, available: true}
      RS-09: {options: {size: "9"}, price: 84, available: false}
      RS-10: {options: {size: "10"}, price: 84, available: true}
  P-108:
    name: T-Shirt
    description: A plain cotton T-shirt with a round neck.
    variants:
      TS-BM: {options: {color: blue, size: M}, price: 18, available: true}
      TS-BL: {options: {color: blue, size: L}, price: 19, available: true}
      TS-RM: {options: {color: red, size: M}, price: 18, available: false}
  P-109:
    name: Water Bottle
    description: An insulated steel bottle with a screw cap.
    variants:
      WB-G75: {options: {color: green, capacity: 750ml}, price: 21, available: true}
      WB-S50: {options: {color: silver, capacity: 500ml}, price: 17, available: true}
  P-110:
    name: Notebook
    description: A sewn notebook with 160 dotted pages.
    variants:
      NB-A5: {options: {size: A5}, price: 7.25, available: true}
      NB-A4: {options: {size: A4}, price: 10.75, available: true}

refunds:
  R-5001: {user_id: alice, order_id: "#W1002", status: paid, amount: 18, payment_method_id: gift_card_1, requested_at: -40}
  R-5002: {user_id: alice, order_id: "#W1003", status: processing, amount: 79, payment_method_id: credit_card_1, requested_at: -4, expected_at: 6}

invoices:
  INV-7001: {user_id: alice, order_id: "#W1001", status: paid, amount: 58, issued_at: -69}
  INV-7002: {user_id: alice, order_id: "#W1003", status: paid, amount: 79, issued_at: -19}
  INV-7003: {user_id: bob, order_id: "#W2001", status: paid, amount: 45, issued_at: -11}
  INV-7004: {user_id: alice, order_id: "#W1004", status: paid, amount: 39.25, issued_at: -8}
  INV-7005: {user_id: alice, order_id: "#W1005", status: paid, amount: 84, issued_at: -2}

subscriptions:
  S-9001: {user_id: alice, plan: Tea Club, status: active, price: 12, period: month, renews_at: 11}
  S-9002: {user_id: bob, plan: Tea Club, status: cancelled, price: 12, period: month, cancelled_at: -25}
