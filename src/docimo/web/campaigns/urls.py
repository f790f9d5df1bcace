from docimo.web.access import office, route
from docimo.web.campaigns import views
from docimo.web.menu import offer

offer(10, "Campaigns", "campaigns", office)

urlpatterns = [
    route("campaigns/", views.campaigns, office, "campaigns"),
    route("campaigns/new/", views.edit, office, "campaign-new"),
    route("campaigns/<int:pk>/", views.campaign, office, "campaign"),
    route("campaigns/<int:pk>/edit/", views.edit, office, "campaign-edit"),
    route("campaigns/<int:pk>/preview/", views.preview, office, "campaign-preview"),
    route("campaigns/<int:pk>/finalise/", views.finalise, office, "campaign-finalise"),
    route("campaigns/<int:pk>/act/", views.act, office, "campaign-act"),
]
