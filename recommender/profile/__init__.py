"""A reader's profile: what it may say, and reading it from YAML."""

from recommender.profile.loading import expand_paths, load_profile, parse_profile, profile_files
from recommender.profile.schema import Profile

__all__ = ["Profile", "expand_paths", "load_profile", "parse_profile", "profile_files"]
