"""Forms of many sorts, each filled in by or for one person."""

from training.synthetic.paper.kind import parse

COMMON = """
name | person | $, $ name, ~name, ~full name | Name, Full name | the $ named in the document
born | birth | date of birth, dob, birth date | DOB, Born | the day the $ was born
phone | phone | phone, contact number, telephone | Tel, Mobile | the telephone number given
email | email | email, e-mail address | E-mail | the e-mail address given
address | address | home address, $ address, ~address | Residence, Home | the address where the
    $ lives
> The $[ is/, according to our records, is] {name}[/, born {born}/, of {address}].
= Please write in block capitals. | For office use only. | I declare that the details above are
    true. | Tell us if your name or address changes. | Signature: ________ Date: ________ | The
    $ should keep a copy. | Incomplete forms will be returned. | Quote your reference number in
    all letters. | Any amount shown may be revised. | Form 7B, page 1 of 3.
"""

SORTS = {
    "patient": """
# Discharge Summary | Patient Record
record | code | medical record number, patient id | MRN, Chart | the patient's record number
doctor | person | doctor, physician, attending | Seen by, Consultant | the doctor in charge
admitted | date | admission date, date admitted | Admitted, In | the day the patient came in
discharged | date | discharge date, date released | Discharged, Went home | the day the patient
    left
illness | =type 2 diabetes/acute bronchitis/migraine/atrial fibrillation/appendicitis/asthma |
    diagnosis, condition | Dx, Impression | the illness that was found
drugs | *=metformin/amoxicillin/ibuprofen/warfarin/salbutamol/omeprazole/lisinopril |
    medications, prescribed drugs | Rx, Meds | the medicines prescribed
allergies | *=penicillin/latex/peanuts/shellfish/iodine/pollen | allergies, allergens | Allergic
    to | the things the patient is allergic to
pulse | %52-130 bpm | heart rate, pulse | HR | the patient's pulse
weight | %45-120 kg | weight, body weight | Wt | the patient's weight
kin | person | emergency contact, next of kin | NOK, In emergency call | the person to call in
    an emergency
> Admitted on {admitted} with {illness}[/; sepsis was ruled out].
> {doctor} examined the patient and prescribed {drugs}.
> Reacts badly to {allergies}.
> Pulse was {pulse}[/ and the scales showed {weight}].
> Sent home on {discharged}.
? smoker, smokes | Smoker | Does the patient smoke?
- true | Smokes ten a day.
- false | Has never smoked. | Denies tobacco use.""",
    "consignee": """
# Waybill | Delivery Note
sender | company | shipper, sender, consignor | From, Shipped by | the one who sends the goods
tracking | #1Z???#########;??#########?? | tracking number, waybill number | AWB, Track | the
    number for tracking the parcel
carrier | =DHL/FedEx/Royal Mail/UPS/Maersk/Blue Dart/Australia Post | carrier, courier | Via |
    the firm that carries the goods
origin | city | origin, departure city | Ex, Loaded at | the place the goods leave from
destination | city | destination, destination city | Bound for | the place the goods go to
shipped | date | ship date, dispatch date | Despatched | the day the goods left
eta | date | delivery date, estimated arrival | ETA | the day the goods should arrive
mass | %2-900 kg | weight, gross weight | Gross | the weight of the shipment
pieces | %2-40 | number of packages, piece count | Pcs, Cartons | the number of packages
worth | money | declared value, customs value | Value | the value declared for customs
^ address destination
> {sender} handed {pieces} cartons to {carrier} on {shipped}.
> The load travels [from {origin} to {destination}/to {destination} from {origin}].
> Expect it on {eta}; follow it with {tracking}.
> It weighs {mass} and is declared at {worth}.
? fragile, is fragile | Fragile | Are the goods fragile?
- true | Glass inside, handle with care.
- false | Nothing in it is breakable.""",
    "policyholder": """
# Claim Form | Notice of Loss
policy | code | policy number, policy id | Policy, Cover ref | the number of the policy
claim | code | claim number, claim reference | Claim # | the number of the claim
insurer | company | insurer, insurance company | Underwriter | the company that gives the cover
loss | date | incident date, date of loss | Happened on | the day of the damage
filed | date | filing date, date reported | Notified | the day the claim was made
claimed | money | claim amount, amount claimed | Sum sought | the amount asked for
excess | money | deductible, excess | Own share | the part the insured pays
premium | money | premium, annual premium | Yearly cost | the price of the cover
adjuster | person | adjuster, assessor | Assessed by | the person who assesses the claim
witnesses | *person | witnesses, witness names | Seen by | the people who saw it happen
> The damage occurred on {loss} and was reported on {filed}.
> Claim {claim} is made under policy {policy}[/ with {insurer}].
> The insured seeks {claimed}, less an excess of {excess}.
> {witnesses} saw it happen.
> {adjuster} will assess the loss.
? cause of loss, claim type | Cause | what caused the damage
- fire | The kitchen went up in flames.
- theft | Someone made off with the laptop. | It was a burglary, not a fire.
- flood | The river came into the cellar.
- collision | A van ran into the car.""",
    "employee": """
# Personnel Record | Staff Details
staff | code | employee id, staff number | Emp No, Badge | the employee's number
job | job | job title, designation | Post, Role | the employee's job
unit | department | department, team, division | Dept | the department the employee works in
manager | person | manager, supervisor | Reports to | the employee's manager
start | date | hire date, start date, joining date | Joined, DOJ | the first day of work
end | date | leaving date, last working day | Leaves | the last day of work
salary | fortune | salary, annual pay | Base, Gross p.a. | the yearly pay
bonus | money | bonus, incentive pay | Bonus | the bonus paid
leave | %15-32 days | leave entitlement, vacation days | Holiday | the paid leave for a year
> They joined {unit} on {start} as {job}.
> They answer to {manager}.
> Pay is {salary} a year[/, plus a bonus of {bonus}].
> Their last day is {end}.
> They may take {leave} off each year.
? employment type, contract type | Basis | the basis of employment
- full-time | They work a full forty-hour week.
- part-time | They work mornings only, not full-time.
- internship | This is a student placement.
- freelance | They are self-employed and bill by the day.""",
    "account holder": """
# Transfer Order | Payment Advice
iban | iban | iban, account number | A/c, Account | the number of the account
swift | swift | swift code, bic | BIC | the code of the bank
payee | party | payee, beneficiary | Pay to, In favour of | the one who receives the money
sum | money | transfer amount, amount sent, ~amount | Amount, Sum | the amount transferred
charge | money | fee, bank charge | Commission | the bank's charge
balance | money | balance, remaining funds | Bal., Available | the money left in the account
day | date | transaction date, transfer date, ~date | Posted, Value date | the day of the
    transfer
memo | code | payment reference, transaction id | Ref, UTR | the reference of the payment
branch | city | branch, bank branch | Home branch | the branch that keeps the account
> On {day}, {sum} was sent to {payee}.
> We charged {charge}, which leaves {balance}.
> The account {iban} is kept at our {branch} branch.
> Quote {memo} in any query.
? recurring, is standing order | Repeat | Does the payment repeat?
- true | The same goes out every month.
- false | This is a one-off payment.""",
    "passenger": """
# Boarding Pass | Itinerary
booking | #??#??#;?????? | booking reference, confirmation code, pnr | Locator, Booking | the
    code of the booking
flight | #??###;?? #### | flight number, flight | Flt | the number of the flight
origin | city | departure city, origin, flying from | From | the city the flight leaves from
destination | city | destination, arrival city | To | the city the flight goes to
day | date | travel date, departure date, ~date | Date | the day of the flight
leaves | time | departure time, takeoff | Dep, STD | the time the flight leaves
lands | time | arrival time, landing time | Arr | the time the flight lands
seat | #1#A;2#F;3#C | seat, seat number | Seat | the passenger's seat
gate | #B1#;D#;A2# | gate, boarding gate | Gate | the gate for boarding
fare | money | fare, ticket price | Paid | the price of the ticket
> Flight {flight} leaves {origin} at {leaves}.
> You reach {destination} at {lands}.
> Booking {booking} is for {day} and cost {fare}.
> Go to gate {gate}; you sit in {seat}.
? cabin class, travel class | Cabin | the class of travel
- economy | The upgrade to business failed, so you stay in economy.
- business | You were moved up from economy to business.
- first | Welcome to first class.""",
    "guest": """
# Reservation | Guest Folio
hotel | =Hotel Marisol/Kingsway Inn/Park Lodge/Azure Bay Resort/Old Mill House | hotel,
    accommodation | Property | the hotel that is booked
checkin | date | check-in date, arrival date | Arrive, In | the first day of the stay
checkout | date | check-out date, departure date | Depart, Out | the last day of the stay
room | %101-950 | room number, room | Rm | the number of the room
adults | %2-6 | number of guests, party size | Pax, Persons | the number of people staying
nightly | money | nightly rate, price per night | Rate | the price of a night
prepaid | money | deposit, prepayment | Paid ahead | the sum paid in advance
> {hotel} expects you from {checkin} to {checkout}.
> Room {room} is made up for {adults} people.
> Each night costs {nightly}[/; we hold {prepaid} in advance].
? breakfast included, with breakfast | Breakfast | Is breakfast included?
- true | Breakfast is on us.
- false | The rate does not cover breakfast.""",
    "owner": """
# Workshop Job Card | Vehicle Inspection
make | =Toyota/Ford/Hyundai/Volvo/Skoda/Tata/Renault | make, car brand, manufacturer | Make |
    the maker of the vehicle
paint | color | colour, vehicle color | Paint | the colour of the vehicle
plate | plate | licence plate, registration plate | Reg, Rego | the number plate
vin | ##??##?#??######## | vin, chassis number | Chassis | the vehicle identification number
built | %1998-2025 | model year, year built | Year | the year the vehicle was made
odometer | %9000-240000 km | mileage, odometer reading | Odo | the distance driven
parts | *=brake pads/oil filter/timing belt/wiper blades/spark plugs/battery/clutch | parts
    replaced, new parts | Fitted | the parts that were replaced
mechanic | person | mechanic, technician | Work by | the person who did the work
labour | money | labour cost, labor charge | Labour | the charge for the work
> The {paint} {make}, plate {plate}, came in with {odometer} on the clock.
> {mechanic} replaced the {parts}.
> It was built in {built}.
> The work itself costs {labour}.
? passed inspection, roadworthy | Passed | Did the vehicle pass?
- true | The test found no faults.
- false | It did not pass the test.""",
    "student": """
# Enrolment Form | Academic Record
roll | code | student id, roll number | Matric No | the student's number
school | school | institution, college | Enrolled at | the place of study
major | =Economics/Civil Engineering/Nursing/Fine Art/Computer Science/Law | major, field of
    study | Programme | the subject studied
courses | *#CS1##;MATH2##;BIO-3##;ENG 1## | course codes, modules | Units | the courses taken
gpa | #3.##;2.## | gpa, grade average | Average | the average grade
tutor | person | advisor, tutor | Mentor | the student's academic advisor
tuition | fortune | tuition, course fees | Fees | the cost of study
grant | money | scholarship, bursary amount | Award | the grant the student receives
> They read {major} at {school} under {tutor}.
> This term they take {courses}.
> Fees of {tuition} are offset by an award of {grant}.
> Student {roll} averages {gpa}.""",
    "subscriber": """
# Utility Statement | Energy Bill
account | code | account number, customer number | Acct | the number of the account
meter | code | meter number, meter id | Meter | the number of the meter
before | %10000-19000 | previous reading, opening reading | Last read | the earlier meter
    reading
now | %19001-21000 | current reading, closing reading | This read | the latest meter reading
usage | %90-1900 kWh | consumption, energy used | Used | the energy used
plan | =Saver Plus/Night Owl/Fixed 24/Green Flex | tariff, plan name | Plan | the price plan
owed | money | amount due, balance owed | Please pay | the amount to pay now
last | money | last payment, previous payment | Received with thanks | the amount paid last time
due | date | due date, payment deadline | Pay by | the last day for payment
> Meter {meter} went from {before} to {now}.
> You used {usage} on {plan}.
> Thanks for the {last} you sent; {owed} is now payable by {due}.""",
    "applicant": """
# Visa Application | Entry Permit Request
passport | #?########;??####### | passport number, travel document number | Passport | the
    number of the passport
nation | =Indian/Brazilian/Polish/Kenyan/Canadian/Korean/Irish | nationality, citizenship |
    National status | the applicant's nationality
birthplace | city | place of birth, birthplace | Born in | the town where the applicant was born
granted | date | passport issue date, date of issue | Issued | the day the passport was issued
lapses | date | expiry date, valid until | Expires | the day the passport expires
stay | days | length of stay, visit duration | Staying for | the length of the visit
sponsor | party | sponsor, host | Invited by | the one who sponsors the visit
visited | *country | countries visited, travel history | Been to | the countries visited before
> Passport {passport} was issued on {granted} and runs out on {lapses}.
> The applicant, a native of {birthplace}, holds {nation} citizenship.
> {sponsor} invites them for {stay}.
> Earlier trips took in {visited}.
? marital status, civil status | Marital status | whether the applicant is married
- single | The applicant has never married.
- married | The applicant travels with a spouse.
- divorced | The marriage ended in court.""",
}

FORMS = [parse("form", 0.35, COMMON.replace("$", role) + own) for role, own in SORTS.items()]
