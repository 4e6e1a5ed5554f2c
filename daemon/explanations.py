"""The sentences that explain silence and trouble, in `status` and in messages alike."""

from datetime import datetime, tzinfo

from recommender.digest.wording import count
from recommender.store.operation import SourceState
from recommender.store.progress import Silence


def day_of(moment: datetime, zone: tzinfo) -> str:
    local = moment.astimezone(zone)
    return f"{local:%A} {local.day} {local:%B}"


def time_of(moment: datetime, zone: tzinfo) -> str:
    return f"{day_of(moment, zone)}, {moment.astimezone(zone):%H:%M} {zone}"


def cause_of(silence: Silence) -> str:
    causes = []
    if silence.scored == 1:
        causes.append("1 paper was scored and was not good enough")
    elif silence.scored:
        causes.append(f"{count(silence.scored, 'paper')} were scored and none was good enough")
    if silence.failed:
        causes.append(f"{', '.join(silence.failed)} could not be read")
    return ", and ".join(causes) or "nothing new was announced"


def of_silence(silence: Silence, zone: tzinfo) -> str:
    return (
        f"There were no papers for you from {day_of(silence.since, zone)} on: {cause_of(silence)}."
    )


def of_failure(source: SourceState, zone: tzinfo) -> str:
    since = f" since {day_of(source.failing_since, zone)}" if source.failing_since else ""
    cause = source.error.removeprefix(f"{source.label}: ")
    return f"{source.label} has failed{since}: {cause}"


def of_long_silence(source: SourceState, zone: tzinfo) -> str:
    what = f"no paper since {day_of(source.latest, zone)}" if source.latest else "no paper yet"
    return f"{source.label} answers, but has listed {what}. If that is odd, check the source."


def of_half_written(source: SourceState) -> str:
    return f"{source.label} looks half-written. If it is not still being saved, save it again."
