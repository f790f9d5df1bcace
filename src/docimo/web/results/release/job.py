"""Releasing a campaign, or some of its courses."""

from datetime import datetime
from pathlib import Path

from django.utils import timezone

from docimo.domain.errors import InputError
from docimo.domain.progress import progress
from docimo.domain.text import counted
from docimo.files.scratch import scratch_folder
from docimo.files.writing import save_csv
from docimo.reports.fair import fair_outline
from docimo.reports.folder import zipped
from docimo.web.accounts.models import Person
from docimo.web.audit.models import Action, record
from docimo.web.ballots.box import lock_unchanged, put_back, versions_of
from docimo.web.ballots.contents import Counts
from docimo.web.campaigns.lifecycle import settled_campaign
from docimo.web.campaigns.models import Campaign
from docimo.web.catalogue.models import Run, Teaching
from docimo.web.evidence.release import Evidence
from docimo.web.followup.outcomes import record_outcomes, to_follow
from docimo.web.jobs.models import Job, Save
from docimo.web.moderation.comments import release_reviewed
from docimo.web.results.forms import CLASS_SIZE
from docimo.web.results.models import OUTLINE, Archive, Card, Release, Row, Snapshot
from docimo.web.results.release import export
from docimo.web.results.release.analysis import Analysis, analyse
from docimo.web.results.release.cards import Dealer, Released
from docimo.web.results.release.labels import Labels
from docimo.web.results.release.snapshots import advance
from docimo.web.results.release.sources import CountedRun, counted_run, history
from docimo.web.results.release.ticks import tick_table, ticks_of
from docimo.web.results.release.units import unit_cards
from docimo.web.sealing.seals import room_in

_SNAPSHOT_FIELDS = ("at", "teachers", "finished", "declined", "held_back", "releases", "counts")


def release(job: Job, campaign: int, evaluations: list[int], factors: export.Factors) -> Save:
    """Courses that were released before keep their counts, and every model is fitted anew."""
    own = settled_campaign(campaign)
    if own.finalised and evaluations:
        raise InputError("The campaign has been finalised, so no more of it can be released.")
    now, versions = timezone.now(), versions_of(own)
    progress("Taking the answers that may be released")
    snapshots, left = _snapshots(own, set(evaluations), now)
    if not snapshots:
        raise InputError("The campaign has no course to release.")
    runs = {e.pk: e.run for e in own.evaluations.select_related("run")}
    evidence = Evidence(own)
    with scratch_folder() as folder:
        dealer, warnings = _analysed(folder, own, snapshots, runs, factors, evidence)
        archive = zipped(folder)
    warnings += evidence.notes()
    progress("Making each reader's pages")
    cards = [*dealer.course_cards(), *dealer.teaching_cards(), *dealer.teacher_cards()]
    cards += unit_cards(dealer)
    analysis = dealer.analysis
    fields = {"at": now, "courses": len(snapshots), "factors": factors}
    made = Release(campaign=own, **fields, notes=[*warnings, *analysis.notes])
    made.shared = _shared(analysis)

    def save() -> str:
        lock_unchanged(own, versions)
        put_back("sealed_counts", left)
        advanced = [snapshot for snapshot in snapshots if snapshot.at == now]
        evidence.save()
        _store(made, advanced, cards, archive)
        shown, waiting = release_reviewed(campaign, {s.evaluation_id for s in advanced})
        record_outcomes(to_follow(own.term.place))
        summary = (
            f"Released {counted(len(advanced), 'course')} of {own}, with "
            f"{counted(shown, 'new comment')} (release {made.number})."
        )
        record(job.owner or "the service", Action.RELEASE, summary)
        if waiting:
            summary += f" Not yet reviewed, and so held back: {waiting:,}."
        return " ".join([summary, *warnings])

    return save


def _snapshots(
    campaign: Campaign, chosen: set[int], now: datetime
) -> tuple[list[Snapshot], dict[int, bytes]]:
    """The chosen ones advanced and the others as they were, and what is left in the boxes."""
    snapshots = {s.evaluation_id: s for s in Snapshot.objects.filter(evaluation__campaign=campaign)}
    staff: dict[int, dict[int, str]] = {}
    teachings = Teaching.objects.filter(run__term=campaign.term_id).select_related("person")
    for teaching in teachings.order_by("person__name", "person"):
        staff.setdefault(teaching.run_id, {})[teaching.person_id] = str(teaching.person)
    left = {}
    boxes = campaign.evaluations.values_list("pk", "run", "turnout", "sealed_counts")
    for pk, run, turnout, sealed in boxes.iterator(200):
        if pk in chosen:
            snapshot = snapshots.setdefault(pk, Snapshot(evaluation_id=pk))
            snapshot.at = now
            counts = Counts.opened(sealed)
            advance(snapshot, counts, turnout, staff.get(run, {}), campaign)
            if sealed:
                left[pk] = counts.sealed(room_in(sealed))
    return [snapshots[pk] for pk in sorted(snapshots)], left


def _analysed(
    folder: Path,
    campaign: Campaign,
    snapshots: list[Snapshot],
    runs: dict[int, Run],
    factors: export.Factors,
    evidence: Evidence,
) -> tuple[Dealer, list[str]]:
    """Also what the office should read at once."""
    definition = campaign.definition
    current = [counted_run(s, runs[s.evaluation_id], definition) for s in snapshots]
    progress("Gathering the earlier terms")
    everything = [*history(campaign, evidence), *current]
    labels = Labels.of(everything)
    released = {
        labels.courses[run.course]: Released(run.course, snapshot, ticks_of(snapshot, definition))
        for run, snapshot in zip(current, snapshots, strict=True)
    }
    export.write_export(folder, campaign, everything, labels, factors)
    if (ticks := tick_table({course: own.ticks for course, own in released.items()})).height:
        save_csv(ticks, folder / "ticks.csv")
    analysis = analyse(folder, labels, evidence)
    return Dealer(analysis, labels, released), _lacking(everything, factors)


def _lacking(runs: list[CountedRun], factors: export.Factors) -> list[str]:
    counts = {
        name: sum(not (run.enrolled if name == CLASS_SIZE else run.facts.get(name)) for run in runs)
        for name in factors["for"]
    }
    return [
        f"Fair scores leave out {count:,} of {len(runs):,} course runs, whose “{name}” is not "
        "known. Add it, or release again without that factor."
        for name, count in counts.items()
        if count
    ]


def _shared(analysis: Analysis) -> Row:
    return {
        "outline": OUTLINE.dump_python(analysis.courses.outline, mode="json"),
        "fair": analysis.fair and fair_outline(analysis.fair),
        "teachers_fair": analysis.teachers_fair and fair_outline(analysis.teachers_fair),
        "years": analysis.careers and analysis.careers.years,
        "attention_below": analysis.courses.policy.attention_below,
    }


def _store(made: Release, snapshots: list[Snapshot], cards: list[Card], archive: bytes) -> None:
    campaign = made.campaign
    made.number = campaign.releases.count() + 1
    made.save()
    Archive.objects.create(release=made, content=archive)
    Snapshot.objects.bulk_create(
        snapshots, 500, update_conflicts=True, update_fields=_SNAPSHOT_FIELDS, unique_fields=["pk"]
    )
    Card.objects.filter(release__in=campaign.releases.all()).delete()
    people = {None, *Person.objects.values_list("pk", flat=True)}
    for card in cards:
        card.release = made
    Card.objects.bulk_create((card for card in cards if card.teacher_id in people), 500)
    if not campaign.evaluations.exclude(snapshot__at__gte=campaign.closes).exists():
        Campaign.objects.filter(pk=campaign.pk).update(released=made.at)
