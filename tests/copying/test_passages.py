import pytest

from autograder.copying.passages import code_passages, defined_in, prose_passages

CODE = """def gaps(values):
    low = min(values)
    high = max(values, default=0.5)
    if low < 0: print('below', low)
    return [(v - low) / high for v in values]"""
DISGUISED = '''def steps(xs):
  """My own."""
  max_ = max(
      xs,  # all of them
      default=.50,
  ); least=min(xs)
  if (least < 0):
    print("below", least)
  return [(x-least)/max_ for x in xs]'''


def prints(code):
    return {each for p in code_passages(code, defined_in(code), set()) for each in p.prints}


def test_names_comments_order_and_layout_do_not_count():
    assert prints(CODE) == prints(DISGUISED) != prints(CODE.replace("min", "sum"))


@pytest.mark.parametrize("slip", [("values):", "values)"), ("low)", "low"), ("'below'", "'below")])
def test_a_syntax_error_hides_little(slip):
    assert len(prints(CODE.replace(*slip)) & prints(CODE)) > 0.7 * len(prints(CODE))


def test_a_proof_is_read_line_by_line():
    proof = 'p = """\nA = sum(r_k) / n  by accuracy\n  <= n_j / n by commonest  # nice\n"""'
    assert [p.lines for p in code_passages(proof, set(), {"p"})] == [range(1, 2), range(2, 3)]
    assert prints(proof) == prints(r"q = 'A=sum(r_k)/n by accuracy\n<=n_j/n by commonest'")


def test_prose_may_be_wrapped_and_ordered_anew():
    first = prose_passages("One huge value drags the mean away. The median stays at 2.5!")
    second = list(prose_passages("the median stays\nat 2.5.\nOne HUGE value, drags the mean away"))
    assert {p.prints for p in first} == {p.prints for p in second}
    assert [p.lines for p in second] == [range(2), range(2, 3)]


@pytest.mark.parametrize("text", ["", "(((", ")", '"""', "\\", ": ;", "\0\ud800", "if :", "1_.e"])
def test_any_text_can_be_read(text):
    prints(text)
    list(prose_passages(text))
