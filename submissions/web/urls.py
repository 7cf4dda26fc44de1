from django.urls import path

from submissions.web.administrator import views as administrator
from submissions.web.participant import entry, files, runs, team
from submissions.web.public import bakeoffs, results

BAKEOFF = "b/<slug:slug>/"
CORPUS = "<slug:task>/<slug:corpus>/"

urlpatterns = [
    path("", bakeoffs.home, name="home"),
    path(BAKEOFF, bakeoffs.overview, name="bakeoff"),
    path(f"{BAKEOFF}results/{CORPUS}<slug:track>/", results.results, name="results"),
    path(f"{BAKEOFF}team/", team.team, name="team"),
    path(f"{BAKEOFF}entries/{CORPUS}<slug:track>/", entry.entry, name="entry"),
    path(f"{BAKEOFF}data/{CORPUS}licence", files.accept_licence, name="accept_licence"),
    path(f"{BAKEOFF}data/{CORPUS}<slug:key>", files.download, name="download"),
    path(f"{BAKEOFF}runs/<int:number>/file", files.run_file, name="run_file"),
    path(f"{BAKEOFF}runs/<int:number>/withdraw", runs.withdraw, name="withdraw"),
    path(f"{BAKEOFF}runs/<int:number>/primary", runs.choose_primary, name="choose_primary"),
    path("setup/<str:token>/", administrator.setup, name="setup"),
    path("outbox/", administrator.outbox, name="outbox"),
]
