import contextlib
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from groundling.maths.compare import equal, is_worked_out
from groundling.maths.evaluate import evaluate
from groundling.maths.parse import read
from groundling.maths.scan import chains
from groundling.maths.tree import MathError
from groundling.maths.units import convert, read_unit, units_at


@pytest.mark.parametrize(
    "spellings",
    [
        [
            "26",
            "26.0",
            "twenty-six",
            "Twenty six",
            "11010_2",
            "26_{10}",
            "11010₂",
            "0x1A",
            "1A_{16}",
            "2.6e1",
        ],
        ["2000", "2,000", "2{,}000", r"2\,000", "two thousand", r"2 \times 10^{3}", "2×10³", "2*10**3"],
        ["3/8", "0.375", ".375", r"\frac{3}{8}", r"\dfrac38", "⅜", "three eighths", "37.5%", r"{3 \over 8}"],
        ["1.5", "1 1/2", r"1\frac{1}{2}", "1½", "one and a half", "one point five"],
        ["105", "one hundred and five", "a hundred five"],
        ["-4", "−4", "-2^2", "minus four", "(-64)^(1/3)", r"\sqrt[3]{-64}", "-|1-5|"],
        ["512", "2^3^2", "2**9", "8 cubed", "4! * 64/3"],
        [
            "ln(5/4)",
            r"\ln 5-\ln 4",
            r"\ln\left(\dfrac{5}{4}\right)",
            r"\ln|5| - 2\ln 2",
            "log(1.25)",
            r"\log_e 1.25",
        ],
        ["3", r"\log_2 8", r"\log_{10}(1000)", "√9", "square root of 9"],
        ["5k/12", r"\frac{5k}{12}", r"\frac{5}{12}k", "k*5/12", "2k/3 - k/4"],
        ["1/3(e^(-3)-e^(-15))", r"\frac{e^{-3}-e^{-15}}{3}", "(exp(-3) - e^-15)/3"],
        ["(x+1)^2", "x² + 2x + 1", "(x+1)(1+x)"],
        ["sin(2x)", r"2\sin x\cos x", "2sinx cosx", r"\sin 2x"],
        ["1", r"\sin^2\theta + \cos^2(θ)", r"2\cos 60^\circ", "tan(45°)"],
        ["pi/4", r"\tan^{-1} 1", "arctan(1)", "π/4", "45 degrees"],
        ["(-1)^n", r"\cos(n\pi)", "cos(n pi)", "cos(npi)"],
        ["0", r"\sin(n\pi)", "sqrt(2)^2 - 2", r"e^{i\pi} + 1"],
        ["2+3i", "2 + 3j", r"2+\sqrt{-9}", "i(3-2i)"],
        ["rho*g*h_1", r"\rho g h_{1}", "ρgh₁"],
        [
            "[0, 12, -4]",
            "(0,12,-4)",
            "[0 12 -4]",
            "[[0],[12],[-4]]",
            "[0; 12; -4]",
            "(0, 12, -4)^T",
            "⟨0, 12, −4⟩",
        ],
        ["[1, 100, 2]", "[1,100,2]", r"\begin{bmatrix}1 \\\ 100\\ 2\\\end{bmatrix}", "[2, 200, 4]/2"],
        [
            "[[1,2],[3,4]]",
            "[1 2; 3 4]",
            r"\left(\begin{array}{cc}1&2\\3&4\end{array}\right)",
            "[1,0;0,1][1,2;3,4]",
        ],
        ["7", r"\begin{pmatrix}1\\3\\-2\end{pmatrix}\cdot\begin{pmatrix}0\\3\\1\end{pmatrix}"],
    ],
    ids=lambda spellings: spellings[0],
)
def test_spellings_of_one_value(spellings):
    assert [text for text in spellings if not equal(read(spellings[0]), read(text))] == []


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("1.6e-19", "1.7e-19"),
        ("10^20", "10^20 + 1"),
        ("x", "y"),
        ("(-1)^x", "cos(x pi)"),
        ("sin(n pi/2)", "0"),
        ("[1,2]", "[2,1]"),
        ("[1,2,3,4]", "[1,2;3,4]"),
        ("1/0", "1/0"),
    ],
)
def test_different_values(a, b):
    assert not equal(read(a), read(b))


@pytest.mark.parametrize(
    "text",
    [
        "9**9**9",
        "9^9^9^9",
        "1000!",
        "1/0",
        "ln 0",
        "exp(1e9)",
        '__import__("os")',
        "1+" * 10_000 + "1",
        "(" * 999,
        "",
    ],
    ids=lambda text: text[:20],
)
def test_what_has_no_value_is_refused(text):
    with pytest.raises(MathError):
        evaluate(read(text))


@pytest.mark.parametrize(
    ("text", "done"),
    [
        ("3/8", True),
        ("ln 5 - ln 4", True),
        ("2^(1/2)", True),
        ("52/2", False),
        ("1/2 - 1/8", False),
        ("4[0,3]", False),
    ],
)
def test_worked_out_or_still_to_do(text, done):
    assert is_worked_out(read(text)) is done


@pytest.mark.parametrize(
    ("written", "amount", "unit"),
    [
        (r"2\,\text{kJ}$ of work", 2000, "J"),
        ("2 kilojoules in all", 2000, "N m"),
        (r"2\ \mathrm{km\,h^{-1}}", Fraction(5, 9), "m/s"),
        ("2 metres per second squared", 200, "cm/s²"),
        (r"2^\circ\text{C}", Fraction("275.15"), "K"),
        (r"2\,\mu\text{F}", 2000, "nF"),
        ("2 kg", None, "J"),
    ],
)
def test_units(written, amount, unit):
    found = next(filter(None, map(read_unit, units_at(written, 1))))
    assert convert(Fraction(2), found, read_unit(unit)) == amount


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("I think 16 + 8 = 24, so it is **24**.", [["16 + 8", "24"], ["24"]]),
        ("It costs $2.50 x 4 = $10 a day", [["2.50 x 4", "10"]]),
        ("Use a step-by-step way (with 2x + 1 on the x-axis)", [["2x + 1"], ["x"]]),
        ("- 5 apples\n- then F = ma", [["5"], ["F", "ma"]]),
        ("$$\\begin{aligned}y &= 1+2 \\\\ &= 3 \\\\ z &= 4\\end{aligned}$$", [["y", "1+2", "3"], ["z", "4"]]),
        ("(a) 7 (seven)", [["(a)"], ["7"], ["(seven)"]]),
    ],
)
def test_mathematics_is_found_in_prose(text, found):
    assert [[text[side.start : side.end] for side in chain] for chain in chains(text)] == found


def combined(parts):
    (a, plain_a, tex_a), (b, plain_b, tex_b), op = parts
    if op == "/" and b:
        return a / b, f"({plain_a})/({plain_b})", rf"\frac{{{tex_a}}}{{{tex_b}}}"
    if op == "*":
        return a * b, f"({plain_a})({plain_b})", rf"\left({tex_a}\right) \times \left({tex_b}\right)"
    return a - b, f"{plain_a} - ({plain_b})", rf"{tex_a}-\left({tex_b}\right)"


ARITHMETIC = st.recursive(
    st.integers(-9999, 9999).map(lambda n: (Fraction(n), str(n), f"{n:,}".replace(",", "{,}"))),
    lambda inner: st.tuples(inner, inner, st.sampled_from("-*/")).map(combined),
    max_leaves=8,
)


@pytest.mark.slow
@given(ARITHMETIC)
def test_typed_and_latex_arithmetic_both_read_exactly(case):
    value, typed, latex = case
    assert evaluate(read(typed)) == evaluate(read(latex)) == value
    assert evaluate(chains(f"Then we have ${latex}$ as well.")[0][0].tree) == value


@given(st.integers(0, 10**12))
def test_other_bases(n):
    assert evaluate(read(f"{n:b}_2")) == evaluate(read(f"{n:o}_{{8}}")) == evaluate(read(hex(n))) == n


@given(st.integers(-20, 20), st.integers(-20, 20), st.integers(1, 5))
def test_polynomials_are_compared_by_value(a, b, off):
    product = read(f"(x + {a})(x + {b})")
    assert equal(product, read(f"x^2 + {a + b}x + {a * b}"))
    assert not equal(product, read(f"x^2 + {a + b}x + {a * b + off}"))


PIECES = r"1 0 9e99 2.5 x n e pi sin ln log_ sqrt ! ^ ** * / - + = ( ) [ ] { } | , ; _ _2 $"
PIECES += r" % ° \frac \\ & ½ ² ' two of \begin{bmatrix} \end{bmatrix} \text{ \int \sqrt[0] km"


@pytest.mark.slow
@given(
    st.lists(st.sampled_from([*PIECES.split(), " ", "\n"]), max_size=25).map("".join) | st.text(max_size=30)
)
def test_any_text_is_read_or_refused(text):
    with contextlib.suppress(MathError):
        evaluate(read(text))
    zero = read("0")
    for side in (side for chain in chains(text) for side in chain):
        assert 0 <= side.start <= side.end <= len(text)
        if side.tree:
            assert equal(side.tree, zero) == equal(zero, side.tree)
            assert not (equal(side.tree, zero) and equal(side.tree, read("1")))
