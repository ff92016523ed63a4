"""Turns Unicode, LaTeX and Python spellings into the plain ones that the parser reads."""

import re
import unicodedata

# Between plain quotes, Python takes the start of `\frac` or `\bar` for a control character.
ESCAPED = {
    r"\f(?=rac)": r"\\f",
    r"\x08(?=ar|ig|egin|lacksquare|ecause)": r"\\b",
    r"\t(?=imes|ext|frac|herefore)": r"\\t",
    r"\r(?=ight)": r"\\r",
    r"\x07": r"\\a",
    r"(?<=[{(]\w)( ?)\n(?=eq?\b)|(?<=for \w)( ?)\n(?=eq?\b)": r" \\n",
}
SIGNS = {"==": "=", "≤": "<=", "⩽": "<=", "≦": "<=", "≥": ">=", "⩾": ">=", "≧": ">=", "≠": "!="}
SIGNS |= {"**": "^", "−": "-", "–": "-", "÷": "/", "⁄": "/", "∕": "/", "⇒": "=>", "⟹": "=>"}
SIGNS |= dict.fromkeys("×·⋅∙∗•", "*") | dict.fromkeys("Σ∑", " Σ") | dict.fromkeys("$&`", "")
SIGNS |= {"np.sum": "sum", "∴": "so ", "∵": " since ", "∀": " for all ", "—": " -- "}
COMMANDS = {"sum": " Σ", "Sigma": " Σ", "cdot": "*", "times": "*", "div": "/", "ne": "!="}
COMMANDS |= {"neq": "!=", "lt": "<", "gt": ">", "implies": "=>", "Rightarrow": "=>", "in": " in "}
COMMANDS |= dict.fromkeys(("le", "leq", "leqslant"), "<=") | {"forall": " for all "}
COMMANDS |= dict.fromkeys(("ge", "geq", "geqslant"), ">=") | {"therefore": "so "}
COMMANDS |= dict.fromkeys(("frac", "dfrac", "tfrac"), " \\frac ")
COMMANDS |= dict.fromkeys(("limits", "nolimits", "displaystyle", "left", "right"), "")
COMMANDS |= dict.fromkeys(("big", "Big", "bigg", "Bigg", "bigl", "bigr", "Bigl", "Bigr"), "")
COMMANDS |= dict.fromkeys(("quad", "qquad", "qed", "square", "blacksquare"), " ")


def with_backslashes(proof: str) -> str:
    for eaten, restored in ESCAPED.items():
        proof = re.sub(eaten, restored, proof)
    return proof


def in_plain_spelling(line: str) -> str:
    line = re.sub("[⁰¹²³⁴-⁹ⁿᴷ]+", lambda found: f"^{found[0]} ", line)
    line = re.sub("[₀-₉ₐ-ₜᵢ-ᵥⱼ₌]+", lambda found: f"_{{{found[0]}}}", line)
    line = re.sub("[¼-¾⅐-⅞]", lambda found: f"({found[0]})", line)
    line = re.sub(r"(\w)[\u0304\u0305]", r" \1bar ", unicodedata.normalize("NFD", line))
    line = " ".join(unicodedata.normalize("NFKC", line).split())
    line = re.sub(r"\\(begin|end)\{\w+\*?\}|\\[][()]|\\[,;:! ]|\\+\s*$", " ", line)
    line = re.sub(r"\\(?:text|textrm|mathrm|mathit|operatorname)\s*\{([^{}]*)\}", r"\1", line)
    line = re.sub(r"\\(?:bar|overline)\s*(?:\{\s*(\w)\s*\}|(\w))", r" \1\2bar ", line)
    line = re.sub(r"\\([A-Za-z]+)", lambda found: COMMANDS.get(found[1], found[0]), line)
    for spelling, standard in SIGNS.items():
        line = line.replace(spelling, standard)
    line = re.sub(r"\\(?=[_{}])", "", line)
    return re.sub(r"_\{\s*(\w+)\s*\}", r"_\1 ", line).strip()
