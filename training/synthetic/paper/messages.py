"""E-mails and support tickets."""

from training.synthetic.paper.kind import parse

EMAIL = parse(
    "email",
    0.85,
    """
sender | person | sender, author, from | From | the person who wrote the message | Who wrote
    this?
email | email | sender email, reply address, ~email | Reply-To | the sender's e-mail address
recipient | person | recipient, addressee, to | To | the person the message is written to
copied | *email | cc, copied addresses, cc recipients | Cc | the addresses that get a copy
day | date | sent date, date sent, ~date | Sent, Date | the day the message was sent
subject | =Budget review/Plans for next quarter/Quick question/Draft for comments/Office
    move/Supplier shortlist/Follow-up on our call | subject, subject line | Subject, Subj | the
    subject line
files | *file | attachments, attached files, file names | Attached, Encl. | the files sent with
    the message
meeting | date | meeting date, day of the meeting | Meeting on | the day of the meeting | When
    is the meeting?
hour | time | meeting time, ~time | Meeting starts | the time the meeting starts
place | =Room 4B/Harbour Suite/Zoom/Building C/Cafe Lumen/Boardroom 2/Teams | meeting place,
    location, venue | Where | the place of the meeting
guests | *person | attendees, participants | Attending | the people said to be joining the
    meeting
deadline | date | deadline, reply by, due date | Respond by | the day by which an answer is
    needed
budget | fortune | budget, approved spend | Budget | the money available
phone | phone | phone number, callback number, mobile | Mob, Direct | the number to ring
^ guests meeting
> From: {sender} <{email}>¶To: {recipient}¶Subject: {subject}¶
> [Dear/Hi/Hello] {recipient},¶
> Sent: {day}¶Cc: {copied}¶
> [Can we meet/Let's get together/The review is] on {meeting} at {hour}.
> The meeting is no longer on {@date}; it has moved to {meeting}.
> I have booked {place} for us.
> {guests} will join[/, but {@person} cannot come].
> I [have attached/am sending along] {files}.
> [I need your answer by/Please get back to me before] {deadline}.
> We asked for {@fortune} and were given {budget} to spend.
> [Ring me on/You can reach me at] {phone}.
> ¶[Best regards/Thanks/Cheers],¶{sender}¶
! intent, purpose of message | - | what the writer wants
- apology | I am sorry for the mix-up, it was my fault. | Forgive me for missing your call.
- complaint | This is not a thank-you note: the work was sloppy. | I object to how this was
    handled.
- thanks | I mainly wanted to say how grateful I am for your help.
- resignation | I have decided to leave the company. | Please take this as my notice.
= This message is meant only for the named recipient. | If it reached you in error, tell the
    sender and delete it. | Hope your week is going well. | Attachments are scanned for viruses.
    | Think before you print. | Opinions are the author's own and not those of the company.
""",
)

TICKET = parse(
    "ticket",
    0.6,
    """
# Support request | Helpdesk case
ticket | code | ticket id, case number, ticket number | Ticket, Case, Ref | the identifier of
    the ticket
name | person | customer, reporter, requester, ~name | Raised by, Opened by | the person who
    reported the problem
agent | person | assignee, agent, handled by | Owner, Assigned to | the person working on the
    ticket
email | email | email, contact email | E-mail, Contact | the customer's e-mail address
product | product | product, affected product | Item, Model | the product the ticket is about
version | ##.#.#;v#.##;#.#.##-rc# | version, software version, release | Build, Firmware | the
    version in use
system | =Windows 11/macOS 14/Ubuntu 22.04/Android 13/iOS 17/Debian 12 | operating system,
    platform, os | OS, Runs on | the operating system in use
error | #E###;0x8*******;ERR_??_## | error code, fault code | Error, Code shown | the code of
    the error
order | code | order number, order id | Order, Purchase ref | the number of the order
serial | #??########;SN-####-???? | serial number, device serial | S/N | the serial number of
    the device
bought | date | purchase date, date bought | Bought | the day the product was bought
opened | date | date opened, created on, report date | Created, Logged | the day the ticket was
    opened
refund | money | refund amount, amount to refund | Refund | the money asked back
> [Hi, this is/My name is/Message from] {name}.
> I [bought/got] the {product} on {bought}.
> My {product} [shows/stops with] {error}.
> I am following up on case {ticket}, logged {opened}.
> It is version {version} on {system}.
> The order was {order}[ and the label on the device reads {serial}/].
> {agent} from your team is looking into it.
> I paid {@money} in all and ask for {refund} back.
> Write to me at {email}.
! priority, urgency | Priority, Urgency | how urgent the ticket is
- low | No rush at all. | This is not urgent. | Whenever you get round to it is fine.
- medium | Normal priority will do. | It matters, but can wait a few days.
- high | Our whole team is blocked, help us now! | This is not low priority: we lose sales every
    minute.
! status, ticket state | Status, State | where the ticket stands
- open | The case is still open. | It has not been resolved.
- resolved | Update: the fix worked, all sorted.
- on hold | The case is paused until the part arrives.
- cancelled | I withdraw the request.
! sentiment, customer mood, tone | - | how the customer feels
- positive | Your staff have been wonderful. | Honestly I could not be happier with the service.
- negative | I am not at all happy. | Worst service I have ever had.
- neutral | I have no strong feelings, I am just reporting it.
? under warranty, warranty valid | In warranty | Is the product under warranty?
- true | The warranty still has months to run.
- false | The warranty ran out. | It is no longer covered by the guarantee.
= Please keep the ticket number in the subject line. | An agent will be assigned shortly. | Have
    your order number and serial number ready. | Do not send passwords by e-mail. | Many error
    codes are explained in our help centre. | Type your reply above this line.
""",
)
