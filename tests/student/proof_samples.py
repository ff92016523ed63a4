"""Proofs as students might write them. A model wrote these, and labelled them."""

import runpy

from tests.support import ROOT

DIGITS = runpy.run_path(ROOT / "source/digits/digits_proofs.py")
PATIENTS = runpy.run_path(ROOT / "source/patients/patients_proofs.py")
DERIVATION, CONSTANT_RULE = DIGITS["DERIVATION"], DIGITS["CONSTANT_RULE"]
BEST_CONSTANT = PATIENTS["BEST_CONSTANT"]

START = "A = sum(r_k) / n by accuracy\n"
END = "= sum(n_k / n * R_k) by recall\n"
WEIGHTED = "A = sum(n_k / n * R_k) by weighted\n"
SHARE = WEIGHTED + "= n_m / n by constant\n"
MOST = "<= n_j / n by commonest\n"
OF_C = "MSE_c = sum((y_i - c)^2) / n by error_of_c\n"
SPLIT = OF_C + "= sum((y_i - ybar)^2) / n + (ybar - c)^2 by mean\n"
FINISH = "= MSE_mean + (ybar - c)^2 by error_of_mean\n>= MSE_mean\n"
THREE_TERMS = OF_C + "= sum((y_i - ybar)^2 + 2(y_i - ybar)(ybar - c) + (ybar - c)^2) / n\n"
NAMED = "= MSE_mean by error_of_mean\n"
LATEX = r"""\begin{align*}
A &= \frac{1}{n} \sum_{k=1}^{K} r_k && \text{by accuracy} \\
  &= \frac1n \sum_k \left( n_k \times R_{k} \right) \quad \text{(by recall)} \\
  &= \sum_k \frac{n_k}{n} R_k
\end{align*}"""

VALID = {
    DERIVATION: [
        START + END,
        START + "A " + END,
        START + "= sum(n_k R_k) / n by recall",
        START + "= sum(n_k / n * R_k) by recall and algebra",
        START + "= sum(n_k / n * R_k) by algebra, recall",
        START + "= sum(n_k / n * R_k) by recall (since r_k = n_k R_k)",
        START + "= sum([n_k / n] * R_k) by the definition of recall.",
        START + "= sum[n_k R_k] / n   [recall]\n= sum((n_k/n)R_k)   (rearranging)",
        START + "= (1/n)sum(n_kR_k)  since recall says so\nQED",
        START + "= 1/n sum(n_k R_k) using recall\n= sum(n_k/n R_k) by linearity of the sum ∎",
        START + "= np.sum(n_k * R_k)\n  / n by recall",
        START + "= sum(n[k] * R[k] for k in range(K)) / n\n   by recall",
        START + "= sum(nk * Rk for k in classes) / n  # recall",
        START + "= sum(n_k * (r_k / n_k)) / n (multiply and divide by n_k)\n" + END,
        START + "= sum(r_k/n_k * n_k/n) by algebra (n_k > 0)\n= sum(R_k n_k / n), by recall",
        START + "= sum(n_k R_k) / sum(n_k) by recall",
        START + "= sum(r_k) / sum(n_k) by n = sum(n_k)\n" + END,
        "Proof:\n1. " + START + "2. " + END + "This is what we wanted.",
        "We start from the definition.\n" + START + "Now bring in the recalls\n" + END,
        "A = Σₖ rₖ / n by accuracy\n= ∑ₖ (nₖ/n)·Rₖ by recall",
        "A = sum_k r_k / n   accuracy\n= sum_k n_k/n R_k   recall",
        "A = sum(r_k) / n = sum(n_k R_k) / n by accuracy, recall",
        "A = sum(r_k)/n by accuracy and recall\n= sum(n_k R_k)/n by accuracy and recall",
        "By accuracy, we have A = sum(r_k) / n.\nUsing recall: A = sum(n_k R_k / n).",
        START + "Since R_k = r_k / n_k, we can replace r_k.\n-----\n" + END,
        "A = sum(r_k) / n by definition\n= sum(n_k R_k) / n by the definition of R_k",
        START + "= sum(r_k / n) by moving n inside\n= sum(n_k R_k / n) by R_k = r_k / n_k",
        "A = sum(r_k) / n by accuracy = sum(n_k / n * R_k) by recall",
        "Goal: A = sum(n_k/n R_k)\n" + START + END,
        "r_k = n_k R_k by recall\n" + START + "= sum(n_k R_k) / n by line 1",
        LATEX,
        LATEX.replace(r"\f", "\f").replace(r"\t", "\t").replace(r"\r", "\r").replace(r"\b", "\b"),
        "sum(n_k / n * R_k) = sum(r_k) / n by recall\n= A by accuracy",
        "A\n== Σ(r_k)/n   By Accuracy.  # the definition\n= (1/n) · sum_k(R_k × n_k) by `recall`",
        START + "sum(n_k / n * R_k) = sum(r_k / n) by recall\nTherefore A = sum(n_k / n * R_k)",
        "n A = sum(r_k) by accuracy\nn A = sum(n_k R_k) by recall\n=> A = sum(n_k R_k) / n",
        "lemma right: r_k = n_k * R_k by recall\n" + START + "= sum(n_k*R_k)/n by lemma right",
        "Lemma 1: r_k = n_k R_k for all k by recall\n" + START + "= sum(n_k R_k)/n by Lemma 1",
        "lemma:\n r_k = n_k R_k by recall\n" + START + "= sum(n_k R_k)/n by the lemma",
        "lemma r:\n R_k = r_k/n_k by recall\n r_k = n_k R_k\n" + START + "= sum(n_k R_k)/n by r",
        "lemma w:\n n_k/n R_k = r_k/n by recall\n" + START + "= sum(n_k/n R_k) by w",
        "A - sum(n_k / n * R_k) = A - sum(r_k) / n by recall\n= 0 by accuracy",
        (START + END).replace("=", "<=") + (START + END).replace("=", ">="),
    ],
    CONSTANT_RULE: [
        SHARE + MOST,
        SHARE + "≤ n_j/n because j is the commonest class",
        SHARE + "\nn_m / n " + MOST + "Hence A <= n_j / n.",
        SHARE + "A " + MOST,
        "(a) " + SHARE + "(b) A = n_m / n by the first goal\n" + MOST,
        WEIGHTED + "= n_m/n since R_m = 1 and R_k = 0 for k != m\n<= n_j/n since n_m <= n_j",
        SHARE + "n_m <= n_j by commonest\nso n_m / n <= n_j / n",
        SHARE + "= n_j/n - (n_j - n_m)/n\n" + MOST,
        SHARE + "<= n_m/n + (n_j - n_m)/n by commonest\n= n_j/n",
        WEIGHTED + "= n_m/n R_m + sum(n_k/n R_k for k != m)\n= n_m/n * 1 + 0 by constant\n" + MOST,
        WEIGHTED + "= (n_m/n)R_m + Σ_{k≠m} (n_k/n)R_k (split off m)\n= n_m/n by constant\n" + MOST,
        WEIGHTED + "= n_m/n + sum(n_k/n * 0 for k != m) by constant\n= n_m/n\n" + MOST,
        WEIGHTED + "= n_m R_m/n + \\sum_{k \neq m} n_k R_k/n\n= n_m/n by constant\n" + MOST,
        WEIGHTED + "= (n - sum(n_k for k in range(K) if k != m))/n by constant\n= n_m/n\n" + MOST,
        SHARE + WEIGHTED + "<= sum(n_j/n R_k) by commonest\n= n_j/n by constant",
        "lemma rest:\n R_k = 0 for k != m by constant\nlemma own:\n R_m = 1 by constant\n"
        + (WEIGHTED + "= n_m/n by rest and own\n" + MOST),
        "lemma share:\n" + SHARE + "\nA <= n_j/n by share and commonest",
        "n_j/n >= n_m/n by commonest\n= sum(n_k R_k)/n by constant\n= A by weighted",
    ],
    BEST_CONSTANT: [
        SPLIT + FINISH,
        THREE_TERMS + "= sum((y_i - ybar)^2) / n + (ybar - c)^2 by mean\n" + FINISH,
        THREE_TERMS + "= MSE_mean + (ybar - c)^2 by mean and error_of_mean\n>= MSE_mean",
        THREE_TERMS + ">= sum((y_i - ybar)^2) / n by mean\n" + NAMED,
        THREE_TERMS + ">= sum((y_i - ybar)^2 + 2(y_i - ybar)(ybar - c)) / n\n"
        "= sum((y_i - ybar)^2) / n by mean\n" + NAMED,
        SPLIT + ">= MSE_mean by error_of_mean (a square is never negative)",
        SPLIT + ">= sum((y_i - ybar)^2) / n since (ybar - c)^2 >= 0\n" + NAMED,
        SPLIT + "= MSE_mean + (c - ybar)(c - ybar) by error of mean\n>= MSE_mean + 0",
        SPLIT + "= MSE_mean + ybar^2 - 2 c ybar + c^2 by error_of_mean\n>= MSE_mean",
        SPLIT + "= MSE_mean + (ybar - c)^2 by error_of_mean\nTherefore MSE_c >= MSE_mean",
        SPLIT + "= MSE_mean + (ybar - c)^2 by error_of_mean\n>= MSE_mean as squares are >= 0",
        OF_C
        + "= sum((y_i - ybar)^2 + (ybar - c)^2) / n by mean\n>= sum((y_i - ybar)^2)/n\n"
        + NAMED,
        OF_C + "= [sum((y_i - ybar)^2) + n(ybar - c)^2] / n by mean\n>= MSE_mean by error_of_mean",
        OF_C + "= sum([(y_i - ybar) + (ybar - c)]^2) / n\n"
        "= sum((y_i - ybar)^2) / n +\n 2(ybar - c) sum(y_i - ybar) / n\n + (ybar - c)^2\n"
        "= sum((y_i - ybar)^2) / n + 2(ybar - c) * 0 + (ybar - c)^2 by mean\n" + FINISH,
        OF_C + "= sum(y_i^2)/n - 2c ybar + c^2 by mean\n>= sum(y_i^2)/n - ybar^2\n"
        "= sum((y_i - ybar)^2)/n by mean\n" + NAMED,
        OF_C + "= sum((y_i - sum(y_i)/n)^2)/n + (sum(y_i)/n - c)^2\n"
        ">= sum((y_i - ybar)^2)/n by mean\n" + NAMED,
        "MSE_c = (1/n) Σᵢ (yᵢ − c)² by error_of_c\n= (1/n) Σᵢ (yᵢ − ȳ)² + (ȳ − c)² by mean\n"
        "≥ MSE_mean by error_of_mean",
        r"\text{MSE}_c = \frac{1}{n} \sum_{i=1}^{n} (y_i - c)^{2} by error_of_c" + "\n"
        r"= \frac{1}{n}\sum_i (y_i - \bar y)^2 + (\bar{y} - c)^2 by mean" + "\n"
        r"\geq MSE_{mean} by error_of_mean",
        "MSE(c) = sum((y_i - y_bar)**2)/n + (y_bar - c)**2 by error_of_c and mean\n" + FINISH,
        "lemma split:\n" + SPLIT + "= MSE_mean + (ybar - c)^2 by error_of_mean\n"
        "MSE_c >= MSE_mean by split",
        "lemma split: sum((y_i - c)^2) = sum((y_i - ybar)^2) + n(ybar - c)^2 by mean\n"
        + (OF_C + ">= sum((y_i - ybar)^2) / n by split\n" + NAMED),
        "lemma cross term:\n sum(y_i - ybar) = sum(y_i) - n ybar\n = 0 by mean\n"
        + (THREE_TERMS + ">= MSE_mean by cross term, error_of_mean"),
        "MSE_c - MSE_mean = sum((y_i - c)^2 - (y_i - ybar)^2)/n by error_of_c, error_of_mean\n"
        "= (ybar - c) sum(2y_i - c - ybar)/n\n= (ybar - c)^2 by mean\n>= 0",
        "MSE_mean <= MSE_mean + (ybar - c)^2\n= sum((y_i - ybar)^2)/n + (ybar - c)^2 "
        "by error_of_mean\n= sum((y_i - c)^2)/n by mean\n= MSE_c by error_of_c",
    ],
}

INVALID = {
    DERIVATION: [
        ("A = sum(n_k / n * R_k)", "leap"),
        ("A = sum(n_k / n * R_k) by recall", "leap"),
        ("A = sum(n_k / n * R_k) by accuracy and recall", "leap"),
        ("A = sum(n_k R_k) / n by accuracy (and recall)", "leap"),
        ("lemma a:\nR_k = r_k / n_k by recall\nA = sum(n_k/n R_k) by a, accuracy", "leap"),
        ("A = sum(n_k / n * R_k) by goal", "cites-the-goal"),
        ("A = A\nsum(n_k / n * R_k) = sum(n_k / n * R_k)", "unfinished"),
        ("lemma it:\nA = sum(n_k / n * R_k) by it", "circular-lemma"),
        ("lemma a:\nA = sum(n_k/n*R_k) by b\nlemma b:\nA = sum(n_k/n*R_k) by a", "circular-lemma"),
        ("lemma no:\n0 = 1\nA = sum(n_k / n * R_k) by no", "false-step"),
        ("0 = 1\n" + START + "= sum(n_k R_k) / n by line 1", "false-step"),
        (START + "= sum(n_k R_k) / n by line 2", "wrong-reason"),
        ("Goal: A = sum(n_k / n * R_k)\nA = sum(n_k / n * R_k) by line 1", "leap"),
        ("0 = 1\nA = sum(n_k / n * R_k)", "false-step"),
        ("lemma recall:\nA = A\nA = sum(n_k / n * R_k) by recall", "notation"),
        ("A = A * (n - n) / (n - n)\n= sum(n_k / n * R_k)", "division-by-zero"),
        ("A = 0 / 0\n= sum(n_k / n * R_k)", "division-by-zero"),
        (START + "= sum(r_k) (K - 1) / (n (K - 1))\n" + END, "division-by-zero"),
        (START + "sum(n_k * R_k) / n = sum(n_k / n * R_k)", "unfinished"),
        ("accuracy recall sum algebra, as required", "notation"),
        ("R_k = r_k / n_k by recall", "unfinished"),
        ((START + END).replace("=", "<=") * 2, "unfinished"),
        (START + "A = sum(n_k / n * R_k) by algebra", "leap"),
        (START + "= sum(n_k / n * R_k) by magic", "unknown-reason"),
        (START + "= sum(n_k / n * R_k) by rearranging", "wrong-reason"),
        (START + "= sum(n_k) sum(R_k) / n by recall\n" + END, "false-step"),
        (START + "= sum(R_k) / K by recall\n" + END, "false-step"),
        (START + "and so, as we all can see, A = sum(n_k / n * R_k)", "unfinished"),
    ],
    CONSTANT_RULE: [
        ("A = n_m / n by weighted and constant\n" + MOST, "leap"),
        (SHARE + "< n_j / n by commonest", "strict-inequality"),
        (SHARE + "= n_j / n by commonest", "false-step"),
        (SHARE + "<= n_j / n", "wrong-reason"),
        (SHARE + "<= 1 / 2\n" + MOST, "false-step"),
        (WEIGHTED + "= n_m/n R_m + sum(n_k/n R_k)\n= n_m/n by constant\n" + MOST, "false-step"),
        ("lemma z:\n R_k = 0 by constant\n" + WEIGHTED + "= n_m/n by z\n" + MOST, "false-step"),
        ("lemma z:\n R_k = 0 for k != m by constant\n" + WEIGHTED + "= 0 by z", "false-step"),
        ("lemma two:\n K >= 2 for k != m\nK >= 2 by two", "false-step"),
    ],
    BEST_CONSTANT: [
        (OF_C + ">= sum((y_i-ybar)^2)/n  by mean\n" + NAMED, "leap"),
        (OF_C + ">= MSE_mean by mean and error_of_mean", "leap"),
        (OF_C + ">= sum((y_i - sum(y_i)/n)^2)/n\n= sum((y_i-ybar)^2)/n by mean\n" + NAMED, "leap"),
        (OF_C + "= sum((y_i - c)^2)/n + 0 (ybar - c)^2\n>= sum((y_i-ybar)^2)/n by mean", "leap"),
        (OF_C + ">= sum((y_i - c)^2 + (y_i - ybar)^2)/(2n) by mean", "leap"),
        (OF_C + "MSE_c >= MSE_mean by mean, error_of_mean", "leap"),
        ("MSE_c >= MSE_mean by error_of_c, error_of_mean and mean", "leap"),
        ("MSE_c = MSE_mean + (ybar-c)^2 by error_of_c, error_of_mean, mean\n>= MSE_mean", "leap"),
        ("lemma all:\n sum((y_i - c)^2) >= sum((y_i - ybar)^2) by mean", "leap"),
        (
            "MSE_c - MSE_mean = sum((y_i-c)^2 - (y_i-ybar)^2)/n by error_of_c, error_of_mean\n"
            ">= 0 by mean",
            "leap",
        ),
        ("lemma a: 1^2 = 1\nsum((y_i - c)^2) >= sum((y_i - ybar)^2) by a, mean", "leap"),
        ("(y_i - c)^2 >= (y_i - ybar)^2 by mean", "false-step"),
        (SPLIT + FINISH.replace(">=", ">"), "strict-inequality"),
        (SPLIT + FINISH.replace(">=", "<="), "false-step"),
        (SPLIT + FINISH.replace(">=", ">= MSE_mean + n(ybar - c)^2/5\n>="), "false-step"),
        (SPLIT + FINISH.replace(">=", ">= MSE_mean + n(ybar - c)^2/500\n>="), "false-step"),
        (SPLIT + FINISH.replace(">=", ">= MSE_mean + 2(ybar - c)^2/n\n>="), "false-step"),
        (SPLIT + FINISH.replace(">=", "= MSE_mean + (ybar-c)^3/(ybar-c)\n>="), "division-by-zero"),
        (SPLIT.replace("by mean", "by algebra") + FINISH, "wrong-reason"),
        (OF_C + "= sum(y_i - ybar)^2 / n + (ybar - c)^2 by mean\n" + FINISH, "false-step"),
    ],
}
