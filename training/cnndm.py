"""CNN/DailyMail: 10,000 articles of the test split with their highlights, lower-cased, tokenised.

Source: github.com/priyankmodiPM/Abstractive-Summarization, commit d404712. Articles 0 to 8,999 are
the training part and the rest the test part, so scores do not compare with published ones. A
summary has one highlight a line.
"""

from pathlib import Path

from training.rows import Rows, main

FIRST_TEST = 9000


def cnndm(corpus: Path) -> dict[str, Rows]:
    rows = []
    for article in sorted((corpus / "articles").glob("*_article.txt")):
        number = article.name.removesuffix("_article.txt")
        reference = corpus / "reference" / f"{number}_reference.txt"
        text, summary = (file.read_text(encoding="utf-8").strip() for file in (article, reference))
        rows.append({"id": number, "text": text, "summary": summary})
    return {
        "train": [row for row in rows if int(row["id"]) < FIRST_TEST],
        "test": [row for row in rows if int(row["id"]) >= FIRST_TEST],
    }


if __name__ == "__main__":
    main(cnndm, __doc__)
