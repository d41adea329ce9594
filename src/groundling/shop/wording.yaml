not_recorded: not recorded

# Another customer's record reads exactly as one that does not exist.
sign_in: Please sign in first, so that I can look at your account.
no_such_orders: I can't find that order on your account. Could you check the number?
no_such_invoices: I can't find that invoice on your account. Could you check the number?
no_such_subscriptions: I can't find that subscription on your account.
no_such_tickets: I can't find that ticket on your account.
no_such_users: I can't find your account.
no_such_method: I can't find that payment method on your account.
no_such_item: That order does not hold those items.
done_before: That request has already been carried out, so I changed nothing this time.
busy: That record kept changing while I worked on it, so I changed nothing. Please try again.
unconfirmed: Nothing is changed without a confirmation.
replaced_meanwhile: the shop was imported again and again during the change

no_orders: There are no orders on your account.
no_items: items not recorded
order: "Order {order_id} is {status}."
statuses:
  pending: "Order {order_id} is pending: it has not left the warehouse yet."
  processed: "Order {order_id} is processed: it has left the warehouse and is on its way."
  return requested: "Order {order_id} has the status return requested: a refund has been asked for."
order_items: "Items: {items} (total: {total})"
order_address: "Delivery address: {address}"
order_placed: "Order date: {placed}"
order_expected: "Expected delivery: {expected}"
order_delivered: "Delivery date: {delivered}"
order_tracking: "Tracking number: {tracking}"
nothing_on_the_way: None of your orders is on its way.
due: "Order {order_id} ({items}) is {status}, and is expected on {expected}."
overdue: "Order {order_id} ({items}) was expected on {expected}, but is still {status}. I'm sorry for the delay."
undated: "Order {order_id} ({items}) is {status}. Its delivery date is not recorded."
arrived: "Order {order_id} ({items}) is not on its way: its status is {status}. Delivery date: {delivered}."
not_coming: "Order {order_id} ({items}) is cancelled, so it will not be delivered."
wrong_status: "Order {order_id} is {status}, not {needed}, so I changed nothing."
cancelled_before: "Order {order_id} is already cancelled, so I changed nothing."
refunded_before: "A refund for order {order_id} is already on record, so I have not made another."
too_late: "Order {order_id} was delivered on {delivered}, more than {days} days ago, so I changed nothing."
refund_context: "Order {order_id} is {status}. Paid: {amount}, by {method}. Delivery date: {delivered}."
refund_requested: "Refund {refund_id} has been requested for order {order_id}."
no_address: I could not read that as an address, so I changed nothing.
same_address: "Order {order_id} is already going to {address}, so I changed nothing."

default_address: "Your default address is now {address}."

the_whole: the whole of
a_part: part of
refund_quote: "{amount} would go to {method}."
refund_elsewhere: A refund can go only to the method that you paid with, or to a gift card.
order_holds: "The order holds:\n\n{items}"
which_item: "Several items fit:\n\n{items}"
which_version: "The {item} can be changed to:\n\n{versions}"
version_missing: "I can't offer that version. The {item} can be changed to:\n\n{versions}"
no_swap: "The {item} cannot be changed to another version that is in stock."
which_method: Please ask again, and say which payment method is for the difference in price.
to_pay: "The difference of {difference} is charged to {method}."
to_get: "The difference of {difference} goes back to {method}."
same_price: The price is the same.
low_balance: "Your gift card has {balance}, which does not cover {amount}. You can ask again with another payment method."
exchange_requested: "The exchange for order {order_id} has been requested."
items_changed: "The items of order {order_id} have been changed."
nothing_paid: No payment for that order is on record, so there is none to change.
same_method: "That order is already paid with {method}."
payment_moves: "{amount} would be charged to {new}, and go back to {old}."
payment_changed: "Order {order_id} is now paid with {new}, and {amount} goes back to {old}."

transaction_id: ", transaction {id}"
no_tickets: You have no tickets.
ticket_state: "Ticket {ticket_id} ({kind}) has the status {status}. Opening date: {day}."
methods: {paypal: PayPal account}
method: "your {name}"
method_ending: "your {name} ending in {digits}"
original_method: your original payment method
balance: ", with a balance of {amount}"
no_methods: No payment method is saved on your account.
payments: "This is what I have on record for order {order_id}:"
no_payments: "Payments for order {order_id} are not recorded."
transaction: "{type} of {amount} ({method})"
refund: "Refund {refund_id} for order {order_id} has the status {status}. Amount: {amount}, to {method}. Request date: {requested}."
refund_expected: "Expected by: {day}."
refund_in_history: "Order {order_id} shows a refund of {amount} to {method}. Its date is not recorded."
return_only: "A return has been requested for order {order_id}. The progress of its refund is not recorded."
no_refund: "There is no refund on record for order {order_id}."
no_refunds: There is no refund on record for your account.
invoice: "Invoice {invoice_id}: {amount}. Status: {status}. Issue date: {issued}."
invoice_for_order: "Invoice {invoice_id}, for order {order_id}: {amount}. Status: {status}. Issue date: {issued}."
invoice_due: "Due date: {day}."
no_invoice: "An invoice for order {order_id} is not recorded."
no_invoices: Invoices are not recorded for your account, so I have none to show.
older: "Older ones, not shown: {count}. Give me an order number to see one."
no_subscriptions: A subscription is not recorded for your account.
subscription: "Your {plan} subscription ({subscription_id}) is {status}."
subscription_rate: "It costs {price} a {period}."
subscription_price: "Price: {price}."
subscription_renews: "Next renewal: {renews}."
subscription_ended: "Cancellation date: {cancelled}."
unsubscribed_before: "Subscription {subscription_id} is already cancelled, so I changed nothing."
not_running: "Subscription {subscription_id} is {status}, so there is nothing to cancel."
ticket: "Ticket {ticket_id} is {status}."

no_products: The shop has no products on record.
no_such_product: "I can't find that product. Our range includes: {names}."
which_product: "Several products fit: {names}. Which one do you mean?"
product: "**{name}**"
price: "{title}: the price is {low}."
price_range: "{title}: the price is from {low} to {high}, depending on the version."
price_unknown: "{title}: the price is not recorded."
but_sold_out: I'm afraid it is out of stock at the moment.
and_in_stock: It is in stock.
in_stock: "We have the {title} in stock."
some_in_stock: "We have the {title} in stock in {count} of its {total} versions."
out_of_stock: "{title}: out of stock at the moment, I'm sorry."
stock_unknown: "{title}: the stock is not recorded."
no_version: "I'm sorry, we don't sell that version: {title}."
instead: "These versions are in stock:"
version: "{options}: {price}"
version_sold_out: "{options}: {price} (out of stock)"
more_versions: "Further versions: {count}. Ask again with the options that you would like, to narrow them down."

# Reading a product's name and options. Words are in the singular.
same_as: {grey: gray, colour: color, litre: l, liter: l, feet: ft, foot: ft, tee: tshirt, bike: bicycle, mice: mouse, machine: maker}
sizes: {xs: [extra small], s: [small], m: [medium], l: [large], xl: [extra large]}
around_an_answer: the one please thanks i mean meant
whole_range: '(?i)\bcatalog|\bwhat (?:\w+ ){0,3}do you (?:sell|have|stock|offer)\W*$'
points_back: '(?i)\b(?:its?|they|them|the (?:[\w.-]+ ){1,2}ones?|th(?:is|at) one)\b'
# With options, all that a question about the product last spoken of may hold.
asking_words: >-
  a about also an and any anything are at availability available back big bigger buy can cheaper cheapest check color
  come cost could describe detail different do does expensive extra for from get got has have heavy how in info
  information instead is kind large larger left like made many material me medium model more much no non not now of
  ok okay option or order other out price right same sell show size small smaller so sold some still stock tell that
  then there these this those too version was we weigh what when which will with without would you
negations: ["no", not, non, without]
# Never taken for a slip, nor for a product where they are only a part of its name.
ordinary_words: >-
  about action after again also anything available back been best better black book bought brand cable call cancel
  card change charge charged cheap check clean color come cost could cover date deliver delivery description
  detail digital does each electric else fast find first from give glass good have help home indoor information
  item just know last later light like list little long look made make many material model money more most much
  need number offer office option order other outdoor over please portable price print product question
  range right running sale security sell send shop show size small smart some something sort start state stock
  store table tell than thank that their them then there these thing think this those time today version want
  water week were what when where which while white will wireless with work would your

# Import and export.
files_missing: "{folder} lacks {names}"
too_new: "{where} has format {version}, and this version reads {ours}: upgrade Groundling"
not_json: "not valid JSON: {cause}"
unreadable: the JSON is nested too deeply, or a number has too many digits
not_by_id: 'expected one object with each record under its id, as in {{"id": {{…}}}}'
repeated_key: "the key {name} comes twice in one object"
not_a_record: should be an object
other_id: "its key should not be empty, nor differ from its {field}"
too_deep: "is nested more than {most} levels deep"
unstorable: "{field} holds NUL, NaN, half a surrogate pair or a number that is too large to store"
nothing_to_export: the shop is empty, so nothing was written. `groundling shop import` or `groundling demo` fills it
replaced_demo: The demo shop was replaced.
kept: "Kept what customers were told about these {kind}, where the files lack it or say otherwise: {ids}."
newer: "Kept these {kind}, which are newer than the export and were not edited in it: {ids}. To go back to the export, delete {file} and import again."
dispatched: "Check these orders. Their customers cancelled or changed them, and the files show that they have left the warehouse: {ids}."
is_a_folder: "{path} is a folder, so no file was replaced"
export_killed: "an export to {folder} was killed halfway. Export again, or move the files in {rest} up one level and delete that folder"
no_owner: "users.json lacks the owner of these orders: {ids}."
and_more: " and {count} more"
