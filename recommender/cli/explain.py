"""The commands that explain a ranking: `why`, `interests` and `evaluate`."""

from dataclasses import asdict

from recommender.cli import options
from recommender.cli.context import opened
from recommender.cli.options import OnePaper, ReportFormat
from recommender.cli.output import show_json, show_lines, warn


def why(
    named: OnePaper,
    profile: options.ProfileOption = None,
    sources: options.From = None,
    since: options.Since = None,
    format: options.ReportOption = ReportFormat.TABLE,
    offline: options.Offline = False,
) -> None:
    """Explain a paper's rank, or why it was not shown.

    \b
    Example:
      recommend why 3
    """
    from recommender.messages.exports import paper_record, recommendation_record
    from recommender.usecases.explain import why as explain

    with opened(profile, offline) as (workspace, reader):
        answer = explain(workspace, reader, named, sources or (), since)
    warn(answer.warnings)
    pick = answer.recommendation
    record = recommendation_record(pick) if pick else paper_record(answer.paper)
    if format is ReportFormat.JSON:
        verdict = {"state": answer.state, "rank": answer.rank, "explanation": answer.explanation}
        show_json(verdict | {"papers": [record], "warnings": answer.warnings})
        return
    heading = [answer.paper.heading] if answer.paper.text else []
    show_lines([*heading, f"{answer.paper.id}  {answer.paper.url}", "", answer.explanation])
    show_lines(f"  {reason}" for reason in record.get("reasons", []))


def interests(
    profile: options.ProfileOption = None,
    format: options.ReportOption = ReportFormat.TABLE,
    offline: options.Offline = False,
) -> None:
    """Show the interests that were found among your likes.

    \b
    Example:
      recommend interests --profile me.yaml
    """
    from recommender.usecases.interests import interests_of

    with opened(profile, offline) as (workspace, reader):
        found, warnings = interests_of(workspace, reader)
    warn(warnings)
    if format is ReportFormat.JSON:
        show_json({"interests": [asdict(interest) for interest in found], "warnings": warnings})
        return
    for interest in found:
        count = len(interest.likes)
        show_lines([f"{interest.label} ({count} like{'s' * (count != 1)})"])
        show_lines([f"  Words: {', '.join(interest.words)}"])
        show_lines(f"  - {like.title}" for like in interest.likes[:5])
        show_lines([f"  - and {count - 5} more", ""] if count > 5 else [""])


def evaluate(
    profile: options.ProfileOption = None,
    sources: options.From = None,
    since: options.Since = None,
    format: options.ReportOption = ReportFormat.TABLE,
    offline: options.Offline = False,
) -> None:
    """Hide some of your likes, and count how many come back.

    \b
    Example:
      recommend evaluate --profile me.yaml
    """
    from recommender.usecases.evaluate import evaluate as try_out

    with opened(profile, offline) as (workspace, reader):
        report = try_out(workspace, reader, sources or (), since)
    warn(report.warnings)
    if format is ReportFormat.JSON:
        show_json(asdict(report))
    else:
        show_lines(report.in_words())
