"""The forms for a shape and for one round."""

from typing import Any

from django import forms

from submissions.domain.rules import round_conflicts, shapes
from submissions.domain.rules.visibility import Viewer
from submissions.models import Counts, Round, Split
from submissions.models.bakeoffs.round import AT_ONCE, LONGEST_SLUG, MOMENTS, NEVER
from submissions.web import pages
from submissions.web.fields import ShortNameField, SingleLineField
from submissions.web.organizer.configuration import limit_field
from submissions.web.organizer.rounds.fields import NOW, TIME, RoundMomentField, ShapeField, initial_moment

TICK = "corpus:"  # Begins the name of a corpus's checkbox.
MOMENT_LABELS = {
    "opens": "It opens",
    "closes": "It closes",
    "scores": "A team sees its scores",
    "table": "The table is public",
}
MOMENT_WORDS = {
    "opens": {NOW: "At once, as you save"},
    "closes": {NEVER: "Never", NOW: "At once, as you save"},
    "scores": {AT_ONCE: "At once, after each upload"},
    "table": {AT_ONCE: "At once, as runs come in", NEVER: "Never"},
}
MOMENT_HINTS = {
    "opens": "Teams get the input when the first round on it opens.",
    "scores": "With a live share, these are the final scores. No extension can run past their release.",
    "table": "A table on the development data shows only where that truth is withheld.",
}
# A new round shows nothing until its organizer has said when.
NEW_ROUND = {"split": Split.TEST, "counts": Counts.PRIMARY, "total": 3} | dict.fromkeys(
    MOMENTS, (TIME, "UTC")
)


class ShapeForm(forms.Form):
    def __init__(self, offered: list[str], **options: Any) -> None:
        super().__init__(**options)
        self.fields["shape"] = ShapeField(offered)


class RoundForm(forms.Form):
    """Its cleaned data are a round's fields."""

    title = SingleLineField(max_length=60, help_text="Pages say “the … round”.")
    is_official = forms.BooleanField(
        label="Official", required=False, help_text="Its tables are the bakeoff's results."
    )
    split = forms.ChoiceField(label="Data", choices=Split.choices)  # A form has `data` of its own.
    daily = limit_field("Runs in any 24 hours")
    total = limit_field("Runs in all")
    counts = forms.ChoiceField(
        label="Which of a team's runs counts",
        choices=Counts.choices,
        help_text="A table of best test scores says that it is optimistic. With a live share, the best is the "
        "best on that share, and a team can choose another.",
    )
    live_share = forms.FloatField(
        required=False,
        min_value=round_conflicts.SMALLEST_SHARE,
        max_value=round_conflicts.LARGEST_SHARE,
        help_text=f"Such as {shapes.LIVE_SHARE}. Each run is then scored at once on that secret share of the test "
        "set, for a live table that is public unless the table never is. The rest gives the final table.",
    )

    def __init__(self, viewer: Viewer, stored: Round | None, **options: Any) -> None:
        super().__init__(**options)
        self.now = viewer.now.replace(microsecond=0)
        self.named = stored.corpora if stored else []
        # A corpus that the round names stays on offer though it is gone, or saving would give the round all.
        titles = {name: name for name in self.named}
        titles |= {str(corpus): corpus.full_title for corpus in viewer.corpora}
        for name, title in titles.items():
            self.fields[TICK + name] = forms.BooleanField(label=title, required=False)
        for moment in MOMENTS:
            self.fields[moment] = RoundMomentField(
                viewer.bakeoff,
                MOMENT_WORDS[moment],
                label=MOMENT_LABELS[moment],
                help_text=MOMENT_HINTS.get(moment, ""),
            )

    def ticks(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith(TICK)]

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        fields = {name: value for name, value in self.cleaned_data.items() if not name.startswith(TICK)}
        fields["data"] = fields.pop("split")
        fields["corpora"] = [
            tick.name.removeprefix(TICK) for tick in self.ticks() if self.cleaned_data[tick.name]
        ]
        fields["zones"] = {}
        for moment in MOMENTS:
            value, zone = fields[moment]
            fields[moment] = self.now.isoformat() if value == NOW else value
            if zone:
                fields["zones"][moment] = zone
        return fields


class NewRoundForm(RoundForm):
    slug = ShortNameField(label="Short name", help_text="For addresses and --round. It cannot be changed.")

    def clean_slug(self) -> str:
        slug: str = self.cleaned_data["slug"]
        if len(slug) > LONGEST_SLUG:
            raise forms.ValidationError(f"Use at most {LONGEST_SLUG} characters.")
        return slug


def initial_of(round: Round) -> dict[str, Any]:
    plain = pages.values(round, ["title", "is_official", "daily", "total", "counts", "live_share"])
    moments = {moment: initial_moment(round, moment) for moment in MOMENTS}
    return plain | moments | {"split": round.data} | {TICK + name: True for name in round.corpora}
