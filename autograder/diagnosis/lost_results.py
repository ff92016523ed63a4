"""Point to a line that throws its result away, whatever else is said of a wrong answer."""

import ast

from .evidence import OwnCode

# None of these works in place unless it is told to. Names such as `drop` and `shift` are left out,
# since a class of the course's own could well use them for a method that does.
MAKE_A_COPY = {
    *("astype", "drop_duplicates", "dropna", "ffill", "fillna", "reindex", "reset_index"),
    *("set_index", "sort_index", "sort_values", "reshape", "lower", "upper", "strip"),
}


def with_lost_result(explanation: str, code: OwnCode) -> str:
    nodes = list(ast.walk(code.tree))
    own_methods = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    for line in nodes:
        match line:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), method), _, keywords)):
                if method not in MAKE_A_COPY - own_methods:
                    continue
                if any(keyword.arg in ("inplace", None) for keyword in keywords):
                    continue
                uses = [n.lineno for n in nodes if isinstance(n, ast.Name) and n.id == name]
                quote = code.quoted(line.lineno)
                if max(uses) > (line.end_lineno or 0) and quote not in explanation:
                    return (
                        f"`{method}` gives back a new value and leaves `{name[:60]}` as it was. "
                        f"This line does not keep that value.\n{quote}\n{explanation}"
                    )
    return explanation
