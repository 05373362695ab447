"""Contracts: clauses common to all, and those of each sort. $A and $B are the parties' roles."""

import re

from training.synthetic.paper.kind import Kind, parse

COMMON = """
# $T
a | company | $a, $a name | $A | the party named as $a
b | party | $b, $b name | $B | the party named as $b
start | date | effective date, start date, commencement date | Effective, Commences, In force
    from | the day the agreement takes effect | When does the agreement take effect?
end | date | expiry date, end date, expiration date | Expires, Valid until | the day the
    agreement ends
signed | date | signing date, execution date | Signed on, Executed | the day the agreement was
    signed
term | term | term, contract duration, contract length, ~duration | Term, Period, Duration | the
    length of time the agreement lasts | How long does the agreement last?
renewal | term | renewal term, extension period | Renews for | the length of each renewal
notice | days | notice period, termination notice | Notice, Notice to end | the notice needed to
    end the agreement
cure | days | cure period, time to remedy | Remedy within | the time allowed to put a breach
    right
law | law | governing law, jurisdiction, applicable law, choice of law | Law, Governed by | the
    state or country whose law governs the agreement | Which law applies?
home | law | state of incorporation, place of incorporation | $A incorporated in | the state
    where a party is incorporated
seat_of | city | seat of arbitration, arbitration venue | Arbitration in | the city where
    disputes are arbitrated
office | address | $a address, principal office, ~address | $A's office | the address of the $a
signer | person | signatory, signed by, authorised signer | Signed for $A | the person who signs
    for the $a
title | =President/Chief Executive Officer/General Counsel/Managing Director/Vice President/CFO
    | signatory title, signer position | Capacity of signer | the position of the person who
    signs
cap | fortune | liability cap, limit of liability | Maximum liability | the most a party can be
    liable for
+ parties, party, contracting parties, party names | a b | the companies or people that enter
    into the agreement
^ start signed | law seat_of | term end | a signer
> This $T (this "Agreement") is [made/entered into/effective] as of {start}[ (the "Effective
    Date")/], [by and between/between] {a}[, a {home} corporation/] ([the /]"$A"), and {b} ([the
    /]"$B").
> {a}, [having its principal place of business at/with offices at] {office} (hereinafter "$A"),
    and {b} (hereinafter "$B") [agree as follows./wish to record their understanding.]
> [This Agreement takes effect on/The parties are bound with effect from/The "Effective Date"
    means] {start}.
> [The $A is/WHEREAS the $A is] [organized/incorporated/duly formed] under the laws of [the
    State of /]{home}.
$S
> [/4. Term. ]This Agreement [shall continue for/remains in force for a period of/shall expire
    after/terminates at the end of] {term}[ from the Effective Date/ from the date hereof/,
    unless ended sooner].
> The obligations hereunder [last/shall be binding for] {term}, but either party may withdraw on
    {notice} prior written notice.
> Unless terminated earlier, it [lapses on/continues until] {end}.
> It renews automatically for successive periods of {renewal}.
> Either party may terminate [by giving/upon not less than] {notice} [notice in writing/written
    notice].
> A party in breach has {cure} to remedy the default.
> Aggregate liability shall [not exceed/be limited to] {cap}.
> [/11. /Governing Law. ]This Agreement [shall be governed by/is to be construed under/shall be
    interpreted and enforced in accordance with] the [/internal ]laws of [the State of
    /]{law}[/, without regard to its conflict of laws rules].
> [{law} law applies to/The substantive law of {law} controls] any dispute arising hereunder.
> Disputes shall be finally settled by arbitration in {seat_of}.
> IN WITNESS WHEREOF the parties have signed on {signed}.
> ¶For the $A¶By: {signer}¶Title: {title}¶
= This Agreement is the entire understanding of the parties and supersedes all earlier
    discussions. | Neither party may assign its rights without the prior written consent of the
    other. | If a court of competent jurisdiction finds a provision invalid, the rest remains in
    force. | The $B shall comply with all applicable laws throughout the Term. | Notices go to
    the address first written above and are effective on the date of receipt. | No delay by the
    $A in exercising a right operates as a waiver. | Sections 5 and 8.2 survive the expiry or
    termination of this Agreement. | The $A and the $B are each a "Party" and together the
    "Parties". | Each Party warrants that, as of the Effective Date, it is in good standing in
    its state of incorporation. | This Agreement may be signed in counterparts, each of which is
    an original. | Nothing herein creates a partnership or agency between the $A and the $B. |
    The Company and its Affiliates may seek an injunction in addition to any remedy at law. |
    Headings are for convenience and do not affect interpretation. | Upon termination the $B
    shall promptly return all property of the $A. | No amendment binds a Party unless signed by
    its authorised representative.
"""

SORTS = {
    ("Services Agreement", "Provider", "Client"): """
fee | fortune | fee, contract value, service fee | Fees, Charges | the price of the services
work | =payroll processing/website maintenance/office cleaning/security audits/translation/fleet
    repair | services, scope of work | Scope | the work to be done
> The Provider shall perform {work} for [a fee of/the sum of] {fee}.""",
    ("Lease", "Landlord", "Tenant"): """
rent | money | rent, monthly rent | Rent pcm, Per month | the rent for each month
deposit | money | deposit, security deposit | Bond, Deposit held | the sum held as security
premises | address | premises, property address | Property | the property that is let
> The Landlord lets {premises} to the Tenant at {rent} a month.
> The Tenant shall lodge {deposit} as security.""",
    ("Employment Agreement", "Employer", "Employee"): """
salary | fortune | salary, annual pay, base compensation | Remuneration | the yearly pay
job | job | job title, position, role | Engaged as | the job the employee is hired for
probation | days | probation period, trial period | Probation | the length of the trial period
> The Employee shall serve as {job} and be paid {salary} per annum.
> The first {probation} are probationary.""",
    ("Loan Agreement", "Lender", "Borrower"): """
principal | fortune | principal, loan amount | Advance, Facility | the sum that is lent
rate | percent | interest rate, apr | Interest | the yearly rate of interest
guarantor | person | guarantor, surety | Guaranteed by | the person who guarantees the loan
> The Lender shall advance {principal}, bearing interest at {rate} a year.
> Repayment is guaranteed by {guarantor}.""",
    ("Licence Agreement", "Licensor", "Licensee"): """
royalty | percent | royalty, royalty rate | Royalties | the share of sales owed to the licensor
territory | country | territory, licensed region | Territory | the place where the licence holds
product | product | licensed product, product | Licensed item | the thing that is licensed
> The Licensee may distribute {product} in {territory}.
> The Licensee shall pay {royalty} of net sales.
? exclusive, is exclusive | Exclusive | Is the licence exclusive?
- true | The Licensor shall grant these rights to no one else. | The licence is exclusive.
- false | The licence is non-exclusive. | The Licensor stays free to license others.""",
    ("Confidentiality Agreement", "Discloser", "Recipient"): """
purpose | =possible acquisition/joint research project/supply arrangement/minority stake |
    purpose, reason for disclosure | Purpose | the reason information is shared
solicit | term | non-solicitation period, no-hire period | No poaching for | the time during
    which staff may not be hired away
> Information is disclosed solely to evaluate a {purpose}.
> For {solicit} the Recipient shall not solicit the Discloser's employees.
= Confidential Information excludes what is or becomes public through no fault of the Recipient.
    | The Recipient may disclose what the law of any jurisdiction compels it to.""",
    ("Sale Agreement", "Seller", "Buyer"): """
cost | fortune | purchase price, sale price, consideration | Price | the price of what is sold
closing | date | closing date, completion date | Completion | the day the sale completes
warranty | term | warranty period, guarantee length | Warranted for | the length of the warranty
> The Buyer shall pay {cost} at completion, which takes place on {closing}.
> The Seller warrants the assets against defects for {warranty}.""",
}


def _contract(title: str, first: str, second: str, clauses: str, *, abroad: bool) -> Kind:
    notation = COMMON.replace("$S", clauses)
    if abroad:
        notation = re.sub(r"\[the\s+State\s+of\s+/\]", "", notation.replace("| law |", "| land |"))
    if second == "Employee":
        notation = notation.replace("b | party |", "b | person |")
    words = {"$T": title, "$A": first, "$B": second, "$a": first.lower(), "$b": second.lower()}
    for mark, word in words.items():
        notation = notation.replace(mark, word)
    return parse("contract", 0.88, notation)


CONTRACTS = [
    _contract(*roles, clauses, abroad=abroad)
    for roles, clauses in SORTS.items()
    for abroad in (False, False, True)
]
