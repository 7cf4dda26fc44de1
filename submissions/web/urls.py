from django.urls import URLPattern, URLResolver, include, path

from submissions.web import accounts, client, languages
from submissions.web.administrator import views as administrator
from submissions.web.organizer import creation, jobs
from submissions.web.participant import entry, files, inquiries, members, runs, team, terms, tokens, uploads
from submissions.web.public import bakeoffs, boards, corpora, moves, overview, results, teams, texts
from submissions.web.public.runs import comparisons, details
from submissions.web.questions import team as answers

CORPUS = "<slug:task>/<slug:corpus>/"

in_bakeoff: list[URLPattern | URLResolver] = [
    path("", bakeoffs.overview, name="bakeoff"),
    path("rules/", texts.rules, name="rules"),
    path("pages/<str:page>/", texts.page, name="page"),
    path("news/", texts.news, name="news"),
    path("answers/", texts.answers, name="answers"),
    path("teams/", teams.teams, name="teams"),
    path("teams/<slug:key>/", teams.team, name="team_results"),
    path(f"corpora/{CORPUS}", corpora.corpus, name="corpus"),
    path(f"corpora/{CORPUS}guidelines", corpora.guidelines, name="guidelines"),
    path(f"results/{CORPUS}<slug:track>/", results.results, name="results"),
    path(f"results/{CORPUS}<slug:track>/moves/", moves.moves, name="moves"),
    path("results/", overview.overview, name="overview"),
    path("results/<slug:track>/", boards.board, name="by_corpus"),
    path("boards/<slug:board>/<slug:track>/", boards.board, name="board"),
    path("runs/<int:number>/", details.run, name="run"),
    path("runs/<int:number>/errors/", details.errors, name="errors"),
    path("compare/", comparisons.compare, name="compare"),
    path("team/", team.team, name="team"),
    path("team/details/", team.details, name="team_details"),
    path("team/rows.zip", files.rows, name="team_rows"),
    path("team/data.zip", files.all_kits, name="all_kits"),
    path("team/members/", members.members, name="members"),
    path("team/inquiries/", inquiries.ask, name="inquiries"),
    path("join/<slug:token>/", members.join, name="join"),
    path("upload/", uploads.upload, name="upload"),
    path("uploads/<int:number>/", uploads.outcome, name="outcome"),
    path(f"entries/{CORPUS}<slug:track>/", entry.entry, name="entry"),
    path(f"entries/{CORPUS}<slug:track>/terms", terms.terms, name="entry_terms"),
    path(f"data/{CORPUS}SHA256SUMS", files.checksums, name="checksums"),
    path(f"data/{CORPUS}kit.zip", files.kit, name="kit"),
    path(f"data/{CORPUS}<slug:key>", files.download, name="download"),
    path("runs/<int:number>/file", files.run_file, name="run_file"),
    path("runs/<int:number>/withdraw", runs.withdraw, name="withdraw"),
    path("runs/<int:number>/primary", runs.choose_primary, name="choose_primary"),
    path("runs/<int:number>/unchoose", runs.unchoose, name="unchoose"),
    path("runs/<int:number>/edit/", runs.edit, name="edit_run"),
    path("team/answers/", answers.answers, name="given_answers"),
    path("team/answers/registration/", answers.of_team, name="team_answers"),
    path(f"entries/{CORPUS}<slug:track>/answers/", answers.of_entry, name="entry_answers"),
    path("runs/<int:number>/answers/", answers.of_run, name="run_answers"),
    path("answers/<int:number>/file", answers.file, name="answer_file"),
    path("organize/", include("submissions.web.organizer.urls")),
]

urlpatterns = [
    path("", bakeoffs.home, name="home"),
    path("b/<slug:slug>/", include(in_bakeoff)),
    path("new/", creation.new, name="new_bakeoff"),
    path("jobs/<int:number>/", jobs.job, name="job"),
    path("language/", languages.choose, name="language"),
    path("client/<str:name>", client.download, name="client"),
    path("account/", accounts.account, name="account"),
    path("account/data.json", accounts.download, name="account_data"),
    path("account/delete/", accounts.delete, name="delete_account"),
    path("account/tokens/", tokens.tokens, name="tokens"),
    path("setup/<str:token>/", administrator.setup, name="setup"),
    path("outbox/", administrator.outbox, name="outbox"),
    path("people/", administrator.people, name="people"),
]
