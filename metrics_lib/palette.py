"""The colours of tables and figures: Okabe and Ito's, which colour-blind readers can tell apart."""

TP, FN, FP, TN = "#0072B2", "#D55E00", "#E69F00", "#56B4E9"  # blues are right, warm colours are wrong
CELLS = {"TP": TP, "FN": FN, "FP": FP, "TN": TN}
INK, GREY, LIGHT = "#222222", "#6B6B6B", "#D9D9D9"
BLUE, ORANGE, GREEN, PURPLE = TP, FN, "#009E73", "#CC79A7"
LINES = (BLUE, ORANGE, GREEN, PURPLE, FP, TN)
