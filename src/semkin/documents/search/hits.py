"""What a search found and why, as plain data that prints as text."""

from dataclasses import dataclass

from semkin.explanation import Match, fit_to_print, number

Span = tuple[int, int]


@dataclass(frozen=True)
class Hit:
    """One text that a search found. `matches`, `bonus` and `encoder` add up to its score.

    Attributes:
        id: The text's id.
        score: As `search` gives it.
        passage: The part of the text that matches best, or its opening if no word does.
        start: Where the passage starts in the text, in characters.
        is_cut_short: Whether the text goes on after the passage.
        marks: Where each matching word starts and ends in the passage.
        matches: For each matching word: the query's word `a`, the text's `b`, its part of the
            score, and a note such as "synonym" if `b` is no form of `a`. The largest come first.
        bonus: The part for having the query's words in its order and for being like the best
            hits or, with a query of one word, for having that very word.
        encoder: The part that comes from the encoder's cosine.
        text: The whole text.
        text_marks: Where each matching word starts and ends in the whole text.
    """

    id: str | int
    score: float
    passage: str
    start: int
    is_cut_short: bool
    marks: tuple[Span, ...]
    matches: tuple[Match, ...]
    bonus: float
    encoder: float
    text: str
    text_marks: tuple[Span, ...] = ()

    def marked(self, before: str = "[", after: str = "]") -> str:
        """The passage on one line, with its matching words marked and `…` for what is left out.

        Args:
            before: What to put before each word.
            after: What to put after it.

        Returns:
            Plain text, in which nothing is escaped.

        Example:
            >>> space = semkin.DocumentSpace().fit(["My printer jams"])
            >>> space.explain_search("jam").hits[0].marked("**", "**")
            'My printer **jams**'
        """
        parts = ["…" * bool(self.start)]
        done = 0
        for start, end in self.marks:
            parts += self.passage[done:start], before, self.passage[start:end], after
            done = end
        parts += self.passage[done:], "…" * self.is_cut_short
        return " ".join("".join(parts).split())

    def reasons(self) -> str:
        """The parts of the score on one line.

        Returns:
            A sum, with the query's word before each word of the text that stands for it.

        Example:
            >>> space = semkin.DocumentSpace().fit(["My printer jams", "Ask a doctor"])
            >>> space.explain_search("physician").hits[0].reasons()[:18]
            'physician ~ doctor'
        """
        parts = [(f"{m.a} ~ {m.b}" if m.note else m.b, m.score) for m in self.matches]
        parts += ("bonus", self.bonus), ("encoder", self.encoder)
        return " + ".join(f"{name} {number(score)}" for name, score in parts if score)

    def __str__(self) -> str:
        heading = f"{self.id}: {number(self.score)} = {self.reasons()}"
        return fit_to_print(f"{heading}\n  {self.marked()}")


@dataclass(frozen=True)
class SearchExplanation:
    """The hits of one query, with their reasons.

    Attributes:
        query: As it was given.
        hits: Best first.
        corrections: Each word that was taken for a typo, and the word that was sought instead.
    """

    query: str
    hits: tuple[Hit, ...]
    corrections: dict[str, str]

    def __str__(self) -> str:
        notes = [described(self.corrections)] if self.corrections else []
        lines = notes + (list(map(str, self.hits)) or ["no text matches"])
        return fit_to_print("\n".join(lines))


def described(corrections: dict[str, str], most: int = 10) -> str:
    """A sentence that tells the user of the first `most` corrected typos, and counts the rest."""
    listed = [f"{meant!r} in place of {typed!r}" for typed, meant in corrections.items()]
    rest = f", and mended {len(listed) - most:,} more typos" if len(listed) > most else ""
    return f"searched for {', '.join(listed[:most])}{rest}"
