"""One small course with every feature, served under a sub-path with instant navigation."""

import pytest

FIGURE = (
    "import matplotlib.pyplot as plt\nplt.plot([0, 1], label='line'); plt.legend(); plt.title('A title');"
)
EXPLORER = """from ipywidgets import interact
@interact(n=(1, 5), shape=['line', 'bars'])
def draw(n=2, shape='line', more=False):
    (plt.plot if shape == 'line' else plt.bar)(range(n), range(n))
    print(f'{n} {shape}' + '\\nmore' * 3 * more)"""
ONE = "> [!QUIZ]\n> What is $1 + 1$?\n> - [ ] Three\n>   - One too many.\n> - [x] 2<!--= 1 + 1 -->\n>   - Just so."
SEVERAL = (
    "> [!QUIZ]\n> Which are even?\n> - [x] Two\n>   - The first.\n> - [ ] Three\n>   - Odd.\n> - [x] Four"
)
EXERCISE = (
    "import metrics_lib as ml\n\ndef score(cm):\n    ...",
    "import metrics_lib as ml\n\ndef score(cm):\n    return ml.mcc(cm)",
    "big = ml.ConfusionMatrix.from_counts(tp=60000, fn=20000, fp=20000, tn=60000)\nassert score(big) == 0.5, 'Expected a <half>.'",
)


@pytest.fixture(scope="session")
def showcase(new_course, host, runtime):
    course = new_course()
    course.url = f"{host(course.root)}site/"
    theme = {"name": "material", "features": ["navigation.instant", "navigation.footer"]}
    settings = {"site_url": course.url, "theme": theme, "repo_url": "https://github.com/example/example"}
    course.configure(settings, runtime=str(runtime), share=["lessons/d.txt"])
    course.write("lessons/d.txt", "shared text")
    course.write("docs/about.md", "# About\n\n$\\sqrt{2}$ and [a lesson](../lessons/a.md#part-two).")
    course.lesson("# Welcome", "<!--contents-->", name="index.md")
    course.lesson(
        "# Everything",
        "It costs $5 or $10. See [about](../docs/about.md) and [the data](d.txt).\n\n$$\n\\frac{a}{b}\n$$\n\n> [!NOTE]\n> Mind.\n\n| a | b |\n|-|-|\n| 1 | 2 |",
        course.cell(FIGURE, 'alt="A rising line" caption="It rises"'),
        course.cell("print('\\n'.join(['\\ttab', '```', '   ', '# x', 'wide ' * 60]))  # a comment"),
        "## Part two",
        course.cell(EXPLORER, 'alt="A rising series" tags=["hide-input"]'),
        ONE,
        SEVERAL,
        course.exercise(*EXERCISE),
    )
    course.build()
    return course


@pytest.fixture
def lesson(showcase, new_tab):
    tab = new_tab()
    tab.goto(f"{showcase.url}lessons/a/")
    yield tab
    assert tab.errors == []
