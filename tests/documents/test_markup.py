"""Web pages and e-mail."""

import io
from email.message import EmailMessage

import pytest
from reportlab.pdfgen.canvas import Canvas

from genie import DataError
from genie.documents.reading import read_stream

HEADERS = "From: Łucja <l@example.com>\nDate: Tue, 03 Mar 2026 09:00:00 +0100\nSubject: Zapłata"


def read(content, name):
    return read_stream(
        io.BytesIO(content.encode() if isinstance(content, str) else content), name
    ).text


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("<title>Bill</title><style>p{}</style><script>x</script><p>a<!-- b -->", "Bill\n\na"),
        (
            "<p>To\n  <b>Br</b>ixa &amp; <i>Co</i><br>Oslo<p>9&nbsp;€",
            "To Brixa & Co\nOslo\n\n9\xa0€",
        ),
        ("<table><tr><th>a<th>b<th>c<tr><td><p>d<p>e<td><td>f</table>", "a\tb\tc\nd e\t\tf"),
        (
            "<table><tr><td>x<td><table><tr><td>a<td>b<tr><td>c<td>d</table></table>",
            "x\na\tb\nc\td",
        ),
        ("<table><tr><td>a<br>b</table>", "a\nb"),
        ("<table><td>a<td>b</table>", "a b"),
        ("<ol start=4><li>a<li>b</ol><pre>c  d\ne</pre>", "4. a\n5. b\n\nc  d\ne"),
        ("<ol><li><p>a</p></li></ol>", "1. a"),
        ("<p hidden>a</p><div style='display: none'><p>b</div>c<iframe src=x></iframe>", "c"),
        ("Name<input value=Ann><input type=hidden value=x>", "Name Ann"),
        ("<input type=checkbox checked>a<select><option>b<option selected>c</select>", "☒ a c"),
        ("<html><body>a</body></html><p>b", "a\n\nb"),
        ("<?xml version='1.0' encoding='latin-1'?><html><body>é</body></html>", "é"),
        (b"<meta charset=windows-1250><p>\xe8", "č"),
        ("<div>" * 1500 + "a", "a"),
        ("<!-- nothing -->", ""),
        ("", ""),
    ],
    ids=lambda value: value[-10:],
)
def test_a_page_gives_what_a_browser_shows(page, text):
    assert read(page, "a.html") == text


def test_a_deep_page_is_refused_and_not_cut():
    with pytest.raises(DataError, match="2,000 levels of nesting"):
        read("<div>" * 2001 + "a", "a.html")


def message(body="Płatne do 3 marca.", **options):
    mail = EmailMessage()
    mail["Received"] = "by example.com; Mon, 02 Mar 2026 08:00:00 +0100"
    for line in reversed(HEADERS.split("\n")):
        key, value = line.split(": ")
        mail[key] = value
    mail.set_content(body, **options)
    return mail


def pdf(**options):
    canvas = Canvas(io.BytesIO(), **options)
    canvas.drawString(72, 600, "Total 9.00")
    return {"maintype": "application", "subtype": "octet-stream"}, canvas.getpdfdata()


@pytest.mark.parametrize(
    "options", [{}, {"cte": "base64"}, {"cte": "quoted-printable", "charset": "iso-8859-2"}]
)
def test_headers_then_body(options):
    data = bytes(message(**options))
    for saved in data, data.replace(b"\n", b"\r\n"), b"\xef\xbb\xbf" + data:
        assert read(saved, "a.eml") == f"{HEADERS}\n\nPłatne do 3 marca."


def test_raw_headers_and_flowed_lines():
    kind = "Content-Type: text/plain; charset=cp1250; format=flowed; delsp=yes"
    data = f"{HEADERS}\n{kind}\n\nPłat \nne\n-- \nŁ".encode("cp1250")
    assert read(data, "a.eml") == f"{HEADERS}\n\nPłatne\n-- \nŁ"


def test_the_body_is_read_once_and_attachments_follow(caplog):
    mail, (kind, data) = message("See it in a browser."), pdf()
    mail.add_alternative("<p>Dear <b>Ann</b>", subtype="html")
    mail.get_payload(1).add_related(b"logo", "image", "png", cid="<1>")
    mail.add_attachment(data, **kind, filename="bill.PDF")
    mail.add_attachment("a;b", subtype="csv", filename="łódź.csv")
    mail.add_attachment(b"PK\3\4", **kind, filename="sums.xlsx")
    mail.add_attachment(message("Earlier"))
    assert read(bytes(mail), "a.eml").split("\n\n") == [
        *(HEADERS, "Dear Ann", "Attachment: bill.PDF\nTotal 9.00"),
        *("Attachment: łódź.csv\na;b", "Attachment, not read: sums.xlsx"),
        *("Attached message:", HEADERS, "Earlier"),
    ]
    assert caplog.messages == [
        "a.eml: 'sums.xlsx' was not read. Save it as a file of its own to extract from it."
    ]


def test_messages_that_cannot_be_read_whole():
    mail, (kind, data) = message(), pdf(encrypt="secret")
    mail.add_attachment(data, **kind, filename="bill.pdf")
    part = "Content-Type: multipart/mixed; boundary=b{0}\n\n--b{0}\n".format
    for content, problem in [
        (bytes(mail), "attachment bill.pdf: this PDF is encrypted"),
        (b"not a header\n" + bytes(mail), "damaged"),
        (bytes(mail)[:-200], "cut short"),
        ("Content-Type: application/pkcs7-mime\n\nx", "encrypted"),
        ("".join(map(part, range(30))), "20 levels of nesting"),
        (part(0) + "\nx\n--b0\n" * 1001, "1,000 parts"),
        ("To: " + "a, " * 40_000, "100,000 characters a header"),
    ]:
        with pytest.raises(DataError, match=problem):
            read(content, "a.eml")
