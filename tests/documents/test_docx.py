"""Word documents: every place that holds text."""

import io
import zipfile

import docx
import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from genie import DataError
from genie.documents.reading import read_stream

SPACES = nsdecls("w", "r", "a", "dgm") + ' xmlns:mc="urn:compatibility"'


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def read(document):
    data = document if isinstance(document, bytes) else saved(document)
    return read_stream(io.BytesIO(data), "a.docx").text


def holding(xml, document=None):
    document = document or docx.Document()
    document.element.body[:0] = list(parse_xml(f"<w:body {SPACES}>{xml}</w:body>"))
    return document


def link(document, name, kind, content):
    part = Part(PackURI(f"/word/{name}"), "text/xml", content.encode(), document.part.package)
    return document.part.relate_to(part, kind)


def run(text, settings=""):
    return f'<w:r><w:rPr>{settings}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(text, settings=""):
    return f"<w:p><w:pPr>{settings}</w:pPr>{run(text)}</w:p>"


def test_tables_headers_footers_and_comments_in_order():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Brixa Ltd"
    document.sections[0].footer.paragraphs[0].text = "IBAN NO93"
    document.add_comment(document.add_paragraph("Before\tit").runs, "Check this")
    table = document.add_table(2, 3)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "Item"
    table.cell(0, 2).text = "Price"
    table.cell(1, 0).text, table.cell(1, 2).text = "Nut\nM8", "9.00"
    document.add_page_break()
    document.add_paragraph("After")
    assert read(document) == (
        "Brixa Ltd\n\nBefore\tit\nItem\tPrice\nNut M8\t\t9.00\n\n\nAfter\n\nIBAN NO93\n\n"
        "Comment: Check this"
    )


BOX = f"<w:txbxContent>{paragraph('boxed')}</w:txbxContent>"
SHOWN = "<w:vanish w:val='0'/>"
RAISED = "<w:vertAlign w:val='superscript'/>"
SYMBOL = "<w:rFonts w:ascii='Symbol'/>"
CELL = f"<w:tc>{paragraph('a')}</w:tc>"
CONTROL = "<w:sdt><w:sdtPr>{}</w:sdtPr><w:sdtContent>{}</w:sdtContent></w:sdt>".format
TABLE = "<w:tbl><w:tr>{}</w:tr></w:tbl>".format


@pytest.mark.parametrize(
    ("xml", "text"),
    [
        (f"<w:p><w:del>{run('30')}</w:del><w:ins>{run('60')}</w:ins>{run(' d')}</w:p>", "60 d"),
        (f"<w:p><w:moveFrom>{run('a')}</w:moveFrom><w:moveTo>{run('b')}</w:moveTo></w:p>", "b"),
        (paragraph("jo", "<w:rPr><w:del/></w:rPr>") + paragraph("ined"), "joined"),
        (TABLE(f"<w:trPr><w:del/></w:trPr>{CELL}") + paragraph("b"), "b"),
        (TABLE(CELL + CONTROL("", CELL)), "a\ta"),
        (TABLE(f"{CELL}<w:tc>{TABLE(CELL * 2)}</w:tc>"), "a\na\ta"),
        (CONTROL("", paragraph("Ann")) + CONTROL("<w:showingPlcHdr/>", paragraph("Click")), "Ann"),
        (f"<w:p>{run('a', '<w:vanish/>')}{run('b', SHOWN)}</w:p>", "b"),
        (f"<w:p>{run('30', '<w:strike/>')}{run('60', '<w:dstrike/>')}{run('90')}</w:p>", "90"),
        (f"<w:p>{run('EUR 975')}{run('1', RAISED)}{run('.')}</w:p>", "EUR 975 [1]."),
        (f"<w:p>{run('$34')}{run('9', RAISED)}{run('5', RAISED)}</w:p>", "$34.95"),
        (f"<w:p><w:r><w:sym w:font='Symbol' w:char='F02D'/></w:r>{run('5')}</w:p>", "-5"),
        (f"<w:p>{run(chr(0xF02D) + '5 m', SYMBOL)}{run('m')}</w:p>", "-5 μm"),
        (f"<w:p><w:r><w:instrText>DATE</w:instrText></w:r>{run('3 May')}</w:p>", "3 May"),
        (f"<w:p>{run('A')}<w:r><w:noBreakHyphen/><w:softHyphen/></w:r>{run('1')}</w:p>", "A-1"),
        ("<w:p><w:checkBox><w:default w:val='0'/><w:checked/></w:checkBox></w:p>", "☒"),
        ("<w:p><w:r><w:sym w:font='Wingdings' w:char='F0A8'/></w:r></w:p>", "☐"),
        (
            "<w:p><w:ddList><w:result w:val='1'/><w:listEntry w:val='a'/>"
            "<w:listEntry w:val='b'/></w:ddList></w:p>",
            "b",
        ),
        (
            f"<w:p>{run('a')}<mc:AlternateContent><mc:Choice>{BOX}</mc:Choice>"
            f"<mc:Fallback>{BOX}</mc:Fallback></mc:AlternateContent></w:p>",
            "a\nboxed",
        ),
    ],
    ids=lambda value: value[-10:],
)
def test_the_text_is_what_word_shows(xml, text):
    assert read(holding(xml)) == text


def test_notes_diagrams_and_pasted_files():
    document = docx.Document()
    notes = f"<w:footnote w:id='0'><w:p/></w:footnote><w:footnote w:id='7'>{paragraph('Net')}"
    notes = f"<w:footnotes {SPACES}>{notes}</w:footnote></w:footnotes>"
    link(document, "footnotes.xml", RELATIONSHIP_TYPE.FOOTNOTES, notes)
    link(document, "sheet.xlsx", RELATIONSHIP_TYPE.PACKAGE, "")
    shapes = f"<dgm:dataModel {SPACES}><a:p><a:r><a:t>Chief</a:t></a:r></a:p></dgm:dataModel>"
    diagram = link(document, "data.xml", RELATIONSHIP_TYPE.DIAGRAM_DATA, shapes)
    page = link(document, "page.html", RELATIONSHIP_TYPE.A_F_CHUNK, "<b>Pasted</b>")
    xml = f"<w:p>{run('9.00')}<w:r><w:footnoteReference w:id='7'/></w:r></w:p>"
    xml += f"<w:altChunk r:id='{page}'/><dgm:relIds r:dm='{diagram}'/>"
    link(document, "chart1.xml", RELATIONSHIP_TYPE.CHART, "")
    whole = read_stream(io.BytesIO(saved(holding(xml, document))), "a.docx")
    assert whole.text == "9.00 [1]\nPasted\n\nChief\n\n[1] Net"
    assert whole.unread == ("embedded file sheet.xlsx", "chart chart1.xml")


def test_clauses_get_their_numbers():
    document = docx.Document()
    levels = "".join(
        f"<w:lvl w:ilvl='{n}'><w:start w:val='1'/><w:numFmt w:val='{style}'/>"
        f"<w:lvlText w:val='{text}'/></w:lvl>"
        for n, (style, text) in enumerate([("upperRoman", "%1."), ("lowerLetter", "%1(%2)")])
    )
    again = "<w:lvlOverride w:ilvl='0'><w:startOverride w:val='9'/></w:lvlOverride>"
    lists = f"<w:abstractNum w:abstractNumId='90'>{levels}</w:abstractNum>" + "".join(
        f"<w:num w:numId='{key}'><w:abstractNumId w:val='90'/>{override}</w:num>"
        for key, override in [(90, ""), (91, again)]
    )
    document.part.numbering_part.element.extend(parse_xml(f"<w:x {SPACES}>{lists}</w:x>"))
    xml = "".join(
        paragraph("x", f"<w:numPr><w:ilvl w:val='{level}'/><w:numId w:val='{key}'/></w:numPr>")
        for key, level in [(90, 0), (90, 1), (90, 1), (90, 0), (90, 1), (91, 0), (91, 0)]
    )
    for style in "List Number", "List Bullet":
        document.add_paragraph("x", style)
    labels = ["I.", "I(a)", "I(b)", "II.", "II(a)", "IX.", "X.", "1.", "•"]
    assert read(holding(xml, document)).split("\n") == [f"{label} x" for label in labels]


def test_styles_hide_text():
    document = docx.Document()
    kinds = docx.enum.style.WD_STYLE_TYPE
    document.styles.add_style("Secret", kinds.CHARACTER).font.hidden = True
    document.styles.add_style("Draft", kinds.PARAGRAPH).font.hidden = True
    document.styles.add_style("Note", kinds.PARAGRAPH).base_style = document.styles["Draft"]
    document.add_paragraph("Fee 9").add_run("00", "Secret")
    document.add_paragraph("Fee 7", "Note").add_run("Shown").font.hidden = False
    assert read(document) == "Fee 9\nShown"


def test_a_list_style_gives_its_numbers():
    document = docx.Document()
    level = "<w:lvl w:ilvl='0'><w:start w:val='1'/><w:lvlText w:val='Art. %1'/></w:lvl>"
    lists = "".join(
        f"<w:abstractNum w:abstractNumId='{key}'>{inner}</w:abstractNum>"
        f"<w:num w:numId='{key}'><w:abstractNumId w:val='{key}'/></w:num>"
        for key, inner in [(90, level), (91, "<w:numStyleLink w:val='Articles'/>")]
    )
    document.part.numbering_part.element.extend(parse_xml(f"<w:x {SPACES}>{lists}</w:x>"))
    number = "<w:numPr><w:numId w:val='{}'/></w:numPr>".format
    style = f"<w:style {SPACES} w:styleId='Articles'><w:pPr>{number(90)}</w:pPr></w:style>"
    document.styles.element.append(parse_xml(style))
    assert read(holding(paragraph("x", number(91)) * 2, document)) == "Art. 1 x\nArt. 2 x"


def rewritten(change):
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(saved(holding(paragraph("WORD"))))) as source,
        zipfile.ZipFile(file, "w") as target,
    ):
        for name in source.namelist():
            text = source.read(name)
            target.writestr(name, change(text) if name == "word/document.xml" else text)
    return file.getvalue()


def test_damage_and_limits(monkeypatch):
    def nested(depth):
        inner = b"<w:sdt>" * depth + b"<w:p>", b"</w:p>" + b"</w:sdt>" * depth
        return rewritten(lambda x: x.replace(b"<w:p>", inner[0]).replace(b"</w:p>", inner[1]))

    assert read(nested(250)) == "WORD"
    for data, message in [
        (nested(300), "256 levels of nesting"),
        (nested(1)[:-100], "damaged"),
        (rewritten(lambda _: b"<!DOCTYPE a [<!ENTITY b 'c'>]><document>&b;</document>"), "damaged"),
        (rewritten(lambda _: b"<workbook/>"), "no DOCX"),
    ]:
        with pytest.raises(DataError, match=message):
            read(data)
    monkeypatch.setattr("genie.documents.limits.MAX_UNPACKED", 1000)
    with pytest.raises(DataError, match="1,000 bytes unpacked"):
        read(nested(2))
