"""Print the commonest words of Chinese and Japanese, a line each, for the word table.

Needs `pip install wordfreq==3.1.1 opencc-python-reimplemented==0.1.7`.
"""

from opencc import OpenCC  # type: ignore[import-not-found,import-untyped,unused-ignore]
from wordfreq import top_n_list  # type: ignore[import-not-found,unused-ignore]

simplified: list[str] = top_n_list("zh", 32_000)
traditional: list[str] = list(map(OpenCC("s2tw").convert, simplified[:18_000]))
print(*simplified, *traditional, *top_n_list("ja", 26_000), sep="\n")
