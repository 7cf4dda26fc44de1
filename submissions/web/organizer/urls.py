from django.urls import path

from submissions.web.organizer import (
    configuration,
    corpora,
    dashboard,
    exports,
    inquiries,
    insights,
    people,
    runs,
    teams,
    texts,
)
from submissions.web.organizer.boards import views as boards
from submissions.web.organizer.data.page import data
from submissions.web.organizer.many.page import several
from submissions.web.organizer.ratings import download as ratings
from submissions.web.organizer.rounds import views as rounds
from submissions.web.questions import organizer as questions

CORPUS = "corpora/<slug:task>/<slug:corpus>/"

app_name = "organize"
urlpatterns = [
    path("", dashboard.dashboard, name="dashboard"),
    path("visibility/", dashboard.visibility, name="visibility"),
    path("log/", dashboard.log, name="log"),
    path("settings/", configuration.settings, name="settings"),
    path("schedule/", configuration.schedule, name="schedule"),
    path("rounds/", rounds.rounds, name="rounds"),
    path("rounds/new/", rounds.new, name="new_round"),
    path("rounds/<slug:round>/change/", rounds.round, name="round"),
    path("quotas/", configuration.quotas, name="quotas"),
    path("rules/", texts.rules, name="rules"),
    path("pages/<int:number>/", texts.page, name="page"),
    path("news/", texts.news, name="news"),
    path("news/<int:number>/", texts.announcement, name="announcement"),
    path("inquiries/", inquiries.listing, name="inquiries"),
    path("inquiries/<int:number>/", inquiries.inquiry, name="inquiry"),
    path("corpora/", corpora.corpora, name="corpora"),
    path("corpora/together/", several, name="together"),
    path(CORPUS, data, name="corpus"),
    path(f"{CORPUS}about/", corpora.edit, name="edit_corpus"),
    path(f"{CORPUS}insights/", insights.insights, name="insights"),
    path(f"{CORPUS}items.csv", ratings.items, name="items_to_rate"),
    path("boards/", boards.boards, name="boards"),
    path("boards/<slug:board>/", boards.board, name="board"),
    path("questions/", questions.questions, name="questions"),
    path("questions/answers.zip", questions.sheets, name="answers"),
    path("questions/<slug:key>/", questions.question, name="question"),
    path("teams/", teams.teams, name="teams"),
    path("teams/<int:number>/", teams.team, name="team"),
    path("runs/", runs.runs, name="runs"),
    path("runs/<int:number>/", runs.run, name="run"),
    path("exports/", exports.exports, name="exports"),
    path("exports/<int:number>.zip", exports.download, name="export"),
    path("organizers/", people.organizers, name="organizers"),
    path("invitation/<slug:token>/", people.accept, name="accept"),
]
