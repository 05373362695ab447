"""Invoices and shop receipts."""

from training.synthetic.paper.kind import parse

AMOUNTS = """
item | *goods | items, products, line items, goods purchased | - | the things that were bought
price | *money | item prices, line amounts, line totals | - | the amounts charged on each line
subtotal | money | subtotal, net amount, amount before tax | Sub Total, Subtotal, Total excl.
    tax, Net | the sum before tax
discount | money | discount, reduction, savings | Disc., Less discount, You saved | the amount
    taken off the price
tax | money | tax, tax amount, vat, sales tax | VAT, GST, Tax, Total Tax | the amount of tax
    charged | How much tax was charged?
rounding | money | rounding, rounding adjustment | Rounding, Round Adj | the adjustment that
    rounds the bill
total | money | total, total amount, grand total, ~amount | Total, TOTAL, Grand Total, Amount
    Payable, Total incl. tax, To Pay | the final amount of the bill, with tax
? payment method, paid by, tender type | Payment, Pay mode | how the bill is paid
- card | It went on the Visa. | Paid by card, not by cheque.
- bank transfer | The money is wired from our bank account. | Payment is by bank transfer; no
    cards.
- cheque | A cheque is in the post. | We paid by cheque since the card was refused.
- voucher | A gift voucher covered all of it.
"""

INVOICE = parse(
    "invoice",
    0.3,
    """
# INVOICE | Tax Invoice | Commercial Invoice
@ seller address phone url
seller | company | vendor, supplier, seller, ~company | From, Issued by, Remit to | the business
    that issued the invoice | Who sent the invoice?
address | address | vendor address, supplier address, ~address | Registered office, Our address
    | the address of the seller
phone | phone | phone, telephone, contact number | Tel, Ph | the telephone number given
url | url | website, web address | Web, Online | the seller's website
taxid | #??#########;##-####### | tax id, vat number, tax registration number | VAT Reg, GSTIN,
    ABN, TIN | the seller's tax number
number | #INV-#####;000####;??/##/####;F####-## | invoice number, invoice id, invoice no, bill
    number | Invoice #, Inv No., No. | the identifier of the invoice
issued | date | invoice date, issue date, billing date, ~date | Date, Dated, Issued | the day
    the invoice was issued | When was the invoice issued?
due | date | due date, payment deadline, pay by | Due, Payable by, Payment due | the last day
    for payment | When must it be paid?
buyer | party | customer, buyer, client, billed to | Bill To, Sold To, Account name | the one
    who is billed | Who has to pay?
shipto | address | shipping address, delivery address | Ship To, Deliver to | the address the
    goods go to
order | code | purchase order, po number, order number | PO, Your order, Order ref | the buyer's
    order reference
credit | days | payment terms, credit period | Terms, Pay within | the time allowed for payment
iban | iban | iban, bank account | IBAN, Pay into | the account to pay into
freight | money | shipping cost, delivery charge, freight | S&H, Carriage, Postage | the charge
    for delivery
"""
    + AMOUNTS
    + """
^ iban payment_method | credit due | total subtotal price
> [Please find attached/Here is/We enclose] invoice {number}[, dated/ of/, raised on] {issued}.
> {seller} [has billed/is invoicing] {buyer} for {item}.
> The bill comes to {total}, [of which {tax} is tax/including VAT of {tax}].
> Before tax the charge is {subtotal}; with it you owe {total}.
> Kindly [settle/pay/remit] {total} [by/no later than/on or before] {due}.
> [Payment is expected by/The account becomes overdue after] {due}.
> This [relates to/covers] your order {order}.
> We took {discount} off and added {freight} for carriage.
> The goods went to {shipto}.
> Funds should reach {iban} within {credit}.
> For queries ring {phone}.
= Please quote the invoice number with your payment. | Goods remain the property of the seller
    until the total is paid in full. | Interest accrues on any amount unpaid after the due date.
    | This is a computer generated document and needs no signature. | Page 2 of 2. |
    Discrepancies must be reported to the vendor in writing. | Thank you for your business. | E.
    & O. E.
""",
)

RECEIPT = parse(
    "receipt",
    0.08,
    """
# RECEIPT | Sales Receipt | Tax Invoice | *** Customer Copy ***
@ seller registration address phone
seller | shop | store, merchant, company, business name | Store, Merchant | the business that
    issued the receipt | Where was the purchase made?
registration | ########-?;#########?;??#######;##-###### | registration number, company number |
    Co. No, Reg No | the registration number of the business
address | address | address, store address, shop location | Address, Outlet | the address of the
    shop
phone | phone | phone, phone number, telephone | Tel, Call us | the shop's telephone number
taxid | #000#########;??######### | tax id, gst number, vat number | GST Reg, VAT No | the
    shop's tax number
slip | code | receipt number, transaction id, receipt id | Rcpt#, Trans, Bill No, Doc No | the
    identifier of the sale
day | date | date, purchase date, transaction date | Date, Dt, Sold on | the day of the sale |
    When was the purchase made?
time | time | time, time of purchase | Time, At | the time of the sale
cashier | first | cashier, server, sales assistant | Served by, Operator, Staff | the person at
    the till | Who served the customer?
till | %1-24 | register, till number, terminal | POS, Till, Lane | the number of the till
member | code | loyalty number, membership id | Member, Club card | the customer's loyalty
    number
"""
    + AMOUNTS
    + """
cash | money | cash tendered, cash given, amount tendered | Cash, Tendered | the cash the
    customer handed over
change | money | change, change due | Change, Chg | the money handed back
points | %5-900 | points earned, loyalty points | Points, Pts this visit | the loyalty points
    from this sale
returnby | date | return deadline, last day for returns | Return by, Exchange until | the last
    day for returning goods
^ total subtotal price | registration taxid | cash payment_method
> [Thanks for shopping at/Your receipt from] {seller}, {address}.
> On {day} you spent {total}.
> You bought {item}.
> {cashier} served you at {time}.
> The price includes {tax} in tax.
> You earned {points} points on loyalty account {member}.
> Bring anything back by {returnby}, quoting {slip}.
= Thank you, please come again! | Goods sold are not refundable. | Keep this receipt as proof of
    purchase. | Please check your change before leaving the store. | Tell us how we did and win
    a prize. | Exchanges need the original packaging and date of purchase. | Ask our cashier
    about membership.
""",
)
