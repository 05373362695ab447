"""Web pages and e-mail."""

import base64
import datetime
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
        ("<del>$89</del> <s>$70</s> <b style='text-decoration: line-through'>9</b> $64", "$64"),
        ("<table><tr><td>a<td style='text-decoration:line-through'>b<td>c</table>", "a\t\tc"),
        (
            "<style>a:hover, .sale .old {text-decoration: line-through} i {vertical-align: super}"
            "</style><p class=sale><b class='x old'>$89</b> <a>$64<i>50</i></a><p class=old>$5",
            "$64.50\n\n$5",
        ),
        ("£60<sup>1</sup> a site<p><sup>1</sup>Net", "£60 [1] a site\n\n[1] Net"),
        ("1.299<sup>95</sup> € or 9,<sup>50</sup> €", "1.299,95 € or 9,50 €"),
        ("$4.50<sup>12</sup> in 2020<sup>13</sup>", "$4.50 [12] in 2020 [13]"),
        ("$45<sup>1,2</sup> or $9<sup>(3)</sup>", "$45 [1,2] or $9 [3]"),
        ("2<sup>nd</sup>, 8 m<sup>2</sup>, 3×10<sup>6</sup>", "2nd, 8 m², 3×10⁶"),
        ("3<sup>1</sup>/<sub>2</sub> in", "3 1/2 in"),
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


def test_the_body_is_read_once_and_attachments_follow():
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
    document = read_stream(io.BytesIO(bytes(mail)), "a.eml")
    assert (document.unread, document.date) == (
        ("attachment sums.xlsx",),
        datetime.date(2026, 3, 3),
    )


def test_an_attachment_that_cannot_be_read_is_named_with_the_reason():
    mail, (kind, data) = message(), pdf(encrypt="secret")
    mail.add_attachment(data, **kind, filename="bill.pdf")
    document = read_stream(io.BytesIO(bytes(mail)), "a.eml")
    assert document.text.endswith("marca.\n\nAttachment, not read: bill.pdf")
    assert document.unread[0].startswith("attachment bill.pdf: this PDF is encrypted.")


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("iso-2022-kr", "iso2022_kr", "청구서"),
        ("hz-gb-2312", "hz", "发票"),
        ("windows-874", "cp874", "ใบแจ้งหนี้"),
        ("gb2312", "gbk", "發票"),
        ("ks_c_5601-1987", "cp949", "똠 청구서"),
    ],
)
def test_the_charsets_of_old_mail(label, codec, text):
    word = base64.b64encode(text.encode(codec)).decode()
    headers = f"Subject: =?{label}?B?{word}?=\nContent-Type: text/plain; charset={label}\n\n"
    assert read(headers.encode() + text.encode(codec), "a.eml") == f"Subject: {text}\n\n{text}"


def test_an_attached_message_in_base64():
    headers = b"Date: never\nContent-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n"
    document = read_stream(io.BytesIO(headers + base64.encodebytes(bytes(message("Hi")))), "a.eml")
    assert document.text == f"Date: never\n\nAttached message:\n\n{HEADERS}\n\nHi"
    assert document.date is None


def test_messages_that_cannot_be_read_whole():
    mail, (kind, data) = message(), pdf(encrypt="secret")
    mail.add_attachment(data, **kind, filename="bill.pdf")
    part = "Content-Type: multipart/mixed; boundary=b{0}\n\n--b{0}\n".format
    for content, problem in [
        ("Content-Type: text/plain; charset=iso-2022-cn\n\nx", "cannot decode iso-2022-cn"),
        (b"not a header\n" + bytes(mail), "damaged"),
        (bytes(mail)[:-200], "cut short"),
        ("Content-Type: application/pkcs7-mime\n\nx", "encrypted"),
        ("".join(map(part, range(30))), "20 levels of nesting"),
        (part(0) + "\nx\n--b0\n" * 1001, "1,000 parts"),
        ("To: " + "a, " * 40_000, "100,000 characters a header"),
    ]:
        with pytest.raises(DataError, match=problem):
            read(content, "a.eml")
