"""Uploads at each limit, at a quarter of it and just past it, under a cap on memory."""

import io
import random
import zipfile
from pathlib import Path

from bench.stress.figures import Figure
from bench.stress.generated import form
from bench.stress.limits import Case, Trial
from bench.stress.processes import ONE_PROCESS, Env, serving
from bench.stress.traffic import word

PACKED, UNPACKED = 100 * 2**20, 500 * 2**20
RELATIONSHIPS = b'<Relationships><Relationship Type="/officeDocument" Target="document.xml"/></Relationships>'
# As in Word's own files, most of it is formatting.
RUN = '<r><rPr><rFonts ascii="Calibri" hAnsi="Calibri"/><sz val="22"/><lang val="en-GB"/></rPr><t>{} </t></r>'


def paragraphs(count: int) -> list[str]:
    rng = random.Random(0)
    words = [word(rng)[: rng.randint(2, 8)] for _ in range(5000)]
    return [" ".join(rng.choices(words, k=80)) + "." for _ in range(count)]


def markdown(size: int) -> tuple[bytes, Env]:
    texts = paragraphs(1000)
    sections = (
        f"## Section {n} – notes\n\n{n} {texts[n % 1000]}\n\n{texts[n % 997]}\n\n" for n in range(size // 800)
    )
    return form(f"{size}.md", "".join(sections).encode()[:size].rpartition(b"\n")[0].ljust(size))


def word_file(size: int) -> tuple[bytes, Env]:
    """It unpacks to exactly this size. A tenth is the text's XML, and the rest a blank bitmap."""
    body = "".join(f"<p>{''.join(map(RUN.format, text.split()))}</p>" for text in paragraphs(20)).encode()
    start, end, packed = b"<document><body>", b"</body></document>", io.BytesIO()
    text = start + body * (size // 10 // len(body)) + end
    megabytes, rest = divmod(size - len(RELATIONSHIPS) - len(text), 2**20)
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        package.writestr("_rels/.rels", RELATIONSHIPS)
        package.writestr("document.xml", text)
        with package.open("picture.bmp", "w") as picture:
            picture.writelines([bytes(2**20)] * megabytes + [bytes(rest)])
    return form(f"{size}.docx", packed.getvalue())


def cases(scale: float = 1) -> list[Case]:
    return [
        Case("100 MB of Markdown", "/documents", markdown, round(PACKED * scale), "100 MB" * (scale == 1)),
        Case("500 MB unpacked", "/documents", word_file, round(UNPACKED * scale), "500 MB" * (scale == 1)),
    ]


def run(folder: Path, scale: float, seed: int) -> list[Figure]:
    with serving(folder, {}, *ONE_PROCESS) as server:
        trial = Trial(server)
        for case, whole in zip(cases(scale), cases(), strict=True):
            trial.measure(case, patience=300)
            if scale != 1:
                trial.past_the_limit(whole)
        return trial.figures()
